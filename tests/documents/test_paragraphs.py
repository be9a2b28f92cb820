import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_aligner.notices import draft_notices
from redraft_aligner.paragraphs import find_paragraphs
from redraft_aligner.parts import label_parts
from redraft_training.corpora.gold import many_topics
from tests.documents.forms import HEADING, SOURCES

PAIRS = many_topics()[:120]
BODY = ["School should start later. Students are tired.", "That is why we need a change."]


def found(text):
    return [text[start:end] for start, end in find_paragraphs(text)]


def squeezed(paragraphs):
    return ["".join(paragraph.split()) for paragraph in paragraphs]


def test_unwrapped_essays_keep_their_lines_and_are_all_body():
    for pair in PAIRS:
        lines = pair.new.split("\n")
        assert found(pair.new) == lines
        assert set(label_parts(lines)) == {"body"}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("between", "indent", "spacing"),
    [("\n\n", "", "\n"), ("\n", "    ", "\n"), ("\n\n", "\t", "\n\n")],
)
def test_wrapped_essays_have_the_same_paragraphs(between, indent, spacing, ending):
    for pair in PAIRS[:40]:
        lines = pair.new.split("\n")
        wrapped = (spacing.join(textwrap.wrap(line, 72, initial_indent=indent)) for line in lines)
        assert squeezed(found(between.join(wrapped).replace("\n", ending))) == squeezed(lines)


def test_a_table_typed_with_tabs_gives_a_paragraph_a_cell():
    assert found("Start time\tHours\nEarly\t\t6.5") == ["Start time", "Hours", "Early", "6.5"]
    for lines in (["\tOne.", "\tTwo."], ["1.\tOne", "2.\tTwo"], ["A stray\ttab.", "No other."]):
        assert found("\n".join(lines)) == [line.strip() for line in lines]


def test_a_short_last_line_alone_ends_a_wrapped_paragraph():
    first = (
        "Our first bell rings very early, when half of the school is still fast asleep. It hurts."
    )
    lines = ["A Title", first, first.replace("Our", "The"), "Works Cited"]
    wrapped = "\n".join(textwrap.fill(line, 36) for line in lines)
    assert squeezed(found(wrapped)) == squeezed(lines)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["and so on and on and on", "End.", " ", "\t", "\n", "\r", "\u2028"]))
)
def test_paragraphs_hold_every_word_once_and_in_order(pieces):
    text = "".join(pieces)
    assert " ".join(found(text)).split() == text.split()
    assert all(paragraph == paragraph.strip() != "" for paragraph in found(text))


@pytest.mark.parametrize(
    "heading",
    [
        HEADING,
        ["Name: ana ruiz", "Oct. 3, 2025", "Mrs. Bell, Per. 4"],
        ["Should Schools Ban Phones?"],
    ],
)
def test_heading_and_sources_are_not_body(heading):
    parts = label_parts([*heading, *BODY, *SOURCES])
    assert parts == ["heading"] * len(heading) + ["body"] * 2 + ["references"] * 3


def test_sources_need_no_title():
    source = "Lee, M. (2020). The effects of sleep on learning in teens. Invented Review, 3, 1-9."
    assert label_parts([*BODY, source]) == ["body", "body", "references"]


@pytest.mark.parametrize(
    "essay",
    [
        ["Should schools ban phones?", *BODY],
        ["I think school should start later", *BODY],
        ["Dogs are best", "they are nice", "they can run"],
        ["Phones are bad.", *BODY],
        [BODY[0], "Sources", "In 2019 most of our power still came from coal and from gas."],
        [*BODY, "However, Dr. Lee (2020) said that the effect was small."],
    ],
)
def test_body_is_never_swallowed(essay):
    assert set(label_parts(essay)) == {"body"}


def test_prose_after_the_sources_is_body_again():
    assert label_parts([*BODY, *SOURCES, "I learned a lot while writing this essay."])[-1] == "body"


def codes(old, new):
    return [notice.code for notice in draft_notices(old, new)]


def test_real_revisions_get_no_warning_and_two_essays_do():
    assert not any(codes(pair.old, pair.new) for pair in PAIRS)
    assert codes(PAIRS[0].old, PAIRS[1].new) == ["little_overlap"]


@pytest.mark.parametrize(
    "text",
    [
        "La escuela debería empezar más tarde porque los alumnos no duermen. " * 4,
        "学校应该晚一点开始上课。",
    ],
)
def test_other_languages_get_a_warning(text):
    assert codes(text, text) == ["not_english"] * 2
