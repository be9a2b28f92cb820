"""Reading, printing and saving reports in Chromium, from a server's page and from a folder."""

import re
from itertools import compress
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from redraft_core.records import Notice
from redraft_documents.reports.class_report import report_files
from redraft_documents.reports.feedback import load_rules
from redraft_documents.reports.folder import write_report
from tests.documents.results import CLAIM, EVIDENCE, KEPT, POLISH, change, result_of
from tests.web.teacher import MARKUP, check_legible, printed_sheets, unspaced

ADDED = [change("", f"Reason number {n} is new here.", "reasoning") for n in range(90)]


def a_class():
    origin = {"student": "Ana Lee", "drafts": [1, 2], "new_files": ["zip/Ben Roy.docx"]}
    ana = result_of(
        KEPT, POLISH, *ADDED, change("", f"See {'w' * 200}.", "general"), metadata=origin
    )
    ana.warnings.append(Notice("matched_by_text", "Check whose they are."))
    others = (
        result_of(
            KEPT, *[CLAIM] * (n % 7), EVIDENCE, metadata={"student": f"Pupil {n}", "drafts": [1, 2]}
        )
        for n in range(60)
    )
    return [ana, *others]


@pytest.fixture
def batch(teacher):
    return teacher.report(a_class(), "Period 3")


@pytest.fixture(params=["server", "folder"])
def class_page(request, page, tmp_path):
    if request.param == "server":
        request.getfixturevalue("teacher").sign_in(
            f"#{request.getfixturevalue('batch')}/index.html"
        )
    else:
        write_report(report_files(a_class(), load_rules(), "Period 3"), tmp_path)
        page.goto((tmp_path / "index.html").as_uri())
    expect(page.locator("h1:visible")).to_have_text("Period 3")
    expect(page).to_have_title("Period 3 · Redraft")
    return page


def open_student(page, name="Ana Lee"):
    page.locator("tbody").get_by_role("link", name=name, exact=True).click()
    expect(page.locator("h1:visible")).to_have_text(name)


def test_every_sheet_is_printed_with_its_name_and_column_heads_whatever_the_filter(class_page):
    page = class_page
    sheets = printed_sheets(page)
    assert len(sheets) > 1 and all("Period3" in sheet for sheet in sheets)
    rows = [re.findall(r"Pupil\d+Re", sheet) for sheet in sheets]
    assert sum(map(len, rows)) == 60
    for sheet in compress(sheets, rows):
        assert "StudentRevisionContentSurface" in sheet

    open_student(page)
    page.get_by_role("radio", name="Surface").check()
    page.emulate_media(color_scheme="dark")
    sheets = printed_sheets(page)
    assert len(sheets) > 2 and all("AnaLee" in sheet for sheet in sheets)
    with_rows = [sheet for sheet in sheets[1:] if "Reasonnumber" in sheet]
    assert all("Draft1Draft2Purpose" in sheet for sheet in with_rows)
    whole = "".join(sheets)
    assert all(unspaced(sentence) in whole for _, sentence, *_ in ADDED)
    for private in ("Ben Roy", "whose they are", "Signed in", "Period 3", "Whole essay"):
        assert unspaced(private) not in whole


def test_back_returns_to_the_tables_sort_and_place(class_page):
    page = class_page
    page.get_by_role("button", name="Content").press("Enter")
    page.keyboard.press("Space")
    order = page.locator("tbody th").all_inner_texts()
    assert order[:2] == ["Ana Lee", "Pupil 6"]
    link = page.locator("tbody").get_by_role("link", name=order[-2], exact=True)
    link.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    open_student(page, order[-2])
    assert top > 1000 and page.evaluate("scrollY") == 0
    page.go_back()
    expect(page.locator("tbody th")).to_have_text(order)
    expect(link).to_be_in_viewport()


def test_filters_are_a_few_tabs_away_and_keep_no_highlighted_row(class_page):
    page = class_page
    open_student(page)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".drafts:target")).to_be_in_viewport()
    page.keyboard.press("Tab")
    expect(page.get_by_role("radio", name="Whole essay")).to_be_focused()
    page.locator(".map a").nth(50).click()
    expect(page.locator(".line:target")).to_be_in_viewport()
    page.get_by_role("radio", name="Content 91").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".line:visible")).to_have_count(1)
    page.locator(".map a").nth(60).click()
    expect(page.locator(".line:target")).to_contain_text("Reason number 59")
    expect(page.locator(".line:target")).to_be_in_viewport()
    expect(page.get_by_role("radio", name="Whole essay")).to_be_checked()


