from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_core.citations import citations
from redraft_core.errors import InputError
from redraft_core.purposes import PURPOSES
from redraft_core.records import CorrectedLabel, CorrectedRemark, Review, Thesis
from redraft_core.review import corrected
from redraft_core.roles import ROLES
from redraft_documents.reports.feedback import feedback, load_rules
from tests.documents.results import (
    CLAIM,
    CUT,
    EVIDENCE,
    KEPT,
    POLISH,
    REASONING,
    change,
    result_of,
    same,
)

RULES = load_rules()
RELEASED = load_rules(Path(__file__).parents[1] / "data" / "feedback_0_1_0.toml")
FACT = "A survey found that 40 percent of buses were late."
OBJECTION = "Some say that more buses would cost too much."


def names(notes):
    return [note.rule.name for note in notes]


def told(result, rules=RULES):
    return names(feedback(corrected(result), rules).for_student)


def with_roles(*rows):
    """Each row is a change, its sentence's role and the confidence in that."""
    result = result_of(*(row[0] for row in rows))
    for revision, (_, role, confidence) in zip(result.revisions, rows, strict=True):
        for quote in revision.old + revision.new:
            quote.role, quote.role_confidence = role, confidence
    return result


def with_evidence(confidence, *after, role="evidence"):
    return with_roles(
        (KEPT, "claim", 0.8), (change("", FACT, "evidence", confidence), role, 0.9), *after
    )


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([], ["nothing_changed"]),
        ([change("May 1", "May 9", "conventions", part="heading")], ["only_heading_or_sources"]),
        ([CUT], ["only_deletions"]),
        ([POLISH], ["only_polish"]),
        ([change("They are late.", "They are slow.", "word_usage", 0.4)], ["sentences_changed"]),
        ([change("It was 4.", "It was 5.", "evidence")], ["sentences_changed"]),
        # Without roles no label is relied on.
        ([EVIDENCE, REASONING], ["sentences_added"]),
    ],
)
def test_what_needs_no_roles(changes, expected):
    assert told(result_of(KEPT, *changes)) == expected


def test_a_label_speaks_only_when_it_is_sure_and_the_role_agrees():
    assert told(with_evidence(0.8)) == ["evidence_without_reasoning"]
    assert told(with_evidence(0.15)) == told(with_evidence(0.8, role="lead")) == ["sentences_added"]


@pytest.mark.parametrize(
    ("sequel", "role", "expected"),
    [
        ("So riders miss the start of class.", "reasoning", "evidence_explained"),
        ("This shows that it is important.", "reasoning", "evidence_without_reasoning"),
        ("Drivers are also underpaid.", "claim", "support_added"),
    ],
)
def test_evidence_is_judged_by_what_follows_it(sequel, role, expected):
    assert told(with_evidence(0.8, (same(sequel), role, 0.8))) == [expected]


def test_an_explanation_in_the_next_paragraph_explains_nothing():
    result = with_evidence(0.8, (same("So riders miss the start of class."), "reasoning", 0.8))
    result.new = result.new.replace("late. ", "late.\n")
    assert told(result) == ["evidence_without_reasoning"]


def test_a_doubtful_other_side_is_for_the_teacher_until_she_confirms_it():
    result = with_roles(
        (KEPT, "claim", 0.8), (change("", OBJECTION, "rebuttal"), "counterclaim", 0.45)
    )
    given = feedback(result, RULES)
    assert (names(given.for_student), names(given.suggestions)) == (
        ["sentences_added"],
        ["other_side_maybe"],
    )
    result.review = Review(labels=[CorrectedLabel(1, "rebuttal")])
    assert told(result) == ["rebuttal_added"]


def test_an_objection_is_unanswered_only_without_a_turn():
    def suggested(sequel):
        rows = (
            (KEPT, "claim", 0.8),
            (same(OBJECTION), "counterclaim", 0.9),
            (same(sequel), "reasoning", 0.5),
        )
        return names(feedback(with_roles(*rows), RULES).suggestions)

    assert suggested("Taxes are high.") == ["other_side_unanswered"]
    assert suggested("But fares would cover it.") == []


def test_a_claim_is_unsupported_where_the_next_paragraph_moves_on():
    def suggested(role):
        rows = (
            (KEPT, "thesis", 0.8),
            (same("Fares are high."), "claim", 0.9),
            (same("Seats are torn."), role, 0.8),
        )
        result = with_roles(*rows)
        result.new = result.new.replace(". ", ".\n")
        return names(feedback(result, RULES).suggestions)

    assert (suggested("claim"), suggested("evidence")) == (["claim_unsupported"], [])


