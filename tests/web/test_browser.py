"""Signing in, sending drafts and erasing them, in Chromium."""

from contextlib import closing

from playwright.sync_api import expect

from redraft.pipeline import shared_pipeline
from redraft_core.records import Failure, Notice
from redraft_evaluation.benchmarks.documents_samples import docx_of
from redraft_jobs.tenants import create_key, revoke_key
from tests.documents.results import KEPT, result_of
from tests.service.flaky import FlakyLink
from tests.web.teacher import MARKUP, choose, sign_in

ESSAY = "Buses are bad. They come late. We need more of them."


def paste(page, old, new):
    page.get_by_text("Or paste").click()
    page.get_by_label("Earlier draft").fill(old)
    page.get_by_label("Later draft").fill(new)


def test_from_two_zips_to_a_students_report(page, idle_site):
    def moodle(number, text):
        names = (f"{MARKUP}_{number}", f"Jo Kim_{number + 1}")
        return {f"{name}_assignsubmission_file/{MARKUP}.docx": docx_of(text) for name in names}

    sign_in(page, idle_site.url, idle_site.key)
    choose(page, moodle(1, ESSAY), moodle(7, f"{ESSAY} See {MARKUP} now."))
    expect(page.locator("#tally")).to_contain_text("2 of 2 students paired (Moodle)")
    page.get_by_role("button", name="Make the report").click()
    expect(page.locator("#progress")).to_contain_text("0 of 2 pairs done")
    idle_site.work(shared_pipeline().stages)
    page.locator("tbody").get_by_role("link", name=MARKUP).click()
    expect(page.locator("h1:visible")).to_have_text(MARKUP)
    expect(page.locator(".sheet ins")).to_contain_text([MARKUP])
    assert page.locator("img").count() == 0


def test_a_secret_link_signs_in_leaves_the_address_and_ends_with_signing_out(teacher, page):
    teacher.report([result_of(KEPT)], "Made with her key")
    link = teacher.site.server.sign_in_link(teacher.name)
    secret, sent = link.partition("=")[2], []
    page.on("request", lambda each: sent.append(each.url + each.headers.get("referer", "")))
    page.goto(link)
    expect(page.locator("#who")).to_have_text(f"Signed in as {teacher.name}")
    expect(page.locator("#earlier a")).to_have_text("Made with her key")
    assert secret not in page.url + "".join(sent) and page.context.cookies() == []

    page.get_by_text("Or paste").click()
    page.get_by_label("Earlier draft").fill("A secret draft.")
    link = teacher.site.server.sign_in_link("someone else")
    page.goto(link)
    expect(page.locator("#who")).to_have_text("Signed in as someone else")
    expect(page.get_by_label("Earlier draft")).to_have_value("")
    teacher.press("Sign out")
    expect(page.get_by_label("Your key")).to_be_visible()
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("That link has ended")


def test_a_wrong_key_then_a_paste_that_fails_keeps_her_text(teacher, page):
    def compare(outcome):
        teacher.press("Compare")
        expect(page.locator("#progress")).to_be_visible()
        teacher.finish(next(teacher.client.batches())["id"], [outcome])

    sign_in(page, teacher.site.url, "wrong’key")
    expect(page.get_by_role("alert")).to_contain_text("not valid")
    teacher.sign_in()
    teacher.press("Check the pairing")
    expect(page.get_by_role("alert")).to_contain_text("Choose the files for draft 1")
    paste(page, ESSAY, " ")
    teacher.press("Compare")
    expect(page.get_by_role("alert")).to_contain_text("The new draft")
    page.get_by_label("Later draft").fill("More.")
    compare(Failure("a", Notice("too_many_sentences", "It has too many sentences.")))
    expect(page.get_by_role("alert")).to_contain_text("too many sentences")
    expect(page.get_by_label("Earlier draft")).to_have_value(ESSAY)
    assert list(teacher.client.batches()) == []
    compare(result_of(KEPT))
    expect(page.locator(".sheet")).to_contain_text(KEPT[0])
    expect(page.get_by_label("Earlier draft")).to_have_value("")


def lose_replies(page, path, count):
    """The server gets these requests and answers them, but the page never hears."""

    def lose(route):
        route.fetch()
        route.abort()

    page.route(path, lose, times=count)


def test_pasted_drafts_whose_reply_was_lost_are_stored_once(teacher, page):
    teacher.sign_in()
    paste(page, ESSAY, ESSAY)
    lose_replies(page, "**/v1/batches", 1)
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#progress")).to_be_visible()
    assert len(list(teacher.client.batches())) == 1


def test_a_class_whose_reply_was_lost_is_stored_once(teacher, page):
    with closing(FlakyLink(teacher.site.url, [], lost=[b"POST /v1/uploads?"] * 3)) as link:
        sign_in(page, link.url, teacher.key)
        choose(page, {"ana.txt": ESSAY}, {"ana.txt": ESSAY})
        make = page.get_by_role("button", name="Make the report")
        # The browser also repeats a request by itself.
        while link.lost:
            make.click()
            expect(page.locator("#problem:visible, #progress:visible")).to_have_count(1)
        if make.is_visible():
            make.click()
        expect(page.locator("#progress")).to_be_visible()
    assert len(list(teacher.client.batches())) == 1


def test_a_revoked_key_leaves_nothing_for_the_next_person(teacher, page):
    teacher.sign_in()
    page.get_by_text("Or paste").click()
    page.get_by_label("Earlier draft").fill("A secret draft.")
    choose(page, {"Zed Yarrow.txt": ESSAY}, {"Zed Yarrow.txt": ESSAY})
    expect(page.locator("#students")).to_contain_text("Zed Yarrow")
    revoke_key(teacher.site.ledger, teacher.key)
    page.get_by_role("button", name="Make the report").click()
    expect(page.get_by_role("alert")).to_contain_text("not valid")
    page.get_by_label("Your key").fill(create_key(teacher.site.ledger, "next"))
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


def test_one_of_two_namesakes_is_found_by_name_and_erased(teacher, page):
    def course(title, text):
        pair = {"id": "..", "old": text, "new": text, "metadata": {"student": f"Jo Kim {MARKUP}"}}
        return teacher.client.submit([pair], {"title": title})["id"]

    history, civics = course("History", "Ferries are slow."), course("Civics", "Trams are fast.")
    teacher.sign_in()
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
    assert next(teacher.client.results(history))["error"]["code"] == "erased"
    assert teacher.client.batch(civics)["status"] == "queued"
