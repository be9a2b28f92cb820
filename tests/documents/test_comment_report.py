"""Her comments, her corrections and what is hers alone, on the student's page."""

import lxml.html
import pytest

from redraft_core.records import CorrectedLabel, CorrectedRemark, CorrectedThesis, Review, Tick
from redraft_documents.reports.class_report import ClassReport
from redraft_documents.reports.notebook import notebook_html
from redraft_documents.reports.passages import commented
from redraft_documents.reports.portfolios import Portfolio
from redraft_documents.reports.student import pair_page, pair_slip
from tests.documents.commented import (
    FOR_HER_ALONE,
    RULES,
    comment,
    commented_result,
    texts,
    with_thesis,
)
from tests.documents.results import CLAIM, CUT, EVIDENCE, KEPT, POLISH, change, result_of, same

CONTROLS = "//main//*[self::button or self::select or self::textarea or @data-field]"


def her_view(result):
    return "".join(ClassReport(RULES).student_page(Portfolio({0: result}), 0, for_teacher=True))


def test_each_comment_stands_beside_its_passage_or_the_changes_of_its_kind():
    page = pair_page(commented_result(), RULES)
    rows = "//*[@class='comments']/ol/li"
    assert texts(page, f"{rows}/div[1]") == [
        "Reworded Praise or aside Great start!",
        "Reworded Request Spelling.",
        "Cut Request Off topic.",
        "General Request Add evidence.",
        "General Request Needs a counterargument.",
        "Unchanged Request Says who?",
    ]
    assert texts(page, f"{rows}[2]//*[self::q or self::dd]") == ["alot", *POLISH[:2]]
    assert texts(page, f"{rows}[3]//dd") == [CUT[0], "No longer there."]
    assert texts(page, f"{rows}[4]/div[2]") == [
        f"Redraft found 1 change to evidence: {EVIDENCE[1]} Added"
    ]
    assert texts(page, f"{rows}[5]/div[2]") == ["Redraft found no change to the other side."]
    assert texts(page, f"{rows}[6]//dl") == [f"Both drafts {KEPT[0]}"]


@pytest.mark.parametrize(
    ("start", "end", "passage"),
    [(0, 0, "One."), (4, 4, "One."), (4, 5, "One."), (5, 5, "Two."), (12, 12, "Three.")],
)
def test_a_point_belongs_to_the_sentence_that_it_ends(start, end, passage):
    result = result_of(same("One."), same("Two."), same("Three."))
    result.comments = [comment(result, "Why?", "One.", "unchanged")]
    result.comments[0].start, result.comments[0].end = start, end
    assert commented(result)[0].passage == passage
    # Unchanged sentences share a row, and the link leads to it.
    page = pair_page(result, RULES)
    assert texts(page, "//*[@id=substring(//*[@class='comments']//a/@href, 2)]/div[1]") == [
        "One. Two. Three."
    ]


def test_many_comments_on_the_whole_essay_do_not_each_repeat_it():
    result = result_of(*(same(f"Sentence {n} {'goes on ' * 20}.") for n in range(300)))
    plain = len(pair_page(result, RULES))
    result.comments = [comment(result, "Why?", result.old.strip(), "unchanged")] * 100
    assert len(pair_page(result, RULES)) < plain + 100 * 3_000


def test_what_is_hers_alone_is_only_in_her_view():
    result = commented_result()
    hers = texts(her_view(result), "//main")[0]
    assert all(private in hers for private in FOR_HER_ALONE) and texts(her_view(result), CONTROLS)
    for page in (pair_page(result, RULES), pair_slip(result, RULES)):
        assert "New proof" in page and not texts(page, CONTROLS)
        assert not [private for private in FOR_HER_ALONE if private in texts(page, "//body")[0]]
    notebook = notebook_html(result)
    assert "probably left untouched" in notebook and "data-field" not in notebook


def test_a_page_shows_her_corrections_beside_the_models_reading():
    result = commented_result()
    result.review = Review(
        labels=[CorrectedLabel(2, "general"), CorrectedLabel(3, "reasoning")],
        remarks=[CorrectedRemark("cuts", ""), CorrectedRemark("hunch", "End <b>well</b>.")],
        ticks=[Tick(5, True)],
        note="See <i>me</i>.",
    )
    page = pair_page(result, RULES)
    assert texts(page, "//*[@class='why'][p]") == [
        "General content Added The teacher’s label. Redraft read evidence.",
        "Reasoning Added Confirmed by the teacher.",
    ]
    assert texts(page, "//*[contains(@class, 'notes')]/li") == ["End <b>well</b>."]
    assert texts(page, "//*[contains(@class, 'note written')]") == ["See <i>me</i>."]
    assert texts(page, "//*[contains(@class, 'ticked')]") == ["Your teacher marked this as done."]
    assert texts(her_view(result), "//*[contains(@class, 'estimate')]")[-1].endswith("untouched.")


@pytest.mark.parametrize(
    ("confidence", "review", "heading", "is_doubted"),
    [
        (0.9, None, "What Redraft read as the thesis Changed.", False),
        (0.3, None, "What Redraft read as the thesis", True),
        (0.3, CorrectedThesis([0], [0]), "Thesis Changed.", False),
        (0.3, CorrectedThesis([], [0]), "Thesis New: the earlier draft had none.", False),
        (0.9, CorrectedThesis(), "Thesis Neither draft has one.", False),
    ],
)
def test_a_thesis_is_redrafts_reading_until_she_confirms_it(
    confidence, review, heading, is_doubted
):
    result = with_thesis(result_of(CLAIM, change("A.", "B.", "claim")), confidence=confidence)
    result.review = Review(thesis=review)
    page, slip = pair_page(result, []), pair_slip(result, [])
    assert texts(page, "//*[@class='thesis']//h3") == [heading]
    assert ("is unsure that" in page) == is_doubted
    assert texts(slip, "//h2") == ([] if is_doubted else [heading])


def test_each_steps_controls_name_that_pairs_own_position():
    first, second = result_of(KEPT, EVIDENCE), result_of(KEPT, same(EVIDENCE[1]), POLISH)
    first.metadata, second.metadata = {"drafts": [1, 2]}, {"drafts": [2, 3]}
    page = "".join(ClassReport(RULES).student_page(Portfolio({4: second, 9: first}), 4, True))
    for step, position in ((1, 9), (2, 4)):
        named = lxml.html.fromstring(page).xpath(f"//*[@id='pair{step}']//@data-position")
        assert set(named) == {str(position)}