def test_her_edits_remove_reword_and_pass_on_and_outlive_their_rule():
    result = with_roles(
        (KEPT, "claim", 0.8), (change("", OBJECTION, "rebuttal"), "counterclaim", 0.45)
    )
    edits = {"sentences_added": "", "other_side_maybe": "Good objection.", "gone": "See me."}
    result.review = Review(remarks=[CorrectedRemark(*each) for each in edits.items()])
    given = feedback(result, RULES)
    assert [note.own_words for note in given.for_student] == ["Good objection.", "See me."]
    assert (names(given.removed), given.suggestions) == (["sentences_added"], [])


@pytest.mark.parametrize("mark", ["[12]", "[citation\r\nneeded]"])
def test_an_alert_never_reaches_the_student_and_its_text_earns_no_praise(mark):
    marked = change("", FACT + mark, "evidence", 0.9)
    result = with_roles((KEPT, "claim", 0.8), (marked, "evidence", 0.9))
    result.review = Review(remarks=[CorrectedRemark("web_marks", "Copied?")])
    given = feedback(result, RULES)
    assert (names(given.alerts), names(given.for_student)) == (["web_marks"], ["sentences_added"])
    assert given.for_student[0].quotes == []


def test_numbers_in_brackets_are_no_alert_beside_a_list_of_sources():
    source = change("", "[1] Bus Survey, 2020.", "evidence", part="references")
    assert (
        feedback(
            result_of(KEPT, change("", "Buses are late [1].", "evidence"), source), RULES
        ).alerts
        == []
    )


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ('They fell (Ortiz 2). It is "late" (Kim). See (Lee and Park, 2019, p. 4).', 3),
        ("It fell (Ortiz et al. 12-14; Kim 3) and rose (para. 4).", 2),
        ("In school (Grade 9) we met (May 2020) at (about 3) the hall (Lincoln).", 0),
    ],
)
def test_citations(text, count):
    assert len(citations(text)) == count


CONTRADICTIONS = [
    {"only_polish", name}
    for name in (
        "thesis_reversed",
        "thesis_added",
        "support_added",
        "rebuttal_added",
        "evidence_cut",
        "evidence_explained",
    )
]
SENTENCES = st.sampled_from([FACT, OBJECTION, "So riders miss the buses daily.", "It is bad.", ""])
ROWS = st.tuples(
    SENTENCES, SENTENCES, st.sampled_from(PURPOSES), st.sampled_from(ROLES), st.floats(0, 1)
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(ROWS.filter(lambda row: row[0] != row[1]), min_size=1, max_size=5), st.booleans())
def test_any_change_gets_a_remark_and_none_contradicts_another(rows, is_reversed):
    rows = [(change(old, new, purpose, sure), role, sure) for old, new, purpose, role, sure in rows]
    result = with_roles((KEPT, "claim", 0.8), *rows)
    old, new = (
        [q for r in result.revisions for q in getattr(r, side) if q.role == "thesis"]
        for side in ("old", "new")
    )
    result.thesis = Thesis(old, new, "reversed" if is_reversed and old and new else "changed")
    notes = {
        note.rule.name: {*map(id, note.quotes)} for note in feedback(result, RULES).for_student
    }
    assert notes and "nothing_changed" not in notes
    assert not any(pair <= notes.keys() for pair in CONTRADICTIONS)
    praised = notes.get("evidence_explained", set()) | notes.get("support_added", set())
    assert praised.isdisjoint(notes.get("evidence_without_reasoning", ()))


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([], ["nothing_changed"]),
        ([CLAIM, POLISH], ["thesis_without_support"]),
        ([CLAIM, EVIDENCE], ["evidence_without_reasoning"]),
        ([change("", "So it is.", "rebuttal", 0.15)], ["rebuttal_added"]),
        (
            [change("So it fails.", "", "reasoning", verdict="desirable")],
            ["only_deletions", "link_removed"],
        ),
        (
            [change("", "So there.", "reasoning", verdict="undesirable")],
            ["reasoning_added", "link_to_check"],
        ),
    ],
)
def test_rules_of_the_first_release_say_what_they_said(changes, expected):
    assert told(result_of(KEPT, *changes), RELEASED) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('some = ["erased"]', "unknown kind of change, 'erased'"),
        ('unless = ["later"]', "'later' in `unless`"),
        ("confidence = 80", "confidence"),
        ('to = "parents"', "parents"),
    ],
)
def test_mistakes_in_own_rules_are_named(tmp_path, line, message):
    rules = tmp_path / "rules.toml"
    rules.write_text(f'[[rule]]\nname = "a"\ntitle = "Mine"\nsay = "Hm."\n{line}')
    with pytest.raises(InputError, match=message):
        load_rules(rules)
