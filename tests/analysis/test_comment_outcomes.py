import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft_classifier.comments.requests import requests_in
from redraft_classifier.comments.subjects import subjects_of
from redraft_core.records import Comment, Failure, Pair

THESIS = "Our town should run buses until midnight."
LATE = "The last bus leaves at six, and alot of students work later than that."
UNCLE = "My uncle collects model trains in his garage."
COST = "Night buses would also bring customers to the shops downtown."
OLD = f"{THESIS}\n\n{LATE} {UNCLE}\n\n{COST}\n\nThat is why we need later buses."


def on(passage, text):
    return Comment(text, OLD.index(passage), OLD.index(passage) + len(passage))


def followed(pipeline, new, *comments):
    (result,) = pipeline([Pair("ana", OLD, new, comments=[*comments])])
    return result


def after(sentence, more):
    return OLD.replace(sentence, f"{sentence} {more}")


EXPLAINED = after(LATE, "This means that they must walk home in the dark, which is dangerous.")
SURVEYED = after(UNCLE, "According to a 2019 survey, 43 percent of riders want night buses.")
SPELLED = OLD.replace("alot", "a lot")


@pytest.mark.parametrize(
    ("comment", "new", "passage", "response"),
    [
        (on(LATE, "Why does this matter?"), OLD, "unchanged", "untouched"),
        (on(LATE, "Why does this matter?"), EXPLAINED, "extended", "revised"),
        (on(LATE, "Explain why this matters."), SPELLED, "reworded", "unsure"),
        (on(COST, "Why does this matter?"), EXPLAINED, "unchanged", "untouched"),
        (on(LATE, "Add evidence."), SURVEYED, "unchanged", "unsure"),
        (on(COST, "Add evidence."), SURVEYED, "unchanged", "untouched"),
        (on("alot", "sp"), SPELLED, "reworded", "revised"),
        (on("alot", "sp"), EXPLAINED, "unchanged", "untouched"),
        (on("leaves", "tense"), SPELLED, "unchanged", "unsure"),
        (on(UNCLE, "Off topic"), OLD.replace(f" {UNCLE}", ""), "cut", "removed"),
        (on(" in his garage", "Cut this."), OLD.replace(" in his garage", ""), "cut", "removed"),
        (
            on(COST, "Cite this."),
            OLD.replace("downtown.", "downtown (Kim 4)."),
            "reworded",
            "revised",
        ),
        (
            on(UNCLE, "New paragraph"),
            OLD.replace(f" {UNCLE}", f"\n\n{UNCLE}"),
            "unchanged",
            "revised",
        ),
        (Comment("Why?", *[OLD.index(" My uncle")] * 2), EXPLAINED, "extended", "revised"),
    ],
)
def test_an_anchored_request(pipeline, comment, new, passage, response):
    (outcome,) = followed(pipeline, new, comment).comments
    assert (outcome.asks, outcome.passage, outcome.response) == (True, passage, response)


def test_a_general_comment_is_tied_to_changes_of_its_kind(pipeline):
    objection = "Some people argue that night buses would cost the town too much money."
    new = after(COST, f"\n\n{objection}").replace("alot", "a lot")
    texts = "Needs a counterargument.", "Clarify your thesis.", "Proofread.", "See me."
    result = followed(pipeline, new, *map(Comment, texts))
    tied = [[result.revisions[k].new[0].text for k in each.revisions] for each in result.comments]
    assert tied == [[objection], [], [LATE.replace("alot", "a lot")], []]
    assert [each.response for each in result.comments] == [
        "revised",
        "untouched",
        "revised",
        "unsure",
    ]
    assert {each.passage for each in result.comments} == {None}


def test_a_rewrite_may_have_mended_what_a_general_comment_names(pipeline):
    anew = "Night transit matters. Nurses finish after dark and cannot afford taxis."
    for new, response in ((anew, "unsure"), (EXPLAINED, "untouched")):
        assert followed(pipeline, new, Comment("Proofread.")).comments[0].response == response


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Terrific opening, it really grabbed me!", False),
        ("I'm so sorry that your dog died.", False),
        ("Strong example. Could you add where you found it?", True),
        ("Rewrite the last two lines.", True),
        ("These claims are not supported.", True),
        ("???", True),
        (":)", False),
        ("", False),
    ],
)
def test_requests_are_told_from_praise(text, asks):
    assert bool(requests_in(text)) == asks


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        ("Connect this to your thesis.", ["reasoning"]),
        ("Add a counter-claim.", ["other_side"]),
        ("Your intro needs a statistic.", ["evidence", "introduction"]),
    ],
)
def test_subjects(text, subjects):
    assert subjects_of(text) == subjects


@pytest.mark.parametrize(
    ("comment", "code"),
    [
        (Comment("Hm", 3), "invalid_comment"),
        (Comment("Hm", 9, 3), "invalid_comment"),
        (Comment("Hm", 0, len(OLD) + 1), "invalid_comment"),
        (Comment("Hm" * 60_000), "too_many_comments"),
    ],
)
def test_a_bad_comment_is_named(pipeline, comment, code):
    failure = followed(pipeline, OLD, comment)
    assert isinstance(failure, Failure) and failure.error.code == code


def test_many_comments_on_a_whole_long_draft_are_refused(pipeline):
    old = OLD * 10
    (failure,) = pipeline([Pair("ana", old, old, comments=[Comment("Hm", 0, len(old))] * 500)])
    assert "passages" in failure.error.message


PLACES = st.integers(0, len(OLD))
REWRITTEN = f"{COST}\n\n{THESIS} Work ends late.\n\nThat is why we need later and safer buses."


@settings(max_examples=12, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.text(max_size=30), PLACES, PLACES), max_size=25),
    st.sampled_from([EXPLAINED, REWRITTEN]),
)
def test_any_comments_come_back_in_order_and_change_nothing_else(pipeline, marks, new):
    comments = [Comment(text, *sorted(ends)) for text, *ends in marks]
    result = followed(pipeline, new, *comments)
    assert [Comment(c.text, c.start, c.end) for c in result.comments] == comments
    assert result.revisions == followed(pipeline, new).revisions
    for each in result.comments:
        assert all(result.revisions[k].operation != "nochange" for k in each.revisions)
        if each.passage == "unchanged":
            assert {*OLD[each.start : each.end].split()[1:-1]} <= {*new.split()}
