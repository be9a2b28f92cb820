"""Slips go to the right student, once, after a preview."""

import json
import threading
from pathlib import Path

import pytest

from tests.lms.school import ASSISTANT, FIRST, SECOND, THIRD, Attempt, Said
from tests.lms.stand_in import HANG_UP, Reply


@pytest.fixture
def post(redraft):
    def run(lms, options="--yes", status=0, task=1, typed=None):
        return redraft(f"lms post {lms.address(task)} results.jsonl {options}", status, typed)

    return run


def counts(lms):
    return {user: len(slips) for user, slips in lms.slips().items()}


def rewrite(change):
    records = [json.loads(line) for line in Path("results.jsonl").read_text().splitlines()]
    change(records)
    Path("results.jsonl").write_text("\n".join(map(json.dumps, records)))


def test_it_previews_and_posts_only_when_told(lms, fetch, post, monkeypatch):
    lms.enrol("Ana Lee", FIRST, SECOND, THIRD)
    lms.enrol("Once Only", FIRST)
    fetch(lms, status=1)
    run = post(lms, "")
    assert run.stdout.startswith("=== To Ana Lee (user 100) ===\n[Redraft slip, attempt 3]\n")
    assert "No slip: Once Only" in run.stderr and "add --yes" in run.stderr
    monkeypatch.setattr("redraft.cli.lms._is_at_terminal", lambda: True)
    assert "Nothing was posted" in post(lms, "", typed="\n").stderr
    assert not lms.writes
    assert "1 of 1 slip posted" in post(lms, "", typed="y\n").stderr
    ((attempt, text),) = lms.slips()[100]
    assert attempt == 3 and text == run.stdout.split("\n", 1)[1].strip()
    assert "Draft 2 to Draft 3" in text and len(lms.writes) == 1


def test_a_slip_is_posted_once_by_whoever_and_a_new_attempt_gets_its_own(lms, fetch, post):
    mark = "[Redraft slip, attempt 2]"
    lms.enrol("Ana Lee", FIRST, SECOND)
    lms.enrol("Has One", FIRST, Attempt(SECOND, comments=[Said(f"{mark}\nHello", ASSISTANT)]))
    lms.enrol("Typed It", FIRST, Attempt(SECOND, comments=[Said(mark, author=102)]))
    before = fetch(lms).records
    post(lms)
    assert fetch(lms).records == before
    assert "0 slips to post, 0 with your corrections. 3 posted before" in post(lms).stderr
    assert len(lms.writes) == 2
    lms.hand_in(1, 100, THIRD)
    assert not fetch(lms).pairs["100-2-3"].comments
    post(lms)
    assert [attempt for attempt, _ in lms.slips()[100]] == [2, 3] and len(lms.writes) == 3


@pytest.mark.parametrize("answer", [HANG_UP, Reply(504), Reply(200, b"<html>Oops</html>")])
def test_a_post_that_arrived_without_an_answer_is_not_sent_again(lms, fetch, post, answer):
    lms.enrol_revisers(2)
    fetch(lms)
    lms.upset(lms.is_write, answer, takes_effect=True)
    assert "2 of 2 slips posted" in post(lms).stderr
    assert counts(lms) == {100: 1, 101: 1}


def test_a_post_that_timed_out_and_lands_late_is_not_sent_again(lms, fetch, post, monkeypatch):
    lms.enrol_revisers(2)
    fetch(lms)
    run_ended, landed = threading.Event(), threading.Event()

    def stall(request):
        run_ended.wait(60)
        reply = lms.answer(request)
        landed.set()
        return reply

    def shorten_timeout(*_):
        patch.setattr("redraft_lms.connection.TIMEOUT_SECONDS", 0.2)

    lms.upset(lms.is_write, stall)
    with monkeypatch.context() as patch:
        patch.setattr("redraft.cli.lms._preview", shorten_timeout)
        run = post(lms, status=2)
    assert "did not answer in time" in run.stderr and "does not show yet" in run.stderr
    run_ended.set()
    assert landed.wait(60)
    post(lms)
    assert counts(lms) == {100: 1, 101: 1} and len(lms.writes) == 2


def test_a_run_that_was_cut_short_goes_on_where_it_stopped(lms, fetch, post):
    lms.enrol_revisers(4)
    fetch(lms)
    lms.upset(lms.is_write, lms.throttled, times=3)
    lms.upset(lms.is_write, Reply(503), skip=2)
    assert "2 of 4 slips posted" in post(lms, status=2).stderr
    assert "2 of 2 slips posted" in post(lms).stderr
    assert counts(lms) == dict.fromkeys(range(100, 104), 1)


@pytest.mark.parametrize(("theirs", "left"), [(101, {100: 1, 101: 1}), (100, {100: 2})])
def test_it_stops_when_another_computer_is_posting_too(lms, fetch, post, theirs, left):
    lms.enrol_revisers(3)
    fetch(lms)
    comments = lms.tasks[1].work[theirs][1].comments
    lms.upset(lms.is_write, lambda _: comments.append(Said("[Redraft slip, attempt 2]")))
    assert "Someone else is posting" in post(lms, status=2).stderr
    assert counts(lms) == left


