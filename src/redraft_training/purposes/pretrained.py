"""A pretrained BERT from the Hugging Face hub or a folder, as the start of our encoder."""

import torch
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from redraft_classifier.network import EncoderNetwork
from redraft_classifier.weights import EncoderWeights, Shape
from redraft_core.errors import SetupError
from redraft_core.network_input.tagging import INSERTED, LONGEST, REMOVED, TAG_COUNT

_LAYER_NAMES = {
    "attention_output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "intermediate": "intermediate.dense",
    "output": "output.dense",
    "output_norm": "output.LayerNorm",
}


def load_pretrained(name: str, layers: int | None, seed: int) -> tuple[EncoderWeights, bytes]:
    """The lowest `layers` of the model, and its tokenizer."""
    logging.disable_progress_bar()
    try:
        bert = AutoModel.from_pretrained(name)
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    except (OSError, ValueError) as error:
        raise SetupError("bad_encoder", f"The encoder {name} cannot be loaded: {error}") from error
    config, theirs = bert.config, bert.state_dict()
    if config.model_type != "bert":
        raise SetupError("bad_encoder", f"{name} is a {config.model_type}; it must be a BERT.")
    depth = min(layers or config.num_hidden_layers, config.num_hidden_layers)
    shape = Shape(
        config.vocab_size,
        config.hidden_size,
        config.intermediate_size,
        config.num_attention_heads,
        depth,
    )
    torch.manual_seed(seed)
    network = EncoderNetwork(shape)
    tags = theirs["embeddings.token_type_embeddings.weight"][:1].repeat(TAG_COUNT, 1)
    # Set apart from the start, or a short training never learns to tell them from kept words.
    tags[[REMOVED, INSERTED]] += 0.02 * torch.randn(2, shape.width)
    ours = network.state_dict() | {
        "words.weight": theirs["embeddings.word_embeddings.weight"],
        "positions.weight": theirs["embeddings.position_embeddings.weight"][:LONGEST],
        "tags.weight": tags,
    }
    for kind in ("weight", "bias"):
        ours[f"norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for number in range(depth):
            source = f"encoder.layer.{number}"
            ours[f"layers.{number}.query_key_value.{kind}"] = torch.cat(
                [
                    theirs[f"{source}.attention.self.{part}.{kind}"]
                    for part in ("query", "key", "value")
                ]
            )
            for our_name, their_name in _LAYER_NAMES.items():
                ours[f"layers.{number}.{our_name}.{kind}"] = theirs[f"{source}.{their_name}.{kind}"]
    network.load_state_dict(ours)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return network.weights(), tokenizer.to_str().encode()
