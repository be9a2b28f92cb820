"""Checking and correcting a pairing in Chromium: what is on the screen is what is sent."""

from playwright.sync_api import expect

from redraft_evaluation.benchmarks.documents_samples import pdf_of_pages
from tests.web.teacher import MARKUP, choose, upload

# Too short to be matched by text, so only names and the teacher pair them.
BUSES, CATS, DOGS, EELS = "Buses are bad.", "Cats purr.", "Dogs bark.", "Eels swim."
AGAIN, ANEW = "I began again.", "A new start."


def moodle(*files):
    return {f"{who}_assignsubmission_file/{name}": content for who, name, content in files}


def students(page):
    return page.locator("#students strong")


def change(teacher, student, *openings, name=None):
    teacher.press(f"Change {student}")
    for number, opening in enumerate(openings, 1):
        if opening:
            draft = teacher.page.get_by_role("group", name=f"Draft {number}", exact=True)
            draft.get_by_role("radio", name=opening).check()
    if name:
        teacher.page.locator("#student").fill(name)
    teacher.press("Save")
    expect(teacher.page.get_by_role("dialog")).to_be_hidden()


def test_corrections_outlast_each_other_back_and_reload_and_each_can_be_undone(teacher, page):
    teacher.sign_in()
    expect(page.locator("#upload")).to_contain_text("holds only each student’s latest attempt")
    choose(
        page,
        {"Ana Lee.txt": BUSES, "Ben Roy.txt": CATS, "Rubric.txt": "Ten points."},
        {"Untitled document.txt": AGAIN, "mine | final.txt": ANEW},
    )
    expect(page.locator("#tally")).to_contain_text("0 of 5 students")
    page.get_by_label("Name of this report").fill("Period 3")
    change(teacher, "Untitled document", BUSES)
    change(teacher, "Ben Roy", None, ANEW)
    teacher.press("Remove Rubric")
    expect(students(page)).to_have_text(["Ana Lee", "Ben Roy"])

    page.go_back()
    expect(page.locator("#drops")).to_contain_text("1.zip")
    teacher.press("Check the pairing")
    expect(page.locator("#tally")).to_be_visible()
    page.reload()
    expect(page.locator("#tally")).to_contain_text("2 of 2 students")
    expect(page.get_by_label("Name of this report")).to_have_value("Period 3")
    for press, tally in [("Undo", "2 of 3"), ("Undo", "1 of 4"), ("Redo", "2 of 3")]:
        teacher.press(press)
        expect(page.locator("#tally")).to_contain_text(tally)
    assert teacher.make_the_report() == {
        "Ana Lee": (BUSES, AGAIN),
        "Ben Roy": (CATS, ANEW),
        "Rubric": None,
    }
    assert next(teacher.client.batches())["metadata"] == {"title": "Period 3"}
    assert (page.evaluate(KEPT_FILES), "Ana Lee" in page.content()) == ([], False)


KEPT_FILES = """async () => {
  const done = (request) => new Promise((end) => (request.onsuccess = () => end(request.result)));
  const database = await done(indexedDB.open("redraft"));
  const files = await done(database.transaction("files").objectStore("files").getAll());
  return Promise.all(files.map(({ sealed }) => sealed.text()));
}"""


def test_namesakes_are_told_apart_by_their_first_words_and_named_apart(teacher, page):
    teacher.sign_in()
    essay = f"{MARKUP}.txt"
    choose(
        page,
        moodle(("Jo Kim_2", essay, BUSES), ("Jo Kim_3", essay, CATS), (f"{MARKUP}_1", essay, DOGS)),
        moodle(("Jo Kim_8", essay, ANEW), ("Jo Kim_9", essay, AGAIN), (f"{MARKUP}_7", essay, EELS)),
    )
    expect(page.locator("#students li").first.locator("q")).to_have_text([BUSES, CATS, ANEW, AGAIN])
    teacher.press("Change Jo Kim")
    page.get_by_role("radio", name=CATS).check()
    teacher.press("Save")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert page.locator("img").count() == 0
    teacher.press("Cancel")
    change(teacher, "Jo Kim", BUSES, AGAIN)
    change(teacher, "Jo Kim #2")
    expect(page.locator("#tally")).to_contain_text("3 of 3 students")
    made = teacher.make_the_report()
    assert made.pop(MARKUP) == (DOGS, EELS)
    assert sorted(made.values()) == [(BUSES, AGAIN), (CATS, ANEW)]
    assert all(name.startswith("Jo Kim") for name in made)