def test_a_refused_slip_costs_the_others_nothing(lms, fetch, post):
    lms.enrol_revisers(2)
    fetch(lms)
    lms.upset(lms.is_write, lms.refused)
    assert "Not posted: Student 000" in post(lms, status=1).stderr
    assert counts(lms) == {101: 1}


def test_no_slip_is_posted_on_work_that_has_changed_or_for_a_student_who_left(lms, fetch, post):
    again, edited, left, usual = lms.enrol_revisers(4)
    lms.enrol("Bad Last", FIRST, SECOND, "...")
    fetch(lms, status=1)
    lms.hand_in(1, again, THIRD)
    lms.tasks[1].work[edited][1].edited = 60
    lms.pupils[left].state = "dropped"
    run = post(lms, status=1)
    assert run.stderr.count("has changed since it was fetched") == 2
    assert counts(lms) == {usual: 1}


def test_results_are_posted_only_to_the_assignment_and_students_they_came_from(lms, fetch, post):
    lms.enrol_revisers(2)
    lms.hand_in(2, 100, FIRST, SECOND)
    fetch(lms)
    lms.requests.clear()
    assert f"These results are of {lms.address()}" in post(lms, status=2, task=2).stderr
    rewrite(lambda records: records[0].update(student_id="101"))
    assert "names two students" in post(lms, status=2).stderr
    elsewhere = {"assignment": lms.address().replace(lms.url, lms.store.url)}
    rewrite(lambda records: [each["metadata"]["lms"].update(elsewhere) for each in records])
    assert f"These results are of {lms.store.url}" in post(lms, status=2).stderr
    rewrite(lambda records: [each.pop("metadata") for each in records])
    assert "name no assignment" in post(lms, status=2).stderr
    assert not lms.requests and not lms.store.requests


def test_the_slip_of_two_assignments_goes_on_the_later_one(lms, fetch, post):
    lms.hand_in(2, lms.enrol("Ana Lee", FIRST), SECOND)
    fetch(lms, tasks=(1, 2))
    post(lms, task=2)
    assert not lms.slips(1) and [attempt for attempt, _ in lms.slips(2)[100]] == [1]


def test_she_can_try_it_on_a_few_students_first(lms, fetch, post):
    lms.enrol_revisers(3)
    fetch(lms)
    assert "not one student's name" in post(lms, "--yes --student Student", 2).stderr
    post(lms, "--yes --student 'student 000' --student 102")
    assert counts(lms) == {100: 1, 102: 1}


def test_words_in_a_slip_stay_text(lms, fetch, post):
    lms.enrol_revisers(1)
    fetch(lms)
    rewrite(lambda records: records[0].update(review={"note": "Use <b>few</b> & 1 < 2\x1b[2J"}))
    assert "\x1b" not in post(lms).stdout
    expected = {
        "Canvas": "Use < b>few< /b> & 1 < 2",
        "Moodle": "Use &lt;b&gt;few&lt;/b&gt; &amp; 1 &lt; 2",
    }
    assert expected[lms.name] in lms.slips()[100][0][1]


def test_a_canvas_comment_never_shows_a_hidden_grade(canvas, fetch, post):
    hidden, hidden_later, usual = canvas.enrol_revisers(3)
    task = canvas.tasks[1]
    task.hidden_grades.add(hidden)
    fetch(canvas)
    canvas.upset("submissions/101", lambda _: task.hidden_grades.add(hidden_later))
    assert post(canvas, status=1).stderr.count("the grade is hidden") == 2
    assert counts(canvas) == {usual: 1} and task.hidden_grades == {hidden, hidden_later}
    task.settings = {"post_manually": True, "moderated_grading": True}
    assert "takes a grader's place" in post(canvas, status=1).stderr
    task.settings = {"post_manually": True, "group_category_id": 4}
    stderr = post(canvas).stderr
    assert "until you post that student's grade" in stderr and "one member alone" in stderr
    assert len(counts(canvas)) == 3 and task.hidden_grades == {hidden, hidden_later}


def test_moodle_posts_nothing_where_a_group_would_read_it_or_comments_are_off(moodle, fetch, post):
    moodle.enrol_revisers(1)
    moodle.tasks[1].settings = {"teamsubmission": 1}
    assert fetch(moodle).pairs["100-1-2"].new == SECOND
    assert "the whole group" in post(moodle, status=2).stderr
    moodle.tasks[1].settings = {}
    moodle.functions.remove("core_comment_add_comments")
    assert "lacks core_comment_add_comments" in post(moodle, status=2).stderr
    moodle.has_comments = False
    fetch(moodle)
    assert "Enable comments" in post(moodle, status=2).stderr
    assert not moodle.writes


@pytest.mark.parametrize(
    "options",
    ["", "results.jsonl --batch b1", "--server {url} --review a.xlsx", "x --server {url}"],
)
def test_the_slips_have_one_source(canvas, redraft, options):
    run = redraft(f"lms post {canvas.address()} {options.format(url=canvas.store.url)}", 2)
    assert "Usage:" in run.stderr
