"""A teacher reviews her students in Chromium."""

import csv

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from redraft_jobs.tenants import create_key
from tests.documents.commented import FOR_HER_ALONE, RULES_FILE, commented_result
from tests.documents.results import CLAIM, EVIDENCE, KEPT, change
from tests.web.teacher import MARKUP, check_legible, printed_sheets, sign_in, unspaced

FILLER = [change("", f"Reason number {n} is new here.", "reasoning") for n in range(25)]


@pytest.fixture
def batch(teacher):
    rules = teacher.site.settings.data_dir / "feedback.toml"
    rules.parent.mkdir(exist_ok=True)
    rules.write_text(RULES_FILE)
    results = [commented_result("Ana Lee", *FILLER), *map(commented_result, ["Ben Roy", "Cy Fox"])]
    return teacher.report(results, "Period 3")


@pytest.fixture
def stored(teacher, page, batch):
    """Opens Ana's page. Gives her stored review, once the page says that all is saved."""

    def stored():
        expect(page.locator("#saved")).to_contain_text("Saved.")
        return teacher.client.review(batch, 0)["review"]

    teacher.sign_in(f"#{batch}/students/001.html")
    return stored


def remark(page, words):
    return page.locator(".notes li").filter(has_text=words)


def test_a_corrected_label_keeps_her_place_and_reaches_counts_csv_and_sheet(teacher, page, stored):
    page.get_by_role("radio", name="Evidence 1").check()
    purpose = page.get_by_label("Purpose of “A survey")
    purpose.focus()
    top = purpose.bounding_box()["y"]
    purpose.select_option("conventions")
    row = page.locator(".line:visible")
    expect(row).to_contain_text("The teacher’s label. Redraft read evidence.")
    expect(page.locator(".lead:visible")).to_contain_text("28 to content, 2 to surface")
    expect(remark(page, "New proof")).to_have_count(0)
    expect(purpose).to_be_focused()
    expect(page.get_by_role("radio", name="Evidence 0")).to_be_checked()
    assert abs(purpose.bounding_box()["y"] - top) < 2
    assert stored() == {"labels": [{"revision": 2, "purpose": "conventions"}]}

    page.get_by_role("radio", name="Reasoning").check()
    expect(row).to_have_count(26)
    row.first.get_by_role("button", name="Confirm").press("Enter")
    expect(row.first).to_contain_text("Confirmed by the teacher.")
    expect(row.first.get_by_role("button", name="Clear")).to_be_focused()

    page.get_by_role("link", name="Period 3").click()
    table = teacher.download(page.get_by_role("link", name="CSV"))[1]
    ana = next(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))
    assert (ana["evidence"], ana["conventions"]) == ("0", "1")
    name, sheet = teacher.download(page.get_by_role("link", name="your labels"))
    with sheet.open("rb") as file:
        rows = [row for tab in load_workbook(file) for row in tab.values if EVIDENCE[1] in row]
    assert name == "Period 3 labels.xlsx" and "conventions" in rows[0]


def test_every_kind_of_edit_is_saved_shown_and_undone(teacher, page, stored):
    remark(page, "You made cuts").get_by_role("button", name="Remove").click()
    expect(remark(page, "You made cuts").get_by_role("button", name="Restore")).to_be_focused()
    teacher.press("Pass on to the student")
    expect(page.locator(".notes.shown")).to_contain_text("A hunch. Try an ending.")
    proof = remark(page, EVIDENCE[1])
    proof.get_by_text("Reword").click()
    proof.get_by_label("Your wording").fill(MARKUP)
    expect(proof.locator(".written")).to_have_text(MARKUP)
    page.keyboard.type("!")
    page.get_by_role("group", name="Says who?").get_by_label("Not yet").check()
    page.get_by_text("Pick the thesis").click()
    earlier = page.get_by_role("group", name="Earlier draft")
    earlier.get_by_label(KEPT[0]).check()
    earlier.get_by_label(CLAIM[0]).uncheck()
    expect(page.locator(".thesis h3")).to_have_text("Thesis The same in both drafts.")
    page.get_by_label("Your note").fill("See me.")
    review = {
        "thesis": {"old": [len(CLAIM[0]) + 1], "new": [len(CLAIM[1]) + 1]},
        "remarks": [
            {"rule": "cuts", "text": ""},
            {"rule": "hunch", "text": "A hunch. Try an ending."},
            {"rule": "proof", "text": f"{MARKUP}!"},
        ],
        "ticks": [{"comment": 5, "responded": False}],
        "note": "See me.",
    }
    assert stored() == review and page.locator("img").count() == 0

    printed = "".join(printed_sheets(page))
    html = teacher.download(page.get_by_role("button", name="Download"))[1].read_text("utf-8")
    assert all(unspaced(said) in printed for said in ("See me.", "still to do", "Try an ending."))
    for private in (*FOR_HER_ALONE[1:], "You made cuts", "Your note", "Reword<", "slips/"):
        assert unspaced(private) not in printed and private not in html
    assert "See me." in html and "data-field" not in html

    for _ in range(7):
        teacher.press("Undo")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    assert stored() == {}
    expect(page.get_by_label("Your note")).to_have_value("")
    expect(page.get_by_role("group", name="Says who?").get_by_label("No tick")).to_be_checked()
    expect(earlier.get_by_label(CLAIM[0])).to_be_checked()
    teacher.press("Redo")
    assert stored() == {"remarks": review["remarks"][:1]}


