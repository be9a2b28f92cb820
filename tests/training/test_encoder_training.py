import numpy as np
import torch
from transformers import AutoModel

from redraft_classifier.encoders import CpuEncoder
from redraft_classifier.graph import write_graph
from redraft_core.net import Net, log_softmax
from redraft_core.network_input.tagging import Tagger
from redraft_core.purposes import PURPOSES
from redraft_training.corpora.role_essays import school_essays
from redraft_training.purposes.distillation import distil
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


def test_a_proxy_learns_what_the_encoder_says_of_sentences_that_it_never_met(tiny_bert):
    weights, tokenizer = load_pretrained(str(tiny_bert), None, 0)
    tagger, graph = Tagger(tokenizer), write_graph(weights, "int8")
    texts = {essay.text[s.start : s.end] for essay in school_essays() for s in essay.spans}
    sentences = [*map(tagger.sentence, sorted(texts))]
    pooled, logits = CpuEncoder(graph)([sentences])
    # Far from standardised, as the stored net must take its rows.
    rows = 5 + 20 * pooled
    proxy = Net.decode(distil(graph, sentences[200:], rows[200:], 0))
    wanted, given = log_softmax(logits[:200]), log_softmax(proxy(rows[:200]))
    assert np.mean((wanted - given) ** 2) < wanted.var(0).mean() / 4
