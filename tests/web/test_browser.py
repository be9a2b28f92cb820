"""What a teacher does in Chromium, from upload to report."""

import re
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from redraft.benchmarks.documents_samples import docx_of, zip_of
from redraft.pipeline import shared_pipeline
from redraft_documents.reports.class_report import report_files
from redraft_documents.reports.feedback import load_rules
from redraft_documents.reports.folder import write_report
from redraft_jobs.tenants import create_key, revoke_key
from tests.documents.results import CLAIM, EVIDENCE, KEPT, POLISH, change, result_of
from tests.service.flaky import FlakyLink

MARKUP = "<img src=x onerror=alert(1)>"
ESSAY = "Buses are bad. They come late. We need more of them."


def sign_in(page, site, key=None):
    page.goto(site.url)
    page.get_by_label("Your key").fill(key or site.key)
    page.keyboard.press("Enter")


def choose(page, *drafts):
    for number, files in enumerate(drafts, 1):
        upload = {
            "name": f"{MARKUP}{number}.zip",
            "mimeType": "application/zip",
            "buffer": zip_of(files),
        }
        page.locator("#start").get_by_label(f"Draft {number}").set_input_files(upload)
    page.get_by_role("button", name="Check the pairing").click()


def test_from_two_zips_to_a_students_report(page, idle_site):
    def moodle(*students):
        return {
            f"{who}_assignsubmission_file/{MARKUP}.docx": docx_of(text) for who, text in students
        }

    sign_in(page, idle_site)
    choose(
        page,
        moodle((f"{MARKUP}_1", ESSAY), ("Jo Kim_2", ESSAY), ("Jo Kim_3", "Cats purr.")),
        moodle(
            (f"{MARKUP}_7", f"{ESSAY} See {MARKUP} now."),
            ("Jo Kim_8", "Cats purr."),
            ("Jo Kim_9", ESSAY),
        ),
    )
    expect(page.locator("#tally")).to_contain_text("1 of 2 students paired (Moodle)")
    expect(page.locator("#students strong").last).to_have_text(MARKUP)
    for index, number in enumerate((2, 9)):
        file = f"Jo Kim_{number}_assignsubmission_file/{MARKUP}.docx"
        page.locator("#students select").nth(index).select_option(file)
    page.get_by_role("button", name="Use these files").click()
    expect(page.locator("#tally")).to_contain_text("2 of 3 students")
    page.get_by_role("button", name="Use these files").click()
    expect(page.locator("#tally")).to_contain_text("3 of 3 students")
    page.get_by_role("button", name="Change Jo Kim").first.click()
    expect(page.locator("#students select").last).to_have_value(re.compile("Jo Kim_[89]"))
    page.get_by_label("Name of this report").fill(MARKUP)
    assert page.locator("img").count() == 0
    page.get_by_role("button", name="Make the report").click()

    expect(page.locator("#progress")).to_contain_text("0 of 3 pairs done")
    idle_site.work(shared_pipeline().stages)
    page.wait_for_selector("iframe[data-ready]")
    report = page.frame_locator("iframe")
    expect(report.get_by_role("heading", name="2 changed nothing")).to_be_visible()
    report.get_by_role("button", name="Revision").click()
    expect(report.locator("tbody th").last).to_have_text(MARKUP)
    with page.expect_download() as table:
        report.get_by_role("link", name="spreadsheet").click()
    assert "Jo Kim" in Path(table.value.path()).read_text(encoding="utf-8")
    report.locator("tbody a").last.click()
    expect(report.locator("h1")).to_have_text(MARKUP)
    expect(report.locator(".sheet ins")).to_contain_text([MARKUP])
    assert report.locator("img").count() == 0
    report.locator(".map a").first.click()
    expect(report.locator(".line:target")).to_have_count(1)
    with page.expect_download() as archive:
        page.get_by_role("button", name="Download").click()
    assert len(ZipFile(archive.value.path()).namelist()) == 5

    page.get_by_role("link", name="Redraft").click()
    expect(page.locator("#earlier a")).to_have_text(MARKUP)
    page.get_by_role("button", name="Erase").click()
    expect(page.locator("#earlier")).to_be_hidden()
    assert list(idle_site.client.batches()) == []


def test_a_wrong_key_then_pasted_drafts_then_signing_out(page, site):
    sign_in(page, site, "wrong’key")
    expect(page.get_by_role("alert")).to_contain_text("not valid")
    sign_in(page, site)
    page.get_by_role("button", name="Check the pairing").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose the files for draft 1")
    page.get_by_text("Or paste").click()
    page.get_by_label("Earlier draft").fill(ESSAY)
    page.get_by_label("Later draft").fill(ESSAY.replace("late", "very late"))
    page.get_by_role("button", name="Compare").click()
    expect(page.frame_locator("iframe").locator(".sheet ins")).to_have_text("very")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Your key")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0


def lose_replies(page, path, count):
    """The server gets these requests and answers them, but the page never hears."""

    def lose(route):
        route.fetch()
        route.abort()

    page.route(path, lose, times=count)


