import logging

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

from redraft.cli import main
from redraft.pipeline import Pipeline
from redraft_classifier.desirability import bilstm, judge
from redraft_classifier.desirability.head import HEAD_FILE, HeadFile
from redraft_classifier.desirability.verdict import verdict
from redraft_classifier.stage import Classifier
from redraft_classifier.weights import dequantise
from redraft_core.bundle import Bundle
from redraft_core.net import sigmoid
from redraft_core.records import Pair, Span
from redraft_evaluation.desirability.head import cross_validate
from redraft_training.bundles.contents import Contents
from redraft_training.calibration import calibrate
from redraft_training.desirability.head import ViewReader, add_head
from redraft_training.desirability.ridge import HeadExamples, fit_linear
from tests.training.desirability import toy

OLD = "Our town needs more buses. Many people have no car. The council should act this year."
REASONS = [
    "This means that they cannot get to work, because there is no other way to travel.",
    "Therefore more buses would help them keep their jobs, since they could arrive on time.",
    "This matters because people who cannot travel lose the chance to earn money anyway.",
]
PAIRS = [
    Pair(str(n), OLD, OLD.replace("The council", f"{reason} The council").replace("act", "akt"))
    for n, reason in enumerate(REASONS)
]
TAUGHT = toy.corpus("college", 40)


