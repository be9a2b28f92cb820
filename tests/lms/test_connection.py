"""The token, throttling, faults, limits and resuming."""

import gzip
import logging
import os
import stat
import subprocess
import sys
from itertools import repeat

import pytest

from redraft_core.errors import InputError
from redraft_documents.limits import MAX_FILE_BYTES
from redraft_lms.addresses import Address
from redraft_lms.connection import THROTTLE_PATIENCE_SECONDS, TRIES, Connection
from tests.lms.school import FIRST, SECOND, Attempt, Said, Upload, text_file
from tests.lms.stand_in import HANG_UP, TOKEN, Reply, redirect


def uploaders(lms, count):
    """Each student's second draft, which is a file."""
    files = [text_file(SECOND) for _ in range(count)]
    for number, file in enumerate(files):
        lms.enrol(f"Student {number:03}", FIRST, Attempt(files=[file]))
    return files


def download_of(lms, upload):
    return lambda request: lms.is_download(request) and f"/{upload.id}/" in request.path


def failed(run):
    return {name: each["error"]["message"] for name, each in run.records.items() if "error" in each}


def test_the_token_is_in_no_log_address_or_file_and_reaches_no_other_host(
    lms, fetch, redraft, caplog, tmp_path
):
    lms.keeps_files_elsewhere = True
    lms.enrol(
        "Ana Lee", Attempt(FIRST, [], [Said("Prove it.")]), Attempt(files=[text_file(SECOND)])
    )
    with caplog.at_level(logging.DEBUG):
        assert fetch(lms).pairs["100-1-2"].new == SECOND
        redraft(f"lms post {lms.address()} results.jsonl --yes", 0)
    assert "HTTP/1.1" in caplog.text
    assert not [each for each in (TOKEN[-4:] + "'", TOKEN, "Buses", "Prove") if each in caplog.text]
    assert not [request for request in lms.requests if TOKEN in request.url]
    assert len(lms.store.requests) == 1 and TOKEN not in repr(lms.store.requests)
    assert TOKEN not in "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize("status", [302, 307])
def test_an_api_that_has_moved_is_not_followed(lms, fetch, status):
    lms.upset("", redirect(f"{lms.store.url}/api/v1/users/self", status))
    assert f"redirects its API to {lms.store.url}" in fetch(lms, status=2).stderr
    assert not lms.store.requests


def test_canvas_is_followed_within_its_site_and_its_pages_are_asked_for_there(canvas, fetch):
    canvas.enrol_revisers(45)
    canvas.link_host = canvas.store.url
    canvas.upset("users/self", redirect("/api/v1/users/self", 301))
    assert len(fetch(canvas).pairs) == 45
    assert not canvas.store.requests


def test_pages_in_a_circle_end_the_run(canvas, fetch):
    link = {"Link": f'<{canvas.url}/api/v1/courses/12/sections?page=2>; rel="next"'}
    canvas.upset("sections", Reply(200, [], link), times=99)
    assert "does not page its lists" in fetch(canvas, status=2).stderr


def test_a_download_that_has_left_the_site_is_never_signed_again(lms, fetch):
    (file,) = uploaders(lms, 1)
    lms.upset(download_of(lms, file), redirect(f"{lms.store.url}/away", 307))
    lms.store.upset("away", lambda _: redirect(lms.url + lms.downloads[0].url, 307))
    assert "Something else came in its place" in failed(fetch(lms, status=1))["100-1-2"]
    first, second = lms.downloads
    assert TOKEN in repr(first) and TOKEN not in repr(second)


def test_the_token_is_for_a_moodles_own_folder_and_not_its_neighbours(moodle, fetch):
    (file,) = uploaders(moodle, 1)
    moodle.upset(download_of(moodle, file), redirect("/learning/get", 307))
    fetch(moodle, status=1)
    assert moodle.requests[-1].path == "/learning/get" and TOKEN not in repr(moodle.requests[-1])


def test_no_file_is_asked_for_in_the_clear_or_with_the_token_in_its_address(canvas):
    secure = Address("Canvas", canvas.url.replace("http", "https"), "12", "1")
    with Connection(secure, TOKEN, print) as connection:
        connection.site = "https://school.invalid"
        with pytest.raises(InputError, match="not encrypted"):
            connection.download(f"{canvas.store.url}/1", 100)
        connection.site = canvas.url
        with pytest.raises(InputError, match="not safe"):
            connection.download(f"{canvas.store.url}/1?token={TOKEN}", 100)
    assert not canvas.store.requests


def test_a_proxy_is_not_given_plain_http(lms, fetch):
    lms.enrol_revisers(1)
    fetch(lms, http_proxy=lms.store.url)
    assert not lms.store.requests


def test_a_bad_or_missing_token_is_explained_and_not_shown(lms, fetch):
    for token, cause in [
        ("expired99", "does not accept this token"),
        ("expired99 x", "Copy it again"),
        ("", f"Set {lms.variable} to"),
    ]:
        run = fetch(lms, status=2, **{lms.variable: token})
        assert cause in run.stderr and "expired99" not in run.output
    echo = {"exception": "x", "errorcode": "x", "message": TOKEN, "errors": [TOKEN]}
    lms.upset("", Reply(400, echo))
    assert "[token]" in fetch(lms, status=2).stderr


