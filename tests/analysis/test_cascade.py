"""The encoder reads only the changes in doubt, and the answers are nearly those of reading all."""

import msgspec
import numpy as np
import pytest

from redraft.pipeline import Pipeline
from redraft_classifier.cascade import ProxyFile
from redraft_classifier.join import margins, pick
from redraft_core.bundle import Bundle
from redraft_core.net import log_softmax
from redraft_core.purposes import PURPOSES
from redraft_core.records import Pair
from redraft_core.role_files import PROXY_FILE
from redraft_evaluation.purposes.folds import without_proxy
from redraft_training.bundles.contents import Contents


class Watched:
    """A pipeline that notes how many word pieces its encoder reads."""

    def __init__(self, model):
        self.pipeline, self.pieces = Pipeline.load(model), 0
        self.classifier = self.pipeline.stages[-1]
        self.encoder, self.classifier.encoder = self.classifier.encoder, self.encode

    def encode(self, essays):
        essays = list(essays)
        self.pieces += sum(len(change.ids) for essay in essays for change in essay)
        return self.encoder(essays)

    def changes(self, pairs):
        return [r for result in self.pipeline(pairs) for r in result.revisions if r.purpose]


@pytest.fixture
def cascade():
    return Watched(Bundle())


@pytest.fixture
def thorough():
    return Watched(without_proxy(Bundle()))


def test_under_half_is_read_and_next_to_no_purpose_changes(cascade, thorough, pairs):
    both = list(zip(cascade.changes(pairs), thorough.changes(pairs), strict=True))
    assert 0 < cascade.pieces < thorough.pieces / 2
    assert np.mean([a.purpose == b.purpose for a, b in both]) >= 0.98


def test_a_change_that_a_rule_settles_is_not_read(cascade):
    pair = Pair("a", "Buses are late,and full.", "Buses are late, and full.")
    (change,) = cascade.changes([pair])
    assert (change.purpose, cascade.pieces) == ("conventions", 0)


def test_reasoning_is_read_wherever_its_desirability_rests_on_that(cascade, thorough, pairs):
    for each in (cascade, thorough):
        each.classifier.judge.topic = None
    both = zip(cascade.changes(pairs), thorough.changes(pairs), strict=True)
    gaps = [
        abs(a.desirability.probability - b.desirability.probability)
        for a, b in both
        if a.desirability and b.desirability
    ]
    assert len(gaps) > 20 and max(gaps) < 0.01


def test_reading_for_desirability_changes_no_purpose(cascade, pairs):
    cascade.classifier.judge.topic = None
    judged = cascade.changes(pairs)
    cascade.classifier.judge = None
    both = [*zip(judged, cascade.changes(pairs), strict=True)]
    # Other batch mates make int8 round otherwise.
    assert max(abs(a.confidence - b.confidence) for a, b in both) < 0.015


def test_the_proxy_of_another_encoder_is_not_used(thorough, pairs):
    contents = Contents.of(Bundle())
    stored = msgspec.msgpack.decode(contents.files[PROXY_FILE], type=ProxyFile)
    stored.encoder = "0" * 64
    contents.files[PROXY_FILE] = msgspec.msgpack.encode(stored)
    stale = Watched(contents)
    assert stale.changes(pairs[:2]) == thorough.changes(pairs[:2])
    assert stale.pieces == thorough.pieces


def test_a_purpose_survives_any_shift_within_its_margin_and_some_fall_just_beyond():
    rng = np.random.default_rng(0)
    logits, biases = rng.normal(0, 2, (2000, len(PURPOSES))), rng.random(len(PURPOSES)).tolist()
    picked = pick(biases, np.exp(log_softmax(logits)))
    halves = margins(biases, np.exp(log_softmax(logits)), picked)[:, None] / 2

    def overturned(reach):
        shifts = (reach * halves * rng.choice([-1, 1], logits.shape) for _ in range(100))
        picks = [pick(biases, np.exp(log_softmax(logits + shift))) for shift in shifts]
        return (picks != picked).any(0).mean()

    assert overturned(0.99) == 0
    assert overturned(1.2) > 0.8
