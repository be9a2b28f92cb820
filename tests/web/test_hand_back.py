"""Printing slips, and taking comments with the drafts, in Chromium."""

import json
from random import Random

import pytest
from playwright.sync_api import expect

from redraft_core.records import CorrectedRemark, Failure, Notice, Review, Tick
from redraft_documents.reports.class_report import report_files
from redraft_documents.reports.folder import write_report
from redraft_evaluation.benchmarks.documents_samples import zip_of
from redraft_jobs.tables import pairs
from tests.documents.commented import RULES, comment, commented_result, with_thesis
from tests.documents.results import CUT, EVIDENCE, change, result_of
from tests.web.teacher import MARKUP, choose, printed_sheets, upload

PROSE = ["the", "a", "students", "evidence", "should", "explain", "why", "it", "matters,", "more."]
VOCABULARIES = [
    PROSE,
    [word.upper() for word in PROSE],
    ["W" * 90, "mmm"],
    ["字" * 7],
    ["a\n", "\r"],
]


def overfull(number):
    """Every part at its longest for the first of each vocabulary, and at random after."""
    random, vocabulary = Random(number), VOCABULARIES[number % len(VOCABULARIES)]

    def amount(most):
        return most if number < len(VOCABULARIES) else round(most * random.random() ** 2)

    def words(most):
        return " ".join(random.choices(vocabulary, k=amount(most) + 1))[:4_000]

    thesis = change(words(150), f"{words(150)} too.", "claim")
    about = {"student": f"N{number}x {words(30)}", "section": words(20), "drafts": [1, 2]}
    result = result_of(thesis, change("", words(80), "evidence"), CUT, metadata=about)
    with_thesis(result)
    result.warnings += [Notice("lost_letters", ""), Notice("not_english", "")]
    anchors = random.choices([thesis[0], thesis[0][30:50]], k=amount(30))
    result.comments = [comment(result, words(90), on, "unchanged") for on in anchors]
    result.review = Review(
        remarks=[CorrectedRemark(name, words(200)) for name in ("proof", "hunch")],
        ticks=[Tick(at, False) for at in range(len(result.comments))],
        note=words(700),
    )
    return result


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_however_full_each_slip_prints_to_one_sheet(page, tmp_path, paper):
    results = [*map(overfull, range(12)), Failure("N12x", Notice("missing_draft", ""))]
    write_report(report_files(results, RULES), tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    page.get_by_role("link", name="Slips").click()
    expect(page.locator(".slip")).to_have_count(len(results))
    sheets = printed_sheets(page, paper)
    assert len(sheets) == len(results)
    assert all("isnotagrade." in sheet for sheet in sheets)
    for number in range(len(results)):
        assert sum(f"N{number}x" in sheet for sheet in sheets) == 1
    (fullest,) = (sheet for sheet in sheets if "N0x" in sheet)
    for part in ("Fromyourteacher", "thesis", "stilltodo", "morecomments", "Forthenextdraft"):
        assert part in fullest


def test_a_folders_student_page_leads_to_the_slip(page, tmp_path):
    write_report(report_files([commented_result()], RULES), tmp_path)
    page.goto((tmp_path / "students/001-ana-lee.html").as_uri())
    page.get_by_role("link", name="slip").click()
    expect(page.locator(".slip")).to_contain_text("Says who?")
    assert len(printed_sheets(page)) == 1


def test_served_slips_print_one_at_a_time_or_all_at_once(teacher, page):
    names = ["Ana Lee", MARKUP, "Cy Fox"]
    batch = teacher.report([*map(commented_result, names)], "Period 3")
    teacher.sign_in(f"#{batch}/students/002.html")
    page.get_by_label("Your note").fill("Well done.")
    page.get_by_role("link", name="slip").click()
    expect(page.locator(".slip")).to_contain_text("Well done.")
    (sheet,) = printed_sheets(page)
    assert "onerror" in sheet and not [word for word in ("Signedin", "Next→") if word in sheet]
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".slip h1")).to_have_text("Cy Fox")
    assert teacher.download(page.get_by_role("button", name="Download"))[0] == "Cy Fox slip.html"

    page.get_by_role("link", name="The student’s page").click()
    page.get_by_role("link", name="Period 3").click()
    page.get_by_role("link", name="Slips").click()
    expect(page.locator(".slip h1")).to_have_text(names)
    assert ["Welldone." in sheet for sheet in printed_sheets(page)] == [False, True, False]


def submitted_comments(teacher):
    expect(teacher.page.locator("#progress")).to_be_visible()
    (batch,) = teacher.client.batches()
    with teacher.site.ledger.read() as db:
        rows = db.execute(pairs.select().filter_by(batch_id=batch["id"]).order_by("position"))
        return [json.loads(row.record).get("comments", []) for row in rows]


def test_pasted_comments_are_tied_to_the_words_that_they_quote(teacher, page):
    teacher.sign_in()
    page.get_by_text("Or paste").click()
    page.get_by_label("Earlier draft").fill("🚌 Buses aren’t good.")
    page.get_by_label("Later draft").fill(EVIDENCE[1])
    typed = '- "aren\'t good": Says who?\n\n“Trams” are better.\n2. Cite.'
    page.get_by_label("Comments that you gave").fill(typed)
    teacher.press("Compare")
    assert submitted_comments(teacher) == [
        [
            {"text": "Says who?", "start": 8, "end": 19},
            {"text": "“Trams” are better."},
            {"text": "Cite."},
        ]
    ]


def test_marked_up_copies_are_counted_in_the_pairing_and_sent(teacher, page):
    drafts = {"Ana Lee.txt": "Buses are bad. They come late.", "Ben Roy.txt": "Trams are fine."}
    teacher.sign_in()
    marked_up = upload("marked.zip", zip_of({"Ana Lee.txt": "Please add a counterargument."}))
    page.locator("#upload").get_by_label("Your comments").set_input_files(marked_up)
    choose(page, drafts, drafts)
    expect(page.locator("#tally")).to_contain_text("Comments found for 1 student.")
    expect(page.locator("#students li").filter(has_text="1 comment")).to_contain_text("Ana Lee")
    page.get_by_label("Add your comments").set_input_files(upload("Ben Roy.txt", "Cite a source."))
    expect(page.locator("#tally")).to_contain_text("Comments found for 2 students.")
    teacher.press("Undo")
    expect(page.locator("#tally")).to_contain_text("Comments found for 1 student.")
    page.reload()
    teacher.press("Make the report")
    assert submitted_comments(teacher) == [[{"text": "Please add a counterargument."}], []]
