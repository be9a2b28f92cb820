"""What a slip holds. That it prints to one sheet is tested in the browser."""

from random import Random

import pytest

from redraft_core.errors import InputError
from redraft_core.records import CorrectedRemark, Failure, Notice, Review, Tick
from redraft_core.thesis import describe_thesis
from redraft_documents.reports.class_report import ClassReport, report_files
from redraft_documents.reports.feedback import Rule
from redraft_documents.reports.folder import write_report
from redraft_documents.reports.lines import count_lines, shortened
from redraft_documents.reports.portfolios import Portfolio, adjacent_portfolios
from redraft_documents.reports.slip import slip_text
from redraft_documents.reports.student import pair_slip
from tests.documents.commented import (
    FOR_HER_ALONE,
    RULES,
    comment,
    commented_result,
    texts,
    with_thesis,
)
from tests.documents.results import CLAIM, CUT, EVIDENCE, KEPT, POLISH, REASONING, result_of, same

COMMENTS = "//section[starts-with(h2, 'Comments')]//li"


def test_requests_left_untouched_come_first_and_only_what_is_certain_is_said():
    result = commented_result(review=Review(ticks=[Tick(1, False), Tick(4, True)]))
    assert texts(pair_slip(result, RULES), COMMENTS) == [
        "Spelling. You reworded: They come late alot. Your teacher marked this as still to do.",
        f"Says who? Words unchanged: {KEPT[0]}",
        f"Off topic. You cut: {CUT[0]}",
        "Add evidence.",
        "Needs a counterargument. Your teacher marked this as done.",
        "Great start! On: We need a change.",
    ]


def test_a_few_marked_words_are_shown_among_their_neighbours_and_a_mere_mark_not_at_all():
    result = result_of(
        same("On most winter mornings the two buses comes late and leaves us all cold.")
    )
    result.comments = [
        comment(result, "sp", "comes ", "unchanged"),
        comment(result, "***", "cold", "unchanged", asks=False),
    ]
    window = "…mornings the two buses comes late and leaves us all…"
    assert slip_text(result, []).endswith(f"- sp\n  Words unchanged: “comes” in “{window}”")
    assert texts(pair_slip(result, []), "//q | //u") == [window, "comes"]


def test_no_sentence_is_quoted_under_two_remarks():
    rules = [Rule(name, name, "Go on.", some=("added",), quote="added") for name in "ABC"]
    slip = pair_slip(result_of(EVIDENCE, REASONING), rules)
    assert texts(slip, "//li//q") == [EVIDENCE[1], REASONING[1]] and len(texts(slip, "//li")) == 3


@pytest.mark.parametrize(
    ("sentence", "old_role", "new_role", "shown"),
    [
        (CLAIM, "thesis", "thesis", ["Changed.", *CLAIM[:2]]),
        (POLISH, "thesis", "thesis", ["Reworded.", POLISH[1]]),
        (CLAIM, "claim", "thesis", ["New: Redraft found none in the earlier draft.", CLAIM[1]]),
        (KEPT, "claim", "thesis", ["", KEPT[1]]),
        (KEPT, "thesis", "claim", []),
    ],
)
def test_a_thesis_is_said_to_change_only_where_the_student_changed_it(
    sentence, old_role, new_role, shown
):
    result = with_thesis(result_of(sentence))
    (revision,) = result.revisions
    revision.old[0].role, revision.new[0].role = old_role, new_role
    result.thesis = describe_thesis(result.revisions, is_reversed=False)
    assert texts(pair_slip(result, []), "//h2/span | //dd") == shown


def test_a_slip_says_how_many_comments_it_has_no_room_for():
    result = commented_result()
    result.comments[:0] = [comment(result, "Lovely. " * 40, asks=False)] * 30
    slip = pair_slip(result, RULES)
    shown = texts(slip, COMMENTS)
    assert shown[0] == "Needs a counterargument." and shown[-1].endswith("Lovely.…")
    assert texts(slip, "//*[contains(@class, 'more')]") == [f"And {36 - len(shown)} more comments."]
    assert "And 24 more comments." in slip_text(result, RULES)


def test_of_three_remarks_none_crowds_out_her_own():
    rules = [Rule(name=name, title=name, say="Go on.", some=("change",)) for name in "ABCDE"]
    remarks = [CorrectedRemark("A", ""), CorrectedRemark("E", "Mine.")]
    slip = pair_slip(result_of(EVIDENCE, review=Review(remarks=remarks)), rules)
    assert sorted(texts(slip, "//li")) == ["B Go on.", "C Go on.", "Mine."]


def test_the_text_for_an_lms_has_her_whole_note_and_nothing_of_hers_alone():
    note = "Keep going.\n" * 300
    text = slip_text(commented_result(review=Review(note=note)), RULES)
    assert note.strip() in text and "Later draft: “We need more buses now.”" in text
    assert f"- You made cuts\n  Is there room?\n  Removed: “{CUT[0]}”" in text
    assert not [private for private in (*FOR_HER_ALONE, "Ana Lee") if private in text]
    unread = slip_text(Failure("dee", Notice("scanned_pdf", "ben.pdf is a scan.")), RULES)
    assert unread == "Your revision\nThese drafts were not compared. A draft could not be read."


def test_a_slip_is_of_the_last_step_and_the_class_is_sorted_by_section():
    first = result_of(KEPT, EVIDENCE, student_id="a", metadata={"section": "P4"})
    last = result_of(KEPT, same(EVIDENCE[1]), student_id="a", metadata={"section": "P4"})
    other = result_of(KEPT, id="bo", metadata={"section": "P2"})
    report = ClassReport(RULES)
    assert texts(report.slips(adjacent_portfolios([first, last, other])), "//header/*[2]") == [
        "bo",
        "a",
    ]
    slip = "".join(report.slip(Portfolio({0: first, 1: last}), 0))
    assert "Draft 2 to Draft 3" in slip and "New proof" not in slip
    assert report.slip(Portfolio({0: first, 1: last}), 1) == ()


@pytest.mark.parametrize("own", ["slips.html", "slips", "slips/001-ana.html"])
def test_her_own_file_is_not_replaced_by_a_slip(tmp_path, own):
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).write_text("mine")
    with pytest.raises(InputError, match=f"{own} is not part of a Redraft report"):
        write_report(report_files([result_of(KEPT)], RULES), tmp_path)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_shortening_keeps_a_beginning_that_fits_and_leaves_what_fits_alone():
    random = Random(0)
    pieces = ["a", "the", "Wednesday", "W" * 70, "字" * 9, "\n", "\n\n", "."]
    for _ in range(300):
        text = " ".join(random.choices(pieces, k=random.randrange(40)))
        lines, width = random.randint(1, 6), random.uniform(10, 46)
        short = shortened(text, lines, width)
        assert count_lines(short, width) <= lines and text.startswith(short.removesuffix("…"))
        assert (short == text) == (count_lines(text, width) <= lines)
        # With a line break, a text is wrapped word by word however short it is.
        assert not text or count_lines(text, width) == count_lines(f"{text}\n", width) - 1