def redraft(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def revisions(model):
    return [r for result in Pipeline.load(model)(PAIRS) for r in result.revisions]


@pytest.fixture(scope="module")
def college(tmp_path_factory):
    return toy.save_college(tmp_path_factory.mktemp("college"), TAUGHT)


@pytest.fixture(scope="module")
def bundle(tmp_path_factory, college):
    folder = tmp_path_factory.mktemp("bundle")
    assert redraft("model", "desirability", "--college", college, "-o", folder).exit_code == 0
    return Bundle(folder)


def simulated(size, signal, seed=0):
    chance = np.random.default_rng(seed)
    labels = chance.random(size) < 0.5
    view = chance.normal(size=(size, 20))
    view[:, :4] += signal * labels[:, None]
    writers = (np.arange(size) // 4).astype(str)
    return HeadExamples([view], labels, writers, np.zeros(size, int), elsewhere=[view])


def predict(taught, views):
    return sigmoid(fit_linear(taught).log_odds(views))


@pytest.mark.parametrize(
    ("probability", "label"),
    [(0.4, "undesirable"), (0.401, "unsure"), (0.5994, "unsure"), (0.5996, "desirable")],
)
def test_the_middle_band_is_unsure(probability, label):
    assert verdict(probability).label == label


def test_probabilities_are_calibrated_on_new_examples():
    unseen = simulated(4000, 0.6, seed=1)
    probabilities = predict(simulated(600, 0.6), unseen.views)
    for band in (probabilities < 0.4, probabilities > 0.6):
        assert band.mean() > 0.25
        assert unseen.labels[band].mean() == pytest.approx(probabilities[band].mean(), abs=0.06)


def test_scores_that_run_against_the_labels_give_the_base_rate():
    labels = np.arange(98) < 74
    assert calibrate(-1.0 * labels, labels) == pytest.approx((0, np.log(3)))


def test_noise_is_at_chance_out_of_fold_and_signal_is_found():
    signal = simulated(200, 1.0)
    random = [np.random.default_rng(5).normal(size=(200, 400))]
    noise = signal._replace(views=random, elsewhere=random)
    assert roc_auc_score(signal.labels, cross_validate(noise, "writer", 0).probabilities) < 0.62
    assert roc_auc_score(signal.labels, cross_validate(signal, "writer", 0).probabilities) > 0.85


def test_an_auxiliary_corpus_helps_a_small_one():
    both, unseen = simulated(420, 0.6), simulated(2000, 0.6, seed=1)
    both = both._replace(corpora=(np.arange(420) >= 40).astype(int))
    helped, alone = (
        roc_auc_score(unseen.labels, predict(examples, unseen.views))
        for examples in (both, both.where(both.corpora == 0))
    )
    assert helped > alone + 0.02


def test_another_topic_is_not_condemned_for_lacking_this_ones_words():
    def far(seed):
        return [simulated(400, 0.6, seed).views[0] + np.where(np.arange(20) < 4, -1.0, 1.5)]

    taught, home = simulated(400, 0.6), simulated(400, 0.6, seed=3).views
    wary = taught._replace(elsewhere=far(1))
    assert predict(taught, far(2)).mean() < 0.35
    assert predict(wary, far(2)).mean() == pytest.approx(0.5, abs=0.06)
    assert np.mean(predict(wary, home) == predict(taught, home)) > 0.9


def test_a_head_is_unsure_of_essays_on_another_topic(bundle):
    head, reader = Classifier(bundle).judge, ViewReader(bundle)
    home = toy.added("ana", "Parks because lunch.", True)
    away = toy.added("ana", "Parks because lunch.", True)
    away.new_draft = away.new_draft.replace("Our town needs buses", "Elephants live badly")
    odds = [head.log_odds(each, reader.pooled([each])[0]) for each in (home, away)]
    assert odds[0] > 0 == odds[1]


def test_word_vectors_are_the_encoders_own():
    reader = ViewReader(Bundle())
    ids = reader.tagger.pieces("Because buses are slow")
    assert np.array_equal(reader.table(ids), dequantise(reader.graph).arrays["words.weight"][ids])


def test_the_served_head_is_the_fitted_one_and_has_learnt(bundle):
    reader, unseen = ViewReader(bundle), toy.corpus("unseen", 40)
    head = Classifier(bundle).judge
    odds = np.array([*map(head.log_odds, unseen.revisions, reader.pooled(unseen.revisions))])
    fitted = predict(reader.examples([TAUGHT]), reader.views(unseen.revisions))
    assert sigmoid(odds) == pytest.approx(fitted, abs=1e-4)
    assert np.mean((odds > 0) == unseen.labels) >= 0.9


def test_edited_sentences_are_judged_only_by_a_head_that_met_enough(bundle):
    edits = toy.corpus("edits", 40)
    for revision in edits.revisions:
        revision.old = [Span(0, 8)]
    contents, unused = Contents.of(bundle), ViewReader(bundle).pooled(edits.revisions[:1])[0]
    assert Classifier(contents).judge.log_odds(edits.revisions[0], unused) == 0
    add_head(contents, [edits])
    head = Classifier(contents).judge
    assert [head.log_odds(r, unused) > 0 for r in edits.revisions[:2]] == [True, False]


def test_only_reasoning_gets_a_verdict_whatever_the_batch(bundle):
    judged = {(r.purpose == "reasoning", r.desirability is not None) for r in revisions(bundle)}
    assert judged == {(True, True), (False, False)}
    pipeline = Pipeline.load(bundle)
    assert pipeline(PAIRS) == [pipeline([pair])[0] for pair in PAIRS]


def test_the_head_is_an_optional_file_with_its_own_licence(bundle, tmp_path):
    [source] = [source for source in bundle.manifest.sources if source.licence == "GPL-3.0"]
    assert source.files == (HEAD_FILE,)
    Contents.of(bundle).write(tmp_path, "copy")
    (tmp_path / HEAD_FILE).unlink()
    without = Bundle(tmp_path)
    assert [(r.purpose, None) for r in revisions(bundle)] == [
        (r.purpose, r.desirability) for r in revisions(without)
    ]
    assert source not in Contents.of(without).sources


def test_a_head_of_another_encoder_is_switched_off_aloud(bundle, caplog):
    contents = Contents.of(bundle)
    stored = msgspec.json.decode(contents.read(HEAD_FILE), type=HeadFile)
    stored.encoder = "0" * 64
    contents.files[HEAD_FILE] = msgspec.json.encode(stored)
    with caplog.at_level(logging.WARNING, judge.__name__):
        assert not any(revision.desirability for revision in revisions(contents))
    assert "fitted to another encoder" in caplog.text


def test_the_head_tables_are_printed(college):
    printed = redraft("evaluate", "desirability", "--college", college, "--seeds", 1).stdout
    assert all(row in printed for row in ("| writer | Head |", "| Gold |", "| any verdict |"))


@pytest.fixture
def study(college, encoder_folder, monkeypatch):
    monkeypatch.setattr(
        "redraft_training.desirability.bilstm.study.synonyms", lambda _: toy.SYNONYMS
    )
    sizes = ["--examples", 48, "--epochs", 2, "--units", 4, "--folds", 2]
    return ["--college", college, "--encoder", encoder_folder, *sizes]


def test_the_regime_tables_are_printed(study):
    printed = redraft("evaluate", "regimes", "--seeds", 2, *study).stdout
    assert all(row in printed for row in ("| revision | STL |", "| writer | STL |", "| Gold |"))


def test_the_classifier_serves_the_papers_model_until_a_head_replaces_it(study, tmp_path):
    assert redraft("model", "regime", "stl", *study, "-o", tmp_path).exit_code == 0
    served = Bundle(tmp_path)
    assert isinstance(Classifier(served).judge, bilstm.BiLstm)
    assert HEAD_FILE not in served.files
    assert any(revision.desirability for revision in revisions(served))
    contents = Contents.of(served)
    add_head(contents, [TAUGHT])
    assert [name for name in contents.optional if "desirability" in name] == [HEAD_FILE]


def test_a_regime_that_lacks_its_second_corpus_is_refused(study, tmp_path):
    refused = redraft("model", "regime", "mtl", *study, "-o", tmp_path)
    assert (refused.exit_code, "needs a second corpus" in refused.stderr) == (2, True)
