"""What names leave open, the essays' wording settles; what it cannot settle stays open."""

import random

import pytest

from redraft_core.records import Pair
from redraft_evaluation.pairing import Drafts, pair_class
from redraft_training.corpora.gold import many_topics
from tests.documents.test_pairing import moodle, pair_up

ESSAYS = many_topics()[:40]
OLD, NEW = [pair.old for pair in ESSAYS], [pair.new for pair in ESSAYS]


def paired(*drafts, **options):
    """For each pair: its student, and whose essays it holds or else its error."""
    items, _ = pair_up(*drafts, **options)
    essays = {text: number for texts in (OLD, NEW) for number, text in enumerate(texts)}

    def whose(text):
        return next(number for essay, number in essays.items() if essay[-60:] in text)

    return [
        (item.metadata["student"], whose(item.old), whose(item.new))
        if isinstance(item, Pair)
        else (item.metadata["student"], item.error.code)
        for item in items
    ]


def named(texts, *names):
    """Files of these names, with the essays in order. None passes one over."""
    return {f"{name}.txt": text for name, text in zip(names, texts, strict=False) if name}


@pytest.mark.parametrize("is_shuffled", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_class_with_scrambled_names_a_template_and_missing_drafts(seed, is_shuffled):
    template = many_topics()[50].old
    students = [Drafts("", f"{template}\n{p.old}", f"{template}\n{p.new}") for p in ESSAYS[:25]]
    tally = pair_class(students, is_shuffled, random.Random(seed))
    assert tally["right"] == tally["true"] > 15 and not tally["wrong"]


@pytest.mark.parametrize("shared", ["{}", "“{}”"], ids=["template", "quotation"])
def test_what_classmates_share_matches_nobody(shared):
    passage = shared.format(" ".join(many_topics()[50].old.replace('"', "").split()[:110]))
    # Only a third student shows that a passage outside quotation marks is the class's.
    holders = (0, 1, 2) if shared == "{}" else (0, 2)
    texts = [f"{passage}\n{OLD[n]}" if n in holders else OLD[n] for n in range(3)]
    found = paired(named(texts, "al", "bo"), named(texts, None, None, "cy"))
    assert found == [(name, "missing_draft") for name in ("al", "bo", "cy")]


def test_namesakes_are_told_apart():
    first = moodle(("Jo Kim_1", OLD[0]), ("Jo Kim_2", OLD[1]))
    second = moodle(("Jo Kim_8", NEW[1]), ("Jo Kim_9", NEW[0]))
    assert paired(first, second) == [("Jo Kim #1", 0, 0), ("Jo Kim #2", 1, 1)]
    assert all(student.matched_by_text for student in pair_up(first, second)[1].students)


@pytest.mark.parametrize(
    "pattern",
    [
        "anon_x{}_77_a.txt",
        "Teilnehmer_{}_assignsubmission_file/a.txt",
        "2025100{}.txt",
        "Doc ({}).txt",
    ],
)
def test_names_that_are_dealt_anew_for_each_draft(pattern):
    first = {pattern.format(place): OLD[n] for place, n in enumerate((0, 1, 2))}
    second = {
        pattern.format(place + 5 * ("anon" in pattern)): NEW[n] for place, n in enumerate((1, 2, 0))
    }
    assert [pair[1:] for pair in paired(first, second)] == [(0, 0), (1, 1), (2, 2)]


@pytest.mark.parametrize("name", ["Essay 2", "Untitled document", "should"])
def test_a_name_that_is_anyones_pairs_no_strangers(name):
    first = {"al.txt": OLD[0], f"{name}.txt": f"We should. {OLD[1]}"}
    second = {"al.txt": NEW[0], f"{name}.txt": f"We should. {NEW[2]}"}
    assert [each[1:] for each in paired(first, second)] == [(0, 0), *[("missing_draft",)] * 2]


def test_a_students_own_name_pairs_an_essay_that_was_begun_anew():
    assert paired(named(OLD, "al", "bo"), named([NEW[0], NEW[9]], "al", "bo"))[1] == ("bo", 1, 9)


def test_a_renamed_file_goes_under_the_students_name_through_a_gap():
    drafts = named(OLD, "Untitled", "bo"), named(NEW, None, "bo"), named(NEW, "al", "bo")
    assert paired(*drafts) == [("al", 0, 0), ("bo", 1, 1), ("bo", 1, 1)]


def test_files_that_swapped_names_are_matched_against_them_and_say_so():
    first, second = named(OLD, "al", "bo", "cy"), named(NEW, "bo", "al", "cy")
    assert paired(first, second) == [("al", 0, 0), ("bo", 1, 1), ("cy", 2, 2)]
    al, _, cy = pair_up(first, second)[1].students
    assert "against their files' names" in al.warnings[0] and not cy.warnings


def canvas(*essays):
    return {f"{name}_{user}_900_a.txt": text for name, user, text in essays}


def test_an_lms_pair_whose_text_is_anothers_is_questioned_until_a_mapping_confirms_it():
    first = canvas(("al", 101, OLD[0]), ("bo", 102, OLD[1]), ("cy", 103, OLD[2]))
    second = canvas(("al", 101, NEW[0]), ("bo", 102, NEW[0]), ("cy", 103, NEW[2]))
    assert paired(first, second) == [("al", 0, 0), ("bo", "ambiguous_student"), ("cy", 2, 2)]
    assert paired(first, second, mapping="student,old,new\nbo,102,102")[1] == ("bo", 1, 0)


def test_two_user_ids_are_one_student_only_under_a_groups_name():
    first = canvas(("al", 101, OLD[0]), ("team", 102, OLD[1]))
    second = canvas(("bo", 103, NEW[0]), ("team", 104, NEW[1]))
    assert paired(first, second) == [
        ("al", "missing_draft"),
        ("bo", "missing_draft"),
        ("team", 1, 1),
    ]


def test_a_text_that_two_students_handed_in_is_matched_to_neither():
    found = paired(named(OLD, "al", "bo"), named([NEW[0], NEW[0], NEW[1]], "x", "y", "bo"))
    assert [each for each in found if each[1] != "missing_draft"] == [("bo", 1, 1)]


def test_of_a_students_files_the_essay_is_the_one_like_her_other_draft():
    first = {"Al/a.txt": OLD[0], "Bo/a.txt": OLD[1]}
    second = {"Al/b.txt": NEW[0], "Al/c.txt": NEW[5][:400], "Bo/b.txt": OLD[1], "Bo/c.txt": NEW[6]}
    # Bo handed in the old draft again, so the other file may be the new one.
    assert paired(first, second) == [("Al", 0, 0), ("Bo", "ambiguous_file")]