def test_reports_fit_a_phone_and_are_legible_in_both_themes(class_page):
    page = class_page
    page.set_viewport_size({"width": 360, "height": 700})
    surface = page.get_by_role("columnheader", name="Surface").bounding_box()
    assert surface["x"] + surface["width"] < 360
    check_legible(page)
    open_student(page)
    check_legible(page)


def test_a_students_download_is_her_page_alone_and_the_class_has_its_name(teacher, page, batch):
    teacher.sign_in(f"#{batch}/students/001.html~pair1-70")
    expect(page.locator(".line:target")).to_be_in_viewport()
    expect(page.get_by_label("For you alone")).to_contain_text("Check whose they are.")
    assert "Ben Roy" not in page.content()
    name, saved = teacher.download(page.get_by_role("button", name="Download"))
    html = saved.read_text(encoding="utf-8")
    assert name == "Ana Lee.html" and "Reason number 89" in html
    assert not [word for word in ("Ben Roy", "Pupil", "index.html", "whose they") if word in html]

    page.get_by_role("link", name="Period 3").click()
    teacher.press("Rename")
    page.get_by_label("New name").fill("Café essays")
    page.keyboard.press("Enter")
    expect(page.locator("h1:visible")).to_have_text("Café essays")
    expect(page).to_have_title("Café essays · Redraft")
    name, saved = teacher.download(page.get_by_role("button", name="Download"))
    assert name == "Café essays.zip"
    assert "<h1>Café essays</h1>" in ZipFile(saved).read("index.html").decode()
    name, saved = teacher.download(page.get_by_role("link", name="spreadsheet"))
    assert name == "Café essays.csv" and "Pupil 59" in saved.read_text(encoding="utf-8")


def test_a_link_opens_in_a_new_tab_and_signing_out_reaches_it(teacher, page, batch):
    teacher.sign_in(f"#{batch}/index.html")
    with page.context.expect_page() as opened:
        page.locator("tbody").get_by_role("link", name="Pupil 7").click(button="middle")
    expect(opened.value.locator("h1:visible")).to_have_text("Pupil 7")
    teacher.press("Sign out")
    expect(opened.value.get_by_label("Your key")).to_be_visible()
    assert "Pupil" not in opened.value.content()


def test_a_link_works_again_after_the_network_fails(teacher, page, batch):
    teacher.sign_in(f"#{batch}/index.html")
    link = page.locator("tbody").get_by_role("link", name="Ana Lee")
    for again in (link, page.get_by_role("button", name="Try again")):
        expect(link).to_be_visible()
        page.context.set_offline(True)
        link.click()
        # Hidden, it still holds the last failure's words.
        expect(page.locator("#problem:visible")).to_contain_text("cannot be reached")
        page.context.set_offline(False)
        again.click()
        expect(page.locator("h1:visible")).to_have_text("Ana Lee")
        expect(page.locator("#problem")).to_be_hidden()
        page.go_back()


def test_an_erased_pages_address_leads_on(teacher, page, batch):
    teacher.client.erase_position(batch, 0)
    teacher.sign_in(f"#{batch}/students/001.html")
    page.get_by_role("link", name="The rest of this report").click()
    expect(page.locator("#report")).to_contain_text("How 60 students revised")
    teacher.client.delete(batch)
    page.reload()
    expect(page.locator("h1:visible")).to_have_text("This report is no longer here")
    page.get_by_role("link", name="Your reports").click()
    expect(page.locator("#upload")).to_be_visible()


def test_the_list_follows_a_report_to_its_end_and_renames_and_erases_it(teacher, page):
    results = [result_of(KEPT), result_of(KEPT)]
    batch = teacher.queue(results)
    teacher.sign_in()
    expect(page.locator("#earlier li")).to_contain_text("0 of 2 pairs done")
    teacher.finish(batch, results)
    expect(page.locator("#earlier li")).not_to_contain_text("done")
    teacher.press("Rename Class report")
    page.get_by_label("New name").fill(MARKUP)
    teacher.press("Save")
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("h1:visible")).to_have_text(MARKUP)
    page.go_back()
    teacher.press(f"Erase {MARKUP}")
    expect(page.locator("#earlier")).to_be_hidden()
    assert list(teacher.client.batches()) == []