def test_pasted_drafts_whose_reply_was_lost_are_stored_once(page, idle_site):
    sign_in(page, idle_site)
    page.get_by_text("Or paste").click()
    page.get_by_label("Earlier draft").fill(ESSAY)
    page.get_by_label("Later draft").fill(ESSAY)
    lose_replies(page, "**/v1/batches", 1)
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#progress")).to_be_visible()
    assert len(list(idle_site.client.batches())) == 1


def test_a_class_whose_reply_was_lost_is_stored_once(page, idle_site):
    with closing(FlakyLink(idle_site.url, [], lost=[b"POST /v1/uploads?"] * 3)) as link:
        page.goto(link.url)
        page.get_by_label("Your key").fill(idle_site.key)
        page.keyboard.press("Enter")
        choose(page, {"ana.txt": ESSAY}, {"ana.txt": ESSAY})
        make = page.get_by_role("button", name="Make the report")
        # The browser also repeats a request by itself.
        while link.lost:
            make.click()
            expect(page.locator("#problem:visible, #progress:visible")).to_have_count(1)
        if make.is_visible():
            make.click()
        expect(page.locator("#progress")).to_be_visible()
    assert len(list(idle_site.client.batches())) == 1


def test_a_revoked_key_leaves_nothing_for_the_next_person(page, idle_site):
    sign_in(page, idle_site)
    page.get_by_text("Or paste").click()
    page.get_by_label("Earlier draft").fill("A secret draft.")
    choose(page, {"Zed Yarrow.txt": ESSAY}, {"Zed Yarrow.txt": ESSAY})
    expect(page.locator("#students")).to_contain_text("Zed Yarrow")
    revoke_key(idle_site.ledger, idle_site.key)
    page.get_by_role("button", name="Make the report").click()
    expect(page.get_by_role("alert")).to_contain_text("not valid")
    page.get_by_label("Your key").fill(create_key(idle_site.ledger, "next"))
    page.keyboard.press("Enter")
    expect(page.locator("#start")).to_be_visible()
    page.evaluate("location.hash = 'pairing'")
    page.wait_for_url(lambda url: "pairing" not in url)
    assert "Yarrow" not in page.content()
    expect(page.get_by_label("Earlier draft")).to_have_value("")
    assert (
        page.evaluate("[...document.querySelectorAll('[type=file]')].flatMap(i => [...i.files])")
        == []
    )


def test_one_of_two_namesakes_is_found_by_name_and_erased(page, idle_site):
    def course(title, text):
        pair = {"id": "..", "old": text, "new": text, "metadata": {"student": f"Jo Kim {MARKUP}"}}
        return idle_site.client.submit([pair], {"title": title})["id"]

    history, civics = course("History", "Ferries are slow."), course("Civics", "Trams are fast.")
    sign_in(page, idle_site)
    page.get_by_text("Erase one student").click()
    page.get_by_label("Student's name").fill("kim, jo")
    page.keyboard.press("Enter")
    expect(page.locator("#matches li")).to_contain_text(["Trams are fast", "Ferries are slow"])
    assert page.locator("img").count() == 0
    page.get_by_role("button", name="Erase the ticked").click()
    expect(page.get_by_role("alert")).to_contain_text("Tick the drafts")
    page.get_by_role("checkbox", name="History").check()
    page.get_by_role("button", name="Erase the ticked").click()
    expect(page.locator("#found")).to_contain_text(
        "1 pair of drafts erased. 1 pair of drafts found"
    )
    assert idle_site.codes(history) == ["erased"]
    assert idle_site.client.batch(civics)["status"] == "queued"


@pytest.fixture
def saved_report(tmp_path):
    long_word = change("", f"See {'w' * 200}.", "general")
    results = [
        result_of(KEPT, CLAIM, POLISH, EVIDENCE, long_word, id="ana"),
        result_of(KEPT, *[CLAIM] * 10, id="ben"),
        result_of(KEPT, id="cy"),
    ]
    write_report(report_files(results, load_rules()), tmp_path)
    return (tmp_path / "index.html").as_uri()


def test_a_saved_report_sorts_and_filters_by_keyboard_alone(page, saved_report):
    page.goto(saved_report)
    page.get_by_role("button", name="Content").press("Enter")
    expect(page.locator("tbody th")).to_have_text(["cy", "ana", "ben"])
    page.keyboard.press("Space")
    expect(page.locator("tbody th")).to_have_text(["ben", "ana", "cy"])
    page.locator("tbody").get_by_role("link", name="ana").press("Enter")
    expect(page.locator(".line:visible")).to_have_count(5)
    page.get_by_role("radio", name="Whole essay").focus()
    for shown in (4, 3, 1):
        page.keyboard.press("ArrowRight")
        expect(page.locator(".line:visible")).to_have_count(shown)


def test_reports_fit_a_phone_and_print_without_their_controls(page, saved_report):
    page.set_viewport_size({"width": 360, "height": 700})
    for address in (saved_report, saved_report.replace("index", "students/001-ana")):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.emulate_media(media="print")
    expect(page.locator(".filters")).to_be_hidden()
    expect(page.locator(".heads")).to_be_visible()