def test_a_failed_save_says_so_and_keeps_what_she_typed(teacher, page, batch, stored):
    note = page.get_by_label("Your note")
    note.focus()
    page.context.set_offline(True)
    note.fill("Long thoughts.")
    page.get_by_role("group", name="Spelling.").get_by_label("Responded").check()
    expect(page.get_by_role("alert")).to_contain_text("Not saved: 2 changes, for Ana Lee.")
    expect(note).to_have_value("Long thoughts.")
    page.context.set_offline(False)
    assert stored() == {"ticks": [{"comment": 1, "responded": True}], "note": "Long thoughts."}

    page.route("**/reviews/*", lambda route: route.fulfill(status=503))
    note.fill("Second thoughts.")
    page.get_by_role("link", name="Next").click()
    expect(page.locator("h1:visible")).to_have_text("Ben Roy")
    expect(page.get_by_role("alert")).to_contain_text("Not saved: 1 change, for Ana Lee.")
    page.unroute("**/reviews/*")
    teacher.press("Try again")
    assert (
        stored()["note"] == "Second thoughts." and teacher.client.review(batch, 1)["review"] == {}
    )


def test_what_another_tab_saved_is_kept_and_its_note_is_not_lost_unseen(
    teacher, page, batch, stored
):
    teacher.press("Confirm the thesis")
    theirs = stored() | {
        "note": "From the other tab.",
        "ticks": [{"comment": 0, "responded": True}],
    }
    teacher.client.set_review(batch, 0, theirs, "*")
    page.get_by_label("Your note").fill("From this one.")
    expect(page.get_by_role("alert")).to_contain_text("to “From the other tab.”")
    teacher.press("Discard")
    expect(page.get_by_label("Your note")).to_have_value("From the other tab.")

    teacher.press("Use Redraft’s reading")
    teacher.client.set_review(batch, 0, stored() | {"ticks": []}, "*")
    page.get_by_role("group", name="Spelling.").get_by_label("Responded").check()
    assert stored() == {"ticks": [{"comment": 1, "responded": True}], "note": theirs["note"]}


def test_next_follows_her_sort_of_the_class(teacher, page, batch):
    teacher.sign_in(f"#{batch}/index.html")
    page.get_by_role("button", name="Student", exact=True).dblclick()
    page.locator("tbody th").get_by_role("link", name="Cy Fox").click()
    for place, name in enumerate(["Ben Roy", "Ana Lee"], 2):
        page.get_by_role("link", name="Next").press("Enter")
        expect(page.get_by_role("heading", name=name)).to_be_focused()
        expect(page.locator("#place")).to_have_text(f"{place} of 3")
    expect(page.get_by_role("link", name="Next")).to_have_count(0)


def test_the_controls_are_named_fit_a_phone_and_are_legible(page, stored):
    page.set_viewport_size({"width": 360, "height": 700})
    for summary in ("Reword", "Pick the thesis"):
        page.get_by_text(summary, exact=True).first.click()
    check_legible(page)
    tree = page.locator("#report").aria_snapshot().splitlines()
    roles = ("button", "checkbox", "combobox", "radio", "textbox")
    controls = [line.strip("- '") for line in tree if line.strip("- '").startswith(roles)]
    assert len(controls) > 100 and all(line.split()[1:2][0][0] == '"' for line in controls)


def test_a_key_that_only_reads_sees_no_control_that_would_fail(teacher, page, batch):
    key = create_key(teacher.site.ledger, teacher.name, scopes=["read"])
    sign_in(page, teacher.site.url, key)
    expect(page.get_by_text("This key can only open reports")).to_be_visible()
    expect(page.get_by_role("button")).to_have_text(["Sign out"])
    page.get_by_role("link", name="Period 3").click()
    expect(page.locator("nav").get_by_role("button")).to_have_text(
        ["Print", "Download", "Sign out"]
    )
    page.locator("tbody th").get_by_role("link", name="Ben Roy").click()
    expect(page.locator("#report")).to_contain_text("A hunch")
    expect(page.get_by_role("button")).to_have_text(["Print", "Download", "Sign out"])
    expect(page.locator("select:visible, textarea:visible")).to_have_count(0)
