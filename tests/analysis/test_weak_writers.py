"""What weak writers revise most: run-ons, spelling, spaces and paragraphs."""

import random
import textwrap

import pytest

import redraft

CLAUSES = [
    "the gym floor is cracked",
    "we trip on it every week",
    "nobody has fixed the lights",
    "the showers only run cold",
    "my sister hurt her knee there",
    "other schools got new ones",
    "parents have asked twice",
    "it smells like old socks",
]
START, END = "Our school needs a new gym.", "Please vote for the plan."
GYM = "First, the gym is unsafe. Its floor is cracked. Two pupils fell last year."
MONEY = "Second, a new one would earn money. Clubs would rent it. The town pays for the hall now."


def changes(old, new):
    return [r for r in redraft.analyze(old, new)["revisions"] if r["purpose"]]


def shapes(old, new):
    return [(r["operation"], len(r["old"]), len(r["new"]), r["purpose"]) for r in changes(old, new)]


def punctuated(clauses):
    return " ".join(f"{clause.capitalize()}." for clause in clauses)


@pytest.mark.parametrize("count", range(2, 9))
@pytest.mark.parametrize("joint", [" ", ", "])
def test_a_mended_run_on_is_one_surface_change(count, joint):
    clauses = random.Random(count).sample(CLAUSES, count)
    old, new = (
        f"{START} {text} {END}" for text in (f"{joint.join(clauses)}.", punctuated(clauses))
    )
    assert shapes(old, new) == [("modify", 1, count, "conventions")]
    (merge,) = changes(new, old)
    assert (len(merge["old"]), merge["category"]) == (count, "surface")


def test_two_run_ons_side_by_side_and_a_new_sentence_stay_apart():
    first, second, added = CLAUSES[:4], CLAUSES[4:], "A survey found 40 injuries in 2019."
    old = f"{' and '.join(first).capitalize()}. {' '.join(second).capitalize()}."
    found = changes(old, f"{punctuated(first)} {added} {punctuated(second)}")
    assert [(len(r["old"]), len(r["new"]), r["category"]) for r in found] == [
        (1, 4, "surface"),
        (0, 1, "content"),
        (1, 4, "surface"),
    ]


def test_a_full_stop_that_moved_adds_nothing():
    old = "We trip on the floor every week my sister hurt. Her knee there and nobody came to help."
    new = "We trip on the floor every week. My sister hurt her knee there and nobody came to help."
    assert {change["category"] for change in changes(old, new)} == {"surface"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Gum is not aloud here.", "Gum is not allowed here."),
        ("We need a longer brake.", "We need a longer break."),
        ("It is a waist of time.", "It is a waste of time."),
        ("The goverment should pay.", "The government should pay."),
        ("It is old,and cold.", "It is old, and cold."),
        ("It is old , and cold .", "It is old, and cold."),
        ("It is old.We are cold.", "It is old. We are cold."),
    ],
)
def test_spelling_and_mended_spaces_are_conventions(old, new):
    (change,) = changes(f"{START} {old} {END}", f"{START} {new} {END}")
    assert change["purpose"] == "conventions"
    assert change["edits"]


@pytest.mark.parametrize(
    ("old", "new", "added", "removed"),
    [
        (f"{START} {GYM} {END}", f"{START}\n\n{GYM}\n\n{END}", 2, 0),
        (f"{START}\n{GYM}\n{END}", f"{START} {GYM}\n{END}", 0, 1),
        (f"{START}\n{GYM}\n{END}", f"{START}\r\n\r\n\t{GYM}\r\n\r\n\t{END}\n", 0, 0),
        (f"{START}\n{END}", f"{START}\n{GYM}\n{END}", 0, 0),
        (f"{START} {END}", f"Ana Lee\nPeriod 3\n{START} {END}", 0, 0),
    ],
)
def test_paragraph_breaks_are_counted(old, new, added, removed):
    breaks = redraft.analyze(old, new)["summary"]["paragraph_breaks"]
    assert breaks == {"added": added, "removed": removed}


@pytest.mark.parametrize("width", range(40, 90, 5))
def test_wrapping_adds_and_removes_no_break(width):
    paragraphs = [
        GYM,
        MONEY,
        f"{START} {punctuated(CLAUSES)}",
        f"{punctuated(CLAUSES[::-1])} {END}",
    ]
    wrapped = "\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    for drafts in ((wrapped, "\n\n".join(paragraphs)), ("\n\n".join(paragraphs), wrapped)):
        assert redraft.analyze(*drafts)["summary"]["paragraph_breaks"] == {"added": 0, "removed": 0}


def test_a_moved_paragraph_is_one_move_and_its_new_number_no_content():
    old = "\n".join([START, GYM, MONEY, END])
    new = "\n".join([START, MONEY.replace("Second", "First"), GYM.replace("First", "Second"), END])
    assert sorted(shapes(old, new)) == [
        ("modify", 1, 1, "organization"),
        ("move", 3, 3, "organization"),
    ]
