"""A teacher's comments reach the earlier draft's words, once each, from wherever she made them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_core.limits import MAX_COMMENTS, check_pair
from redraft_core.records import Comment, Pair
from redraft_documents.comments.carrying import carried
from redraft_documents.comments.steps import Draft, compared, steps
from redraft_documents.readers import read_document
from redraft_documents.readers.document import Document
from redraft_evaluation.benchmarks.documents_samples import docx_of_markup, pdf_of
from tests.documents.marked_up import bare, shown, word
from tests.documents.test_readers import run

A = "Our town needs a night bus."
B = "Many nurses finish work after the last one has left."
C = "A taxi home costs them an hour of pay."
D = "The council should try it for one winter."
OLD = f"{A} {B}\n\n{C} {D}"


def codes(step):
    return [warning.code for warning in step.warnings]


@pytest.mark.parametrize(
    ("later", "passage"),
    [
        (f"{A} I asked around. [{B}|x]\n\n{C} {D}", B),
        (f"{A} [Forty nurses finish their shift after the last bus has left.|x]\n\n{C} {D}", B),
        (f"{A} [Forty|x] nurses finish work after the last one has left.\n\n{C} {D}", "Many"),
        (f"{A} [Shifts at Mercy end at two, by its own rota.|x]\n\n{C} {D}", B),
        (f"{A} [{B} Mercy has forty of them.|x]\n\n{C} {D}", B),
        (f"[A taxi home costs them two hours of pay.|x] {A} {B}\n\n{D}", C),
        (f"{A} {B}\n\n[{C} Nobody can afford that. {D}|x]", f"{C} {D}"),
        (f"{A} {B}\n\n[|x] {D}", C),
        (f"{A} {B}\n\n{C} [Snow makes it worse.|x] {D}", None),
        ("Cats sleep. [They purr when fed.|x] Mine is grey.", None),
    ],
)
def test_a_comment_left_in_the_later_draft_goes_back_to_its_passage(later, passage):
    step = compared(Document(OLD), word(later))
    assert shown(step) == [(passage, "x")]
    assert (step.old, step.new.split()) == (OLD, bare(later).split())


def test_a_point_stays_after_its_word():
    (comment,) = compared(Document(OLD), word(f"I agree. {A} {B}[|x]\n\n{D}")).comments
    assert comment.start == comment.end == len(f"{A} {B}")


def test_a_sentence_that_stands_twice_keeps_its_own_comment():
    step = compared(Document(f"{A} {B} {C} {A}"), word(f"{A} {C} It is dear. [{A}|x]"))
    assert step.comments[0].start == step.old.rindex(A)


def test_a_comment_in_several_files_counts_once_and_a_repeated_one_each_time():
    old = word(f"[{A}|Vague] {B}\n\n{C} [{D}|Vague]")
    copy = word(f"{A} [{B}|Who?]\n\n{C} [{D}|Vague]")
    new = word(f"{A} [Forty nurses finish work late.|Who?]\n\n{C} [{D}|Vague]")
    assert shown(compared(old, new, [copy])) == [(A, "Vague"), (B, "Who?"), (D, "Vague")]


@pytest.mark.parametrize(
    ("later", "student", "kept"),
    [
        (f"[{A}|Why?|Ana: Because of the nurses] {B}", "", ["Why?"]),
        (f"[{A}|Why?|Ana: Done] [{B}|Ana: Check this later]", "", ["Why?"]),
        (f"[{A}|Why?|Ana: Is this enough?|Say more.] {B}", "", ["Why?", "Say more."]),
        (f"[{A}|Ana Lund: Is this a thesis?|Not yet.] {B}", "Lund, Ana", ["Not yet."]),
        (f"[{A}|Ana Lund: Is this a thesis?|Not yet.] {B}", "lundana", ["Not yet."]),
        (f"Ana Lund\n\n[{A}|Ana Lund: Is this a thesis?|Not yet.] {B}", "", ["Not yet."]),
        (f"[{A}|Author: Why?|Author: Fixed, thanks] {B}", "", ["Why?"]),
        (f"Jo Bell, English 10\n\n[{A}|Jo Bell: Why?] {B}", "Ana for Jo Bell", ["Why?"]),
        (f"[{A}|Why?] [{B}|Ana: I added this part]", "", ["Why?"]),
        (f"[{A}|Why?] [{B}|Tutor Kim: Who?]", "", ["Why?", "Who?"]),
        (f"[{A}|Why?|Mr. Kim: And when?] {B}", "", ["Why?", "And when?"]),
        (f"[{A}|Well done] [{B}|I fixed a comma here]", "", ["Well done", "I fixed a comma here"]),
        (f"[{A}|OK, but who pays?] {B}", "", ["OK, but who pays?"]),
    ],
)
def test_the_students_own_words_are_not_the_teachers(later, student, kept):
    old = Document(bare(later))
    assert [each.text for each in compared(old, word(later), student=student).comments] == kept


def test_replies_in_a_text_export_which_names_nobody():
    export = f"{A}[a][b][c] {B}[d]\n[a]Why?\n[b]ok I changed it\n[c]_Marked as resolved_\n[d]Who?"
    export += "\n1 total reaction\nAna Lund reacted with 👍 at 2025-10-01 09:00 AM"
    step = compared(Document(OLD), read_document("new.txt", export.encode()))
    assert [(each.end, each.text) for each in step.comments] == [
        (len(A), "Why?"),
        (len(f"{A} {B}"), "Who?"),
    ]


def test_with_three_drafts_a_comment_belongs_to_one_step():
    drafts = [
        word(f"[{A}|One] {B} {C} {D}"),
        word(f"[{A}|One] [{B}|Two] [{C}|Answered|Ana: Done] {D}"),
        word(f"[{A}|One] [{B}|Two] [{C}|Answered|Ana: Done] [{D}|Three]"),
    ]
    first, second = steps([Draft(each) for each in drafts])
    assert shown(first) == [(A, "One"), (C, "Answered")]
    assert shown(second) == [(B, "Two"), (D, "Three")]


def test_a_comment_made_again_on_the_next_draft_counts_again_unless_it_was_left_there():
    marked = word(f"[{A}|Why?] {B}")
    clean = word(f"{A} {B}")
    again = steps([Draft(clean, [marked]), Draft(clean, [marked]), Draft(clean)])
    left = steps([Draft(clean, [marked]), Draft(marked, [marked]), Draft(clean)])
    assert [len(step.comments) for step in again + left] == [1, 1, 1, 0]


def test_what_she_typed_into_a_copy_is_her_comments_and_none_of_the_drafts():
    old = f"{A} He said “it [the bus] is late.” {B}\n\n{C} {D}"
    typed = old.replace(B, f"{B} [How many?]") + "\n\nA good start.\n\nWho would object?"
    step = compared(Document(old), Document(old), [read_document("a.pdf", pdf_of(typed))])
    assert [(each.end, each.text) for each in step.comments] == [
        (old.index("\n"), "How many?"),
        (None, "A good start."),
        (None, "Who would object?"),
    ]
    assert step.old == step.new == old


def test_a_paragraph_of_the_later_draft_is_never_taken_for_her_note():
    added = f"{OLD}\n\nSome say it costs too much."
    step = compared(
        Document(OLD), Document(f"{added} They are wrong. {A[:9]} can pay."), [word(added)]
    )
    assert step.comments == []


def test_a_letter_gives_general_comments_and_other_files_a_warning():
    def with_file(file):
        return compared(Document(OLD), Document(f"{OLD} It would cost little to run."), [file])

    letter = with_file(Document("- Clarify your thesis.\n- Add a counterargument."))
    assert shown(letter) == [(None, "Clarify your thesis."), (None, "Add a counterargument.")]
    assert codes(letter) == ["comments_from_letter"]
    assert codes(with_file(word(OLD))) == ["no_comments"]
    other = with_file(word("[Cats purr.|Why?] Mine is grey."))
    assert (shown(other), codes(other)) == ([(None, "Why?")], ["comments_on_other_text"])
    late = with_file(word(f"[{A}|Why?] {B}\n\n{C} {D} It would cost little to run."))
    assert (shown(late), codes(late)) == ([(A, "Why?")], ["comments_on_last_draft"])


@pytest.mark.parametrize(
    ("texts", "kept"), [(["Why?"] * 900, MAX_COMMENTS), (["x" * 200_000, "y"], 1)]
)
def test_too_many_comments_cost_a_warning_and_not_the_comparison(texts, kept):
    step = compared(Document(OLD, tuple(Comment(text, 0, 3) for text in texts)), Document(OLD))
    check_pair(Pair("", step.old, step.new, comments=step.comments))
    assert (len(step.comments), codes(step)) == (kept, ["comments_left_out"])


TEXT = st.lists(st.sampled_from(["a ", "Bus ", "is ", "late", ". ", "\n\n", "é ", "“"])).map(
    "".join
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXT, TEXT, st.data())
def test_a_carried_anchor_is_whole_and_inside_the_text(source, target, data):
    start, end = sorted(data.draw(st.integers(0, len(source))) for _ in "se")
    (moved,) = carried([Comment("x", start, end)], source, target)
    assert moved.start is moved.end is None or 0 <= moved.start <= moved.end <= len(target)


@pytest.mark.parametrize(("editor", "warned"), [("Bell", ["teachers_edits"]), ("Ana", [])])
def test_her_own_tracked_changes_in_the_earlier_draft_are_pointed_out(editor, warned):
    body = f'<w:p>{run(A)}<w:ins w:author="{editor}">{run(" Say why.")}</w:ins></w:p>'
    note = f'<w:comment w:id="1" w:author="Bell"><w:p>{run("Hm")}</w:p></w:comment>'
    old = read_document("a.docx", docx_of_markup(body, note))
    assert codes(compared(old, Document(A))) == warned


def test_long_runs_in_a_copy_are_read():
    text = f"{OLD} [{'unclosed ' * 12_000}" + "\n" * 100_000 + "end"
    copy = Document(f"So. {text}", (Comment("Why?", 4, 4 + len(A)),))
    assert shown(compared(Document(text), Document(OLD), [copy])) == [(A, "Why?")]