def test_files_are_replaced_added_removed_and_picked_again(teacher, page):
    teacher.sign_in()
    choose(
        page,
        moodle(
            ("Ana Lee_1", "a.txt", BUSES), ("Ben Roy_2", "b.txt", CATS), ("Cy Fox_3", "c.txt", DOGS)
        ),
        moodle(
            ("Ana Lee_7", "scan.pdf", pdf_of_pages([""])),
            *(("Ben Roy_8", name, text) for name, text in [("x.txt", AGAIN), ("y.txt", ANEW)]),
        ),
    )
    teacher.press("Change Ana Lee")
    later = page.get_by_role("group", name="Draft 2", exact=True)
    later.get_by_label("Use a file from this computer").set_input_files(upload("typed.txt", EELS))
    expect(later.get_by_role("radio", name=EELS)).to_be_checked()
    teacher.press("Save")
    change(teacher, "Ben Roy", None, AGAIN)
    change(teacher, "Ben Roy", None, ANEW, name='=Benjamin, "Ben"')
    page.get_by_label("Add files to draft 2").set_input_files(upload("Cy Fox.txt", "Dogs howl."))
    expect(page.locator("#tally")).to_contain_text("3 of 3 students")
    teacher.press("Remove Cy Fox")
    teacher.press("Put back Cy Fox.txt")
    expect(page.locator("#tally")).to_contain_text("2 of 3 students")
    assert teacher.make_the_report() == {
        "Ana Lee": (BUSES, EELS),
        '=Benjamin, "Ben"': (CATS, ANEW),
        "Cy Fox": None,
    }


def test_the_same_essays_twice_and_a_match_by_text_are_said(teacher, page):
    essay = "Our town should run its buses until midnight, since many of us work the late shift."
    teacher.sign_in()
    choose(
        page,
        {"Ana Lee.txt": essay, "Ben Roy.txt": CATS},
        {"Untitled document.txt": essay, "Ben Roy.txt": CATS},
    )
    expect(page.locator("#upload-warnings")).to_contain_text("hold the same essays")
    expect(page.locator("#students .status")).to_have_text(["Matched by text", "Paired"])

    page.route("**/v1/uploads/preview", lambda route: route.abort())
    teacher.press("Remove Ben Roy")
    expect(page.locator("#problem")).to_contain_text("cannot be reached")
    expect(students(page)).to_have_text(["Ana Lee", "Ben Roy"])
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()

    kept = page.evaluate(KEPT_FILES)
    assert len(kept) == 2 and not any("Ben Roy" in file for file in kept)
    teacher.press("Sign out")
    expect(page.get_by_label("Your key")).to_be_visible()
    assert (page.evaluate(KEPT_FILES), page.evaluate("sessionStorage.length")) == ([], 0)


def test_one_document_for_each_draft_can_be_renamed(teacher, page):
    teacher.sign_in()
    page.locator("#drops").get_by_label("Draft 1").set_input_files(upload("a.txt", BUSES))
    page.locator("#drops").get_by_label("Draft 2").set_input_files(upload("b.txt", AGAIN))
    teacher.press("Check the pairing")
    change(teacher, "b", name="Ana Lee")
    assert teacher.make_the_report() == {"Ana Lee": (BUSES, AGAIN)}
    page.get_by_role("link", name="Redraft").click()
    expect(page.locator("#earlier li")).to_be_visible()
    expect(page.locator(".drop.filled")).to_have_count(0)


def test_a_browser_that_cannot_keep_the_files_asks_before_it_loses_corrections(teacher, page):
    page.add_init_script("delete Crypto.prototype.subtle")
    teacher.sign_in()
    choose(page, {"Ana.txt": BUSES, "Ben.txt": CATS}, {"Ana.txt": AGAIN})
    teacher.press("Remove Ben")
    expect(students(page)).to_have_text(["Ana"])
    with page.expect_event("dialog") as asked:
        page.reload()
    assert asked.value.type == "beforeunload" and page.evaluate(KEPT_FILES) == []
    expect(page.locator("#problem")).to_contain_text("Choose them again")
    expect(page.locator("#upload")).to_be_visible()