def test_at_a_terminal_the_token_is_asked_for_unseen(lms, fetch, redraft, monkeypatch):
    lms.enrol_revisers(1)
    monkeypatch.setattr("redraft.cli.lms._is_at_terminal", lambda: True)
    run = redraft(f"lms fetch {lms.address()}", 0, f" {TOKEN}\n", **{lms.variable: None})
    assert f"Your token for {lms.url}" in run.stderr


def test_throttling_and_passing_faults_are_waited_out(lms, fetch, waits):
    uploaders(lms, 2)
    lms.upset("", lms.throttled, times=2 * TRIES, skip=2)
    lms.upset("submission", Reply(429, headers={"Retry-After": "120"}))
    lms.upset("submission", Reply(503, b"<html>Down</html>"))
    lms.upset(lms.is_download, HANG_UP, times=2)
    run = fetch(lms)
    assert len(run.pairs) == 2 and len(waits) == 2 * TRIES + 4 and 120 in waits
    assert waits[:10] == sorted(waits[:10]) and "Waiting 60 seconds" in run.stderr


def test_waiting_has_an_end(lms, fetch, waits):
    lms.upset("", Reply(502), times=TRIES)
    assert "failed with HTTP 502" in fetch(lms, status=2).stderr
    assert len(lms.requests) == TRIES
    lms.upset("", lms.throttled, times=999)
    waits.clear()
    assert "is limiting" in fetch(lms, status=2).stderr
    assert THROTTLE_PATIENCE_SECONDS - 60 < sum(waits) <= THROTTLE_PATIENCE_SECONDS


@pytest.mark.parametrize("body", [b"<html>Sign in</html>", {"id": "me"}, [1]])
def test_a_site_that_is_no_lms_is_named(lms, fetch, body):
    lms.upset("", Reply(200, body))
    assert f"does not answer as {lms.name} does" in fetch(lms, status=2).stderr


def test_each_bad_download_fails_its_own_student(lms, fetch):
    files = uploaders(lms, 8)
    swollen = Reply(200, gzip.compress(b"a" * 5_000_000), {"Content-Encoding": "gzip"})
    answers = [
        Reply(404),
        Reply(500),
        Reply(200, b"<html>Log in</html>"),
        lambda _: Reply(200, repeat(b"endless" * 1000)),
        swollen,
        lambda request: redirect(request.url),
    ]
    for file, answer in zip(files, answers, strict=False):
        lms.upset(download_of(lms, file), answer, times=99)
    files[6].size = MAX_FILE_BYTES + 1
    run = fetch(lms, status=1)
    causes = ["HTTP 404", "HTTP 500", *["Something else"] * 3, "a circle", "over the limit"]
    for cause, message in zip(causes, failed(run).values(), strict=True):
        assert cause in message and message.startswith("Draft 2: essay.txt")
    assert not any(map(download_of(lms, files[6]), lms.requests))
    assert run.pairs["107-1-2"].new == SECOND


def test_an_attempt_that_did_not_download_is_not_passed_over(lms, fetch):
    lost = Upload("essay.txt", b"Lost.")
    lms.enrol("Ana Lee", FIRST, Attempt(files=[lost]), SECOND)
    lms.upset(download_of(lms, lost), Reply(404))
    assert list(failed(fetch(lms, status=1))) == ["100-1-2", "100-2-3"]


def test_a_fetch_that_an_outage_ends_resumes_and_leaves_nothing(lms, fetch, cache):
    uploaders(lms, 9)
    lms.upset(lms.is_download, HANG_UP, times=999, skip=3)
    run = fetch(lms, status=2)
    assert "cannot be reached" in run.stderr and "to resume" in run.stderr
    kept = [path for path in cache.rglob("*") if path.is_file()]
    assert [path.read_text() for path in kept] == [SECOND] * 3
    assert not [path for path in cache.rglob("*") if stat.S_IMODE(path.stat().st_mode) & 0o077]
    lms.recover()
    lms.requests.clear()
    assert len(fetch(lms).pairs) == 9 and len(lms.downloads) == 6
    assert not list((cache / "lms").iterdir())


def test_what_an_abandoned_fetch_left_is_removed_after_a_week(canvas, fetch, cache):
    canvas.enrol_revisers(1)
    for name in ("old", "recent"):
        (cache / "lms" / name).mkdir(parents=True)
    os.utime(cache / "lms/old", (0, 0))
    fetch(canvas)
    assert [path.name for path in (cache / "lms").iterdir()] == ["recent"]


def test_help_imports_no_lms_library():
    check = (
        "import sys; from redraft.cli import main\n"
        "for line in (['--help'], ['lms', 'fetch', '--help']): main(line, standalone_mode=False)\n"
        "assert 'redraft.cli.lms' in sys.modules and not {'canvasapi', 'requests'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", check], check=True, capture_output=True)
