import numpy as np
import torch
from transformers import AutoModel

from redraft_classifier.encoders import CpuEncoder
from redraft_classifier.graph import write_graph
from redraft_classifier.weights import dequantise
from redraft_core.network_input.tagging import Tagger
from redraft_core.purposes import PURPOSES
from redraft_training.purposes.distillation import Distillation, distil
from redraft_training.purposes.encoder import Example, Schedule, fine_tune
from redraft_training.purposes.pretrained import load_pretrained
from redraft_training.purposes.transfer import TransferSet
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


def test_a_student_is_shallower_and_learns_its_teachers_answers(deeper_bert, essays):
    weights, tokenizer = load_pretrained(str(deeper_bert), None, 0)
    tagger, teacher = Tagger(tokenizer), write_graph(weights, "int8")
    spans = ((pair.new, span) for pair in essays for r in pair.revisions for span in r.new)
    sentences = [tagger.sentence(text[span.start : span.end]) for text, span in spans]
    unseen, seen = sentences[:30], TransferSet(sentences[30:], [], [])

    def error(student):
        wanted, given = (CpuEncoder(graph)([unseen]).logits for graph in (teacher, student))
        return np.mean((wanted - given) ** 2)

    untrained = distil(teacher, seen, Distillation(layers=1, steps=1, batch=32, rate=0))
    student = distil(teacher, seen, Distillation(layers=1, steps=120, batch=32, rate=3e-3))
    shape = dequantise(student).shape
    assert shape.layers == 1 and shape.inner < weights.shape.inner
    assert error(student) < error(untrained) / 2
