import numpy as np
import pytest
import torch

from redraft.pipeline import shared_pipeline
from redraft_core.purposes import SCHEMES
from redraft_labeler.crf import Crf
from redraft_labeler.search import BlockSearch, JointSearch
from redraft_labeler.seeds import UNITS, Sampler
from redraft_labeler.sequence import reach
from redraft_training.corpora.gold import many_topics
from redraft_training.labeler.annotation import annotate
from redraft_training.labeler.crf import as_items, export_crf, fit_crf
from redraft_training.labeler.seeds import export_lstm, fit_lstm


@pytest.fixture(scope="module")
def annotated():
    aligner, labeler, _ = shared_pipeline().stages
    return [
        annotate(aligner.scorer, labeler.lexicon, pair, scored=False) for pair in many_topics()[:45]
    ]


@pytest.fixture(scope="module")
def walks(annotated):
    return [walk for pair in annotated[5:] for walk in pair.walks(SCHEMES[3])]


@pytest.fixture(scope="module")
def crfsuite(walks):
    return fit_crf(walks, decay=1.0)


@pytest.fixture(scope="module")
def lstm(walks):
    return fit_lstm(walks, seed=0, epochs=12)


def test_our_decoder_agrees_with_crfsuites(crfsuite, annotated):
    crf = Crf(export_crf(crfsuite))
    for walk in annotated[0].walks(SCHEMES[3]):
        items = as_items(walk.features)
        scores = np.array([crf.score(features) for features in walk.features])
        (labels, best), (ours, total) = crf.viterbi(scores), crf.marginals(scores)
        theirs = crfsuite.predict_single(items)
        assert [crf.labels[label] for label in labels] == theirs
        assert np.exp(best - total) == pytest.approx(crfsuite.tagger_.probability(theirs), abs=1e-3)
        marginals = [
            [step[label] for label in crf.labels]
            for step in crfsuite.predict_marginals_single(items)
        ]
        assert np.allclose(ours, marginals, atol=1e-3)


@pytest.mark.parametrize("search", [BlockSearch, JointSearch])
def test_mutation_mends_a_seed_that_broke_a_pair_apart(crfsuite, annotated, search):
    crf, mended = Crf(export_crf(crfsuite)), []
    for pair in annotated[:5]:
        for block in pair.aligned.blocks:
            if "M" in block.path:
                settled = search(crf, pair.lattice, block).run([block.path.replace("M", "DA", 1)])
                assert reach(settled.path) == reach(block.path)
                mended.append(settled.path.count("M") == block.path.count("M"))
    assert np.mean(mended) > 0.7


def test_the_lstm_in_onnx_steps_as_it_does_in_torch(lstm, walks):
    rows, measures = lstm.inputs(walks[0])
    with torch.no_grad():
        expected = lstm([(rows, measures)]).numpy()
    session = Sampler(export_lstm(lstm)).session
    hidden = cell = np.zeros((1, 1, UNITS), np.float32)
    for step, wanted in enumerate(expected):
        feed = {"attributes": np.array([rows[step]]), "measures": measures[step, None].numpy()}
        logits, hidden, cell = session.run(None, feed | {"hidden": hidden, "cell": cell})
        assert np.allclose(logits, wanted, atol=1e-4)


def test_sampled_seeds_are_valid_repeatable_and_often_right(lstm, annotated):
    sampler, found = Sampler(export_lstm(lstm)), []
    for pair in annotated[:5]:
        for block in pair.aligned.blocks:
            rows, columns = reach(block.path)
            span = (block.old, block.new), (block.old + rows, block.new + columns)
            paths = sampler.sample(pair.lattice, *span, 10)
            assert paths == sampler.sample(pair.lattice, *span, 10)
            assert {*map(reach, paths)} == {(rows, columns)}
            found.append(block.path in paths)
    assert np.mean(found) > 0.7
