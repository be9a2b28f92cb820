"""Which drafts and comments come out of an LMS."""

import csv
from pathlib import Path

import pytest

from redraft_documents.origin import Origin
from tests.lms.moodle import CMID, FORUM
from tests.lms.school import (
    ASSISTANT,
    DAY,
    FIRST,
    PEER,
    SECOND,
    THIRD,
    Attempt,
    Said,
    Upload,
    text_file,
    word_file,
)

LONG = (
    "Our town should keep its buses running until midnight. Students who work late shifts at the "
    "mall have no safe way home. The council could pay for the extra hours from parking fees."
)
REFLECTION = (
    "Writing this taught me patience with outlines, and peer workshops helped untangle several "
    "messy paragraphs before deadline week arrived."
)


def drafts(run):
    return {name: (pair.old, pair.new) for name, pair in run.pairs.items() if hasattr(pair, "old")}


def errors(run):
    return {name: each["error"]["code"] for name, each in run.records.items() if "error" in each}


def said(pair):
    return [comment.text for comment in pair.comments]


def warnings(pair):
    return " ".join(warning.message for warning in Origin.of(pair).file_warnings)


def test_typed_and_uploaded_attempts_are_drafts_in_the_order_of_the_class_list(lms, fetch):
    files = Attempt(files=[word_file(SECOND)]), Attempt(files=[text_file(THIRD)])
    lms.enrol("Ana Zamora", FIRST, *files, sections=("Period 2", "Lab & talk"))
    lms.enrol("Zoë Abbott", FIRST, SECOND, sections=("Period 5",))
    run = fetch(lms)
    assert list(drafts(run).items()) == [
        ("101-1-2", (FIRST, SECOND)),
        ("100-1-2", (FIRST, SECOND)),
        ("100-2-3", (SECOND, THIRD)),
    ]
    last = run.pairs["100-2-3"]
    assert last.student_id == "100" and last.metadata["lms"]["attempt"] == 3
    assert Origin.of(last) == Origin(
        "Ana Zamora", "100", "Lab & talk, Period 2", [2, 3], ["essay.docx"], ["essay.txt"]
    )
    assert "English 101: Essay & argument (2 students)" in run.stderr
    assert not lms.writes


def test_students_without_two_attempts_fail_and_those_not_in_the_class_are_left_out(lms, fetch):
    lms.enrol("Once Only", FIRST)
    lms.enrol("Never Did")
    lms.enrol("Has Left", FIRST, SECOND, state="dropped")
    lms.enrol("Test Student", FIRST, SECOND, state="test")
    lms.enrol("Jo Kim", FIRST, SECOND)
    lms.enrol("Jo Kim", FIRST, THIRD)
    run = fetch(lms, status=1)
    assert errors(run) == {"100-1-2": "missing_draft", "101-1-2": "missing_draft"}
    assert "Once Only, draft 1 to draft 2: Draft 2: No later attempt was handed in" in run.stderr
    names = [Origin.of(pair).student for pair in run.pairs.values()]
    assert names == ["Never Did", "Jo Kim #1", "Jo Kim #2", "Once Only"]


def test_the_same_essay_again_is_a_draft_only_after_a_comment_or_with_no_other(lms, fetch):
    lms.enrol("Double Click", FIRST, FIRST, SECOND, Attempt(files=[word_file(SECOND)]))
    lms.enrol("No Change", FIRST, FIRST, FIRST)
    lms.enrol("Ignored Her", FIRST, Attempt(SECOND, comments=[Said("Answer the critics.")]), SECOND)
    run = fetch(lms)
    assert drafts(run) == {
        "100-1-2": (FIRST, SECOND),
        "101-1-2": (FIRST, FIRST),
        "102-1-2": (FIRST, SECOND),
        "102-2-3": (SECOND, SECOND),
    }
    merged = run.pairs["100-1-2"]
    assert merged.metadata["lms"]["attempt"] == 4
    assert Origin.of(merged).set_aside == [f"attempt {n} (handed in twice)" for n in (1, 3)]


