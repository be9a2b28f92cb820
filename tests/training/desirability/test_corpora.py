import openpyxl
import pytest

from redraft_core.errors import InputError
from redraft_core.records import Span
from redraft_training.corpora.auxiliary import model_labelled, purpose_task
from redraft_training.corpora.college import REVISIONS, SCORES, read_college
from redraft_training.corpora.gold import GoldPair, GoldRevision
from tests.training.desirability import toy


def test_the_college_workbooks_are_read_with_their_passages_and_gains(tmp_path):
    written = toy.corpus("w", 8)
    corpus = read_college(toy.save_college(tmp_path, written))
    assert corpus.revisions == written.revisions
    assert corpus.gains == {"w0": -1, "w1": 1, "silent": -1}


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [
        ("F3", "Fine", "row 3: Label2 is neither"),
        ("C2", "Elsewhere.", "row 2: S2 is not in ContextD2"),
        ("A1", "Name", "has no column called 'ID'"),
    ],
)
def test_a_damaged_workbook_is_named_with_its_row(tmp_path, cell, value, message):
    path = toy.save_college(tmp_path, toy.corpus("w", 8)) / REVISIONS
    workbook = openpyxl.load_workbook(path)
    workbook.active[cell] = value
    workbook.save(path)
    with pytest.raises(InputError, match=f"{REVISIONS}.*{message}"):
        read_college(tmp_path)


def test_a_missing_workbook_says_where_to_get_it(tmp_path):
    (toy.save_college(tmp_path, toy.corpus("w", 8)) / SCORES).unlink()
    with pytest.raises(InputError, match=r"score\.xlsx is missing.*github"):
        read_college(tmp_path)


def test_auxiliary_corpora_teach_but_never_test():
    text = "abcdefghijklmnopqrstuvwxyz" * 3
    revisions = [
        GoldRevision("add", [], [Span(at, at + 1)], ["reasoning" if at % 2 else "claim"])
        for at in range(len(text))
    ]
    pairs = [GoldPair("w1-12", "1", "", text, revisions)]
    labelled, purposes = model_labelled(pairs), purpose_task(pairs)
    assert [(r.texts, r.desirable) for r in labelled.revisions] == [(("", "d"), True)]
    assert purposes.labels[:3].tolist() == [False, True, False]
    assert not labelled.is_test and not purposes.is_test
