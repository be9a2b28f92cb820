"""The worksheets of a label sheet, a row of each, and how their cells hold text."""

import hashlib
import re
from typing import NamedTuple

from redraft_core.words import tokens

JUDGEMENTS = ("desirable", "undesirable")
YES, NO = "yes", "no"
REMOVE, PASS_ON = "remove", "pass on"
# In UTF-16 units.
CELL_LIMIT = 32_767

LINE_BREAK = re.compile("\r\n?|[\v\f]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0e-\x1f\ufffe\uffff]")


class LabelRow(NamedTuple):
    """It holds its whole pair, so rows can be sorted, cut and merged."""

    pair: str
    student: str
    name: str
    sentence_before: str
    old: str
    new: str
    purpose: str
    # Left empty: the model's guess is too weak to pass for a label when nobody touches it.
    desirability: str
    confirmed: str
    suggested_purpose: str
    suggested_desirability: str
    section: str
    drafts: str
    old_draft: str
    new_draft: str
    # As JSON.
    comments: str


class CommentRow(NamedTuple):
    name: str
    drafts: str
    comment: str
    passage: str
    passage_now: str
    responded: str
    suggested_response: str
    start: str
    key: str


class RemarkRow(NamedTuple):
    name: str
    drafts: str
    title: str
    remark: str
    goes_to: str
    action: str
    own_words: str
    rule: str
    key: str


class PairRow(NamedTuple):
    name: str
    section: str
    drafts: str
    note: str
    old_thesis: str
    new_thesis: str
    problem: str
    pair: str
    # Ties the other worksheets' rows to this one: merged sheets may repeat a pair's id.
    key: str
    # The whole outcome, packed. It runs on in further columns where one cell is too small.
    record: str


def storable(text: str) -> str:
    return _NOT_IN_XML.sub(" ", LINE_BREAK.sub("\n", text))


def fits_a_cell(text: str) -> bool:
    return len(text.encode("utf-16-le")) // 2 < CELL_LIMIT


def text_key(*texts: str) -> str:
    """The same for texts whatever a spreadsheet did to their spaces and quotation marks."""
    return "\n".join(" ".join(tokens(storable(text))) for text in texts)


def short_key(*texts: str) -> str:
    # The letter keeps a spreadsheet from reading it as a number.
    return "k" + hashlib.sha256(ascii(text_key(*texts)).encode()).hexdigest()[:12]