def test_a_bad_file_fails_one_student_unless_she_handed_in_again(lms, fetch):
    def broken():
        return Attempt(files=[Upload("essay.docx", b"PK\x03\x04 cut short")])

    lms.enrol("Bad Last", FIRST, broken())
    lms.enrol("Bad First", broken(), SECOND)
    lms.enrol("Put Right", FIRST, broken(), SECOND)
    run = fetch(lms, status=1)
    assert errors(run) == {"100-1-2": "damaged_file", "101-1-2": "damaged_file"}
    assert drafts(run) == {"102-1-2": (FIRST, SECOND)}
    assert "Passed over attempt 2. essay.docx is damaged" in warnings(run.pairs["102-1-2"])


def test_the_essay_is_picked_from_several_files_or_the_teacher_is_asked(lms, fetch):
    revised = LONG.replace("no safe way", "no safe or cheap way")
    photo, reflection = Upload("bus.jpg", b"JFIF"), text_file(REFLECTION, "reflection.txt")
    lms.enrol("With Photo", FIRST, Attempt(files=[photo, word_file(SECOND), text_file(SECOND)]))
    lms.enrol("With Reflection", LONG, Attempt(files=[reflection, text_file(revised)]))
    lms.enrol(
        "Two Essays", FIRST, Attempt(files=[text_file(THIRD, "Old [1].txt"), word_file(SECOND)])
    )
    run = fetch(lms, status=1)
    assert drafts(run) == {"100-1-2": (FIRST, SECOND), "101-1-2": (LONG, revised)}
    assert Origin.of(run.pairs["101-1-2"]).set_aside == ["reflection.txt (unlike the other draft)"]
    assert errors(run) == {"102-1-2": "ambiguous_file"} and "--ignore" in run.stderr
    assert not [each for each in lms.downloads if str(photo.id) in each.path]
    for pattern in ("old*", "Old [1].txt"):
        assert drafts(fetch(lms, f"--ignore '{pattern}'"))["102-1-2"] == (FIRST, SECOND)


def test_a_classmates_name_on_a_file_stays_out_of_the_record(lms, fetch):
    lms.enrol("Ana Lee", FIRST, Attempt(files=[Upload("BenRoy and me.pdf", b"no PDF")]))
    lms.enrol("Ben Roy", FIRST, Attempt(files=[text_file(SECOND, "Ben Roy.txt")]))
    run = fetch(lms, status=1)
    assert "Roy" not in str(run.records["100-1-2"])
    assert Origin.of(run.pairs["101-1-2"]).new_files == ["Ben Roy.txt"]


def test_each_step_has_the_teachers_feedback_on_its_earlier_attempt_and_nobody_elses(lms, fetch):
    first = Attempt(
        FIRST,
        comments=[
            Said("Say who would gain."),
            Said("Sorry it is late!", author=100),
            Said("I loved it, no notes.", author=PEER),
            Said("[Redraft slip, attempt 1]\nYour revision"),
            Said("Thinking again, cut the ending.", after=DAY + 60),
        ],
        feedback="A good start.\nNow answer the other side.",
        feedback_files=[word_file(FIRST, "marked.docx", ("Students need them.", "Prove this."))],
    )
    second = Attempt(SECOND, rubric={"Evidence": "Name the survey’s source & date."})
    lms.enrol("Ana Lee", first, second, Attempt(THIRD, feedback="Final: well done."))
    run = fetch(lms)
    one, two = run.pairs.values()
    assert said(one) == [
        "Prove this.",
        "A good start.",
        "Now answer the other side.",
        "Say who would gain.",
    ]
    assert one.old[one.comments[0].start : one.comments[0].end] == "Students need them."
    assert warnings(one) == "Left out 1 comment written after the later draft came in."
    assert said(two) == ["Evidence: Name the survey’s source & date."]


def test_a_feedback_file_that_cannot_be_read_costs_only_its_comments(lms, fetch):
    lms.enrol("Ana Lee", Attempt(FIRST, feedback_files=[Upload("notes.pdf", b"?")]), SECOND)
    pair = fetch(lms).pairs["100-1-2"]
    assert not pair.comments and "A feedback file is left out: notes.pdf" in warnings(pair)


