import numpy as np
import pytest
import torch

from redraft_classifier.desirability import bilstm
from redraft_classifier.desirability.subject import RevisionInDrafts
from redraft_core.records import Span
from redraft_training.calibration import Calibration
from redraft_training.corpora.judged import JudgedCorpus
from redraft_training.desirability.bilstm.augmentation import Augmenter
from redraft_training.desirability.bilstm.cross_validation import cross_validate, training_examples
from redraft_training.desirability.bilstm.encodings import FrozenEncoder
from redraft_training.desirability.bilstm.export import export_files
from redraft_training.desirability.bilstm.network import BiLstmNetwork
from redraft_training.desirability.bilstm.regimes import Trainer
from redraft_training.desirability.bilstm.settings import Regime, StudySettings, regimes_for
from tests.training.desirability import toy

QUICK = StudySettings(examples=96, epochs=10, units=8, learning_rate=0.01)
REGIMES = [Regime("stl"), Regime("union"), Regime("mtl"), Regime("tl", "source")]
TARGET = toy.corpus("target", 48)


def trainer(encoder, settings=QUICK):
    return Trainer(encoder, Augmenter(toy.SYNONYMS), settings, seed=0)


def train(encoder, regime, *corpora, target="target"):
    return trainer(encoder).train(regime, training_examples(corpora, target, [], "writer"), target)


def accuracy(model, **rule):
    unseen = toy.corpus("unseen", 60, **rule)
    logits = model.logits([revision.texts for revision in unseen.revisions])
    return np.mean((logits > 0) == unseen.labels)


@pytest.mark.parametrize("regime", REGIMES, ids=str)
def test_each_regime_learns_its_target(encoder, regime):
    source = toy.corpus("source", 48, yes="thus", no="well")
    assert accuracy(train(encoder, regime, source, TARGET)) >= 0.9


def test_union_learns_from_every_corpus_where_stl_does_not(encoder):
    # Opposite rules, so that no guess about the two words can suit both.
    for rule in ({"yes": "thus", "no": "well"}, {"yes": "well", "no": "thus"}):
        source = toy.corpus("source", 48, **rule)
        assert accuracy(train(encoder, Regime("union"), source, TARGET), **rule) >= 0.9
    alone = train(encoder, Regime("stl"), source, TARGET)
    assert np.array_equal(
        alone.logits([("", "thus")]), train(encoder, Regime("stl"), TARGET).logits([("", "thus")])
    )


def test_mtl_keeps_contradicting_corpora_apart_where_union_cannot(encoder):
    reverse = {"yes": "anyway", "no": "because"}
    corpora = toy.corpus("source", 48, **reverse), TARGET, toy.corpus("third", 48, **reverse)
    assert accuracy(train(encoder, Regime("mtl"), *corpora)) >= 0.9
    assert accuracy(train(encoder, Regime("mtl"), *corpora, target="third"), **reverse) >= 0.9
    assert accuracy(train(encoder, Regime("union"), *corpora)) < 0.6


def test_transfer_brings_what_a_tiny_target_cannot_teach(encoder):
    source, tiny = toy.corpus("source", 48), toy.corpus("target", 2, yes="thus", no="well")
    transferred = accuracy(train(encoder, Regime("tl", "source"), source, tiny))
    assert transferred > accuracy(train(encoder, Regime("stl"), source, tiny)) + 0.15


def test_fine_tuning_leaves_the_source_model_for_the_next_fold(encoder):
    shared = trainer(encoder)
    examples = training_examples([toy.corpus("source", 16), TARGET], "target", [], "writer")
    first, second = (
        shared.train(Regime("tl", "source"), examples, "target").logits([("", "slow buses")])
        for _ in range(2)
    )
    assert first == second


def test_every_other_corpus_is_a_transfer_source():
    names = [str(regime) for regime in regimes_for(["stl", "mtl", "tl"], ["a", "b"])]
    assert names == ["STL", "MTL", "TL from a", "TL from b"]
    assert regimes_for(["stl", "union", "mtl", "tl"], []) == [Regime("stl")]


@pytest.mark.parametrize("by", ["revision", "writer"])
def test_nothing_of_a_test_fold_is_augmented_or_trained_on(encoder, by):
    seen = []

    class Watched(Augmenter):
        def enlarge(self, examples, size):
            seen.append({texts for texts, _ in examples})
            return super().enlarge(examples, size)

    overlapping = JudgedCorpus("source", TARGET.revisions[::2], is_test=False)
    watched = Trainer(encoder, Watched(toy.SYNONYMS), StudySettings(48, 1, 4), seed=0)
    run = cross_validate(watched, Regime("mtl"), [overlapping, TARGET], TARGET, by, 3)
    for fold in range(3):
        trained = seen[2 * fold] | seen[2 * fold + 1]
        assert trained == {
            r.texts for r, f in zip(TARGET.revisions, run.folds, strict=True) if f != fold
        }
    split_writers = len(set(zip(TARGET.writers, run.folds, strict=True))) > len(set(TARGET.writers))
    assert split_writers == (by == "revision")


def test_a_variant_swaps_a_word_alike_on_both_sides():
    examples = [(("The town sleeps.", "The town never sleeps."), True), (("", "Hello."), False)]
    enlarged = Augmenter(toy.SYNONYMS).enlarge(examples, 4)
    variant = (("The city sleeps.", "The city never sleeps."), True)
    assert enlarged == [*examples, variant, examples[1]]


def test_each_text_is_encoded_once(encoder_folder):
    encoder = FrozenEncoder(str(encoder_folder), torch.device("cpu"))
    rows = []
    encoder.model.register_forward_hook(lambda _m, _i, out: rows.append(len(out[0])))
    encoder([("", "slow"), ("", "slow"), ("late", "")])
    encoder([("late", ""), ("", "parks")])
    assert rows == [2, 1]


def test_padding_changes_no_logit():
    network = BiLstmNetwork(6, 4).eval()
    short, long = torch.randn(3, 6), torch.randn(9, 6)
    assert torch.allclose(network([short, long])[0], network([short])[0], atol=1e-6)


@pytest.mark.parametrize("regime", REGIMES, ids=str)
def test_onnx_agrees_with_torch(encoder, regime):
    model = train(encoder, regime, toy.corpus("source", 16, yes="anyway", no="because"), TARGET)
    files = export_files(model, Calibration(0.5, 0.25))
    served = bilstm.BiLstm(files[bilstm.GRAPH], files[bilstm.TOKENIZER])
    pairs = [("", "because"), ("slow buses anyway.", ""), ("late", "cheap parks because " * 80)]
    expected = 0.5 * model.logits(pairs) + 0.25
    subjects = [RevisionInDrafts(a, b, [Span(0, len(a))], [Span(0, len(b))]) for a, b in pairs]
    assert [served.log_odds(subject, None) for subject in subjects] == pytest.approx(
        expected, abs=1e-4
    )
