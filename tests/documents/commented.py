"""A result with a thesis and comments, and rules of every kind, for tests of review and slips."""

import re
import tomllib

import lxml.html
import msgspec

from redraft_core.records import CommentOutcome, Notice
from redraft_core.thesis import describe_thesis
from redraft_documents.reports.feedback import Rule
from tests.documents.results import CLAIM, CUT, EVIDENCE, KEPT, POLISH, change, result_of

RULES_FILE = """
rule = [
  {name="proof", some=["evidence_added"], quote="evidence_added", title="New proof", say="Why?"},
  {name="cuts", some=["deleted"], quote="deleted", title="You made cuts", say="Is there room?"},
  {name="hunch", some=["change"], to="teacher", title="A hunch", say="Try an ending."},
  {name="voice", some=["change"], to="alert", title="Another voice", say="It reads apart."},
]
"""
RULES = msgspec.convert(tomllib.loads(RULES_FILE)["rule"], list[Rule])
LINK = change("", "So riders miss class.", "reasoning", confidence=0.4, verdict="undesirable")
FOR_HER_ALONE = ("A hunch", "Another voice", "Ask Ben", "estimate", "may not be clear", "probably")


def comment(result, text, on=None, passage=None, revisions=(), subjects=(), asks=True):
    start = result.old.index(on) if on else None
    end = start + len(on) if on else None
    response = "revised" if revisions else "untouched"
    return CommentOutcome(text, start, end, "", asks, [*subjects], passage, response, [*revisions])


def with_thesis(result, number=0, confidence=0.9):
    for at, revision in enumerate(result.revisions):
        for quote in revision.old + revision.new:
            quote.role = "thesis" if at == number else "claim"
            quote.role_confidence = confidence
    result.thesis = describe_thesis(result.revisions, is_reversed=False)
    return result


def commented_result(name="Ana Lee", *more, **fields):
    changes = (CLAIM, KEPT, EVIDENCE, LINK, POLISH, CUT, *more)
    result = with_thesis(result_of(*changes, metadata={"student": name}, **fields))
    result.warnings.append(Notice("matched_by_text", "Ask Ben whose they are."))
    result.comments = [
        comment(result, "Great start!", CLAIM[0], "reworded", [0], asks=False),
        comment(result, "Spelling.", "alot", "reworded", [4]),
        comment(result, "Off topic.", CUT[0], "cut", [5]),
        comment(result, "Add evidence.", revisions=[2], subjects=["evidence"]),
        comment(result, "Needs a counterargument.", subjects=["other_side"]),
        comment(result, "Says who?", KEPT[0], "unchanged"),
    ]
    return result


def texts(page, path):
    spaced = re.sub(r"<(p|h3|dd)\b", r" \g<0>", "".join(page))
    nodes = lxml.html.fromstring(spaced).xpath(path)
    return [" ".join(node.text_content().split()) for node in nodes]
