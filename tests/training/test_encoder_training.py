import numpy as np
import torch
from transformers import AutoModel

from redraft_core.network_input.tagging import Tagger
from redraft_core.purposes import PURPOSES
from redraft_training.purposes.encoder import Example, Schedule, fine_tune
from redraft_training.purposes.pretrained import load_pretrained
from tests.training.torch_encoder import predict


def test_our_network_starts_as_the_pretrained_bert(tiny_bert):
    weights, tokenizer = load_pretrained(str(tiny_bert), None, 0)
    sentence = Tagger(tokenizer).sentence("Libraries should stay open later.")
    with torch.no_grad():
        theirs = AutoModel.from_pretrained(tiny_bert)(
            torch.tensor([sentence.ids])
        ).last_hidden_state
    assert np.allclose(predict(weights, [sentence])[0], theirs.mean(1), atol=5e-3)


def test_fine_tuning_learns_from_the_tags_as_well_as_the_words(tiny_bert):
    weights, tokenizer = load_pretrained(str(tiny_bert), None, 0)
    tagger = Tagger(tokenizer)
    examples = [
        Example(tagger.edit(["it is", "now"], [""], ["true"]), ["claim"]),
        Example(tagger.edit(["it is", "now"], ["true"], [""]), ["general"]),
        Example(tagger.sentence("half of them left"), ["evidence"]),
    ]
    tuned = fine_tune(
        weights, examples * 20, Schedule(epochs=20, rate=3e-3, masking=0), tagger.mask
    )
    _, logits = predict(tuned, [example.tagged for example in examples])
    assert [PURPOSES[k] for k in logits.argmax(1)] == ["claim", "general", "evidence"]