def test_with_several_assignments_each_is_a_draft(lms, fetch):
    read = Attempt(FIRST, comments=[Said("Add evidence.")])
    ana = lms.enrol("Ana Lee", "A false start.", read, SECOND)
    ben, cy = lms.enrol("Ben Roy", FIRST), lms.enrol("Cy Young")
    lms.hand_in(2, ana, SECOND)
    for student in (ana, ben, cy):
        lms.hand_in(3, student, "The wrong file.", THIRD)
    run = fetch(lms, tasks=(1, 2, 3), status=1)
    assert drafts(run) == {
        "100-1-2": (FIRST, SECOND),
        "100-2-3": (SECOND, THIRD),
        "101-1-3": (FIRST, THIRD),
    }
    assert said(run.pairs["100-1-2"]) == ["Add evidence."]
    assert "Drafts 1 and 3 are compared" in warnings(run.pairs["101-1-3"])
    assert errors(run) == {"102-1-3": "missing_draft"}
    assert run.pairs["101-1-3"].metadata["lms"]["assignment"] == lms.address(3)


def test_it_gives_every_output_of_batch(lms, fetch, redraft):
    lms.enrol("Ana Lee", FIRST, SECOND)
    redraft(f"lms fetch {lms.address()} -o class.csv", 0)
    with Path("class.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["student"], row["student_id"]) == ("Ana Lee", "100")
    run = redraft(f"lms fetch {lms.address()} --format html -o report --results kept.jsonl", 0)
    assert "English 101: Essay &amp; argument" in Path("report/index.html").read_text()
    assert f'redraft lms post "{lms.address()}" "kept.jsonl"' in run.stderr
    assert redraft(f"lms fetch {lms.address()}", 0).stdout == Path("kept.jsonl").read_text()
    redraft(f"lms fetch {lms.address()} --format html -o report --results report/kept.jsonl", 2)


def test_one_students_garbled_record_fails_her_alone(lms, fetch):
    lms.enrol_revisers(2)
    lms.tasks[1].work[100][0].comments.append(Said("Who?", author="nobody"))
    assert errors(fetch(lms, status=1)) == {"100-1-2": "lms_reply"}


def test_an_anonymous_assignment_is_not_unmasked(lms, fetch):
    lms.enrol("Ana Lee", FIRST, SECOND)
    lms.tasks[1].settings = {"anonymize_students": True, "blindmarking": 1}
    run = fetch(lms, status=2)
    assert "whose each essay is" in run.stderr and "Ana" not in run.output
    lms.tasks[1].settings = {"anonymous_grading": True, "blindmarking": 1, "revealidentities": 1}
    assert len(fetch(lms).pairs) == 1


def test_a_wrong_assignment_or_an_empty_class_is_named(lms, fetch):
    assert "no current student in English 101" in fetch(lms, status=2).stderr
    stderr = fetch(lms, tasks=(4,), status=2).stderr
    assert "has no courses/12/assignments/4" in stderr or "id=304 cannot be opened" in stderr


@pytest.mark.parametrize(
    ("kind", "called"), [("online_url", "a link"), ("media_recording", "a recording")]
)
def test_canvas_links_and_recordings_are_no_essays(canvas, fetch, kind, called):
    screenshot = Upload("websnappr.png", b"PNG")
    canvas.enrol("Ana Lee", FIRST, Attempt("https://example.edu/essay", [screenshot], kind=kind))
    assert f"Draft 2: The student handed in {called}." in fetch(canvas, status=1).stderr
    assert not canvas.downloads


def test_canvas_comments_that_name_no_attempt_are_placed_by_their_time(canvas, fetch):
    canvas.has_comment_attempts = False
    early, helper = Said("Start with your view.", after=-DAY), Said("Cite it.", ASSISTANT)
    canvas.enrol("Ana Lee", Attempt(FIRST, comments=[early]), Attempt(SECOND, [], [helper]), THIRD)
    one, two = fetch(canvas).pairs.values()
    assert (said(one), said(two)) == ([early.text], [helper.text])
    assert two.comments[0].author == "Mr. Oyelaran"


def test_a_canvas_rubric_that_was_filled_in_again_is_not_taken_for_the_earlier_one(canvas, fetch):
    rubrics = {"Thesis": "Take a side."}, {"Thesis": "Clear now."}
    canvas.enrol("Ana Lee", Attempt(FIRST, rubric=rubrics[0]), Attempt(SECOND, rubric=rubrics[1]))
    assert not fetch(canvas).pairs["100-1-2"].comments


def test_canvas_comments_that_are_not_yet_posted_carry_a_warning(canvas, fetch):
    canvas.enrol("Ana Lee", Attempt(FIRST, feedback="Add evidence."), SECOND)
    canvas.enrol("Ben Roy", FIRST, SECOND)
    canvas.tasks[1].settings = {"post_manually": True}
    commented, uncommented = fetch(canvas).pairs.values()
    assert "may not have seen them" in warnings(commented) and not warnings(uncommented)


def test_moodle_attempts_count_once_they_are_submitted(moodle, fetch):
    moodle.enrol("Reopened Again", FIRST, SECOND, Attempt(kind="reopened"))
    moodle.enrol("Still Writing", FIRST, Attempt(SECOND, kind="draft"))
    moodle.enrol("Late Start", Attempt(kind="new"), FIRST, Attempt("See file", [word_file(SECOND)]))
    run = fetch(moodle, status=1)
    assert drafts(run) == {"100-1-2": (FIRST, SECOND), "102-1-2": (FIRST, SECOND)}
    assert "saved a draft without submitting it" in run.records["101-1-2"]["error"]["message"]


def test_what_she_typed_into_moodles_inline_copy_are_comments_in_place(moodle, fetch):
    inline = LONG.replace("way home.", "way home. How many of the students?")
    inline = inline.replace("pay for", "fund") + "\nStrong start overall."
    moodle.enrol("Ana Lee", Attempt(LONG, feedback=inline), SECOND)
    question, correction, closing = fetch(moodle).pairs["100-1-2"].comments
    assert question.text == "How many of the students?"
    assert LONG[: question.end].endswith("way home.")
    assert (correction.text, LONG[correction.start : correction.end]) == ("fund", "pay for")
    assert (closing.text, closing.start) == ("Strong start overall.", None)


def test_moodle_comments_are_read_past_the_first_page(moodle, fetch):
    comments = [Said("Add a source.")] + [Said(f"Question {n}", author=100) for n in range(31)]
    moodle.enrol("Ana Lee", Attempt(FIRST, comments=comments), SECOND)
    assert said(fetch(moodle).pairs["100-1-2"]) == ["Add a source."]


def test_a_moodle_teacher_of_one_separate_group_gets_that_group(moodle, fetch):
    moodle.enrol("Ana Lee", FIRST, SECOND, sections=("A",))
    moodle.enrol("Ben Roy", FIRST, SECOND, sections=("B",))
    moodle.own_group = "B"
    (pair,) = fetch(moodle).pairs.values()
    assert (pair.student_id, Origin.of(pair).section) == ("101", "B")


def test_a_student_whom_moodle_will_not_show_fails_alone(moodle, fetch):
    moodle.enrol_revisers(2)
    moodle.upset("userid=100", moodle.refused)
    assert errors(fetch(moodle, status=1)) == {"100-1-2": "lms_refused"}


def test_moodle_says_what_its_administrator_must_enable(moodle, fetch, redraft):
    moodle.enrol("Ana Lee", Attempt(FIRST, feedback="More."), Attempt(files=[word_file(SECOND)]))
    forum = moodle.address(FORUM - CMID)
    assert "a forum, not an assignment" in redraft(f"lms fetch {forum}", 2).stderr
    moodle.functions.remove("core_comment_get_comments")
    run = fetch(moodle)
    assert "submission comments are left out" in run.stderr
    assert said(run.pairs["100-1-2"]) == ["More."]
    moodle.allows_downloads = False
    assert "Can download files" in fetch(moodle, status=2).stderr
    moodle.functions.remove("mod_assign_list_participants")
    assert "lacks mod_assign_list_participants" in fetch(moodle, status=2).stderr
    moodle.has_web_services = False
    assert "has its web services off" in fetch(moodle, status=2).stderr
