import pytest

from redraft_core.records import Span
from redraft_evaluation.purposes.scoring import (
    Guess,
    Place,
    Tally,
    alignment,
    compare,
    purpose_calibration_error,
)
from redraft_training.corpora.gold import GoldPair, GoldRevision

GOLD = GoldPair(
    "p",
    "w",
    "",
    "",
    [
        GoldRevision("modify", [Span(0, 10)], [Span(0, 10)], ["word_usage", "claim"]),
        GoldRevision("add", [], [Span(11, 20)], ["evidence"]),
        GoldRevision("delete", [Span(11, 20)], [], ["reasoning"]),
    ],
)
FIRST = [Place("old", 0, 10), Place("new", 0, 10)]
ADDED, DELETED = [Place("new", 11, 20)], [Place("old", 11, 20)]


def test_any_gold_purpose_is_right_and_coarse_schemes_forgive_more():
    guesses = [
        Guess(FIRST, "claim", 0.9),
        Guess(ADDED, "evidence", 0.9),
        Guess(DELETED, "rebuttal", 0.9),
    ]
    compared = [compare(GOLD, guesses)]
    assert alignment(compared) == Tally(compared, 5).macro_f1() == 1
    assert Tally(compared, 9).macro_f1() == pytest.approx(2 / 3)
    assert purpose_calibration_error(compared) == pytest.approx(0.9 - 2 / 3)


def test_a_wrong_link_costs_both_its_sentences_and_both_their_revisions():
    compared = [compare(GOLD, [Guess(FIRST, "conventions"), Guess(ADDED + DELETED, "evidence")])]
    assert alignment(compared) == 0.5
    assert Tally(compared, 5).macro_f1() == pytest.approx(1 / 3)


def test_no_answer_is_all_wrong():
    compared = [compare(GOLD, [])]
    assert alignment(compared) == Tally(compared, 2).macro_f1() == 0
