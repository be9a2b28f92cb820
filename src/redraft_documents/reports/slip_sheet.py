"""Fitting a slip to one sheet of A4 or Letter, by counting the lines of slip.css."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from redraft_documents.reports.lines import count_lines, shortened
from redraft_documents.reports.pages import render
from redraft_documents.reports.slip import Slip, SlipComment
from redraft_documents.reports.thesis_reading import DOUBT

# Letter is the shorter sheet and A4 the narrower. All heights are in lines of text.
_SHEET = 49.0
_MASTHEAD = 5.5
_SECTION = 2.0
_GAP = 0.4
# In ems.
_WIDTH = 46.0
_NAME_WIDTH = 28.0
_STATEMENT_WIDTH = 39.0

# A comment keeps this many lines, and this many comments show, before anything else stays long.
_FEWEST_COMMENT_LINES = 3
_FEWEST_COMMENTS = 4
_FEWEST_NOTE_LINES = 8


def slips_page(slips: Sequence[Slip], title: str) -> Iterator[str]:
    """Of slips that are already `fitted`."""
    return render("slips.html", slips=slips, title=title, doubt=DOUBT)


def fitted(slip: Slip) -> Slip:
    """Gives up length first, then the last comments, then the end of the note."""
    slip = replace(
        slip,
        student=shortened(slip.student, 1, _NAME_WIDTH),
        section=shortened(slip.section, 1, _WIDTH / 3),
        # No more than these could fit at a line each.
        comments=slip.comments[: int(_SHEET / (1 + _GAP))],
    )
    for lines in (12, 6, _FEWEST_COMMENT_LINES):
        short = _shortened(slip, lines)
        if (excess := _height(short) - _SHEET) <= 0:
            return short

    def drop_comments(excess: float, kept: int) -> float:
        while excess > 0 and len(short.comments) > kept:
            excess -= _comment_height(short.comments.pop())
        return excess

    excess = drop_comments(excess, _FEWEST_COMMENTS)
    note_lines = count_lines(short.note, _WIDTH)
    allowed = max(int(note_lines - max(excess, 0)), min(note_lines, _FEWEST_NOTE_LINES))
    short.note = shortened(short.note, allowed, _WIDTH)
    drop_comments(excess - (note_lines - allowed), 0)
    return short


def _shortened(slip: Slip, lines: int) -> Slip:
    """No text but the note keeps more than `lines`, and what is only quoted keeps a third."""
    quoted = lines // 3
    thesis = slip.thesis and slip.thesis._replace(
        statements=[
            each._replace(text=shortened(each.text, lines, _STATEMENT_WIDTH))
            for each in slip.thesis.statements
        ]
    )
    comments = [
        each._replace(
            text=shortened(each.text, lines, _WIDTH),
            passage=shortened(each.passage, min(quoted, 2), _WIDTH - 3),
        )
        for each in slip.comments
    ]
    remarks = [
        each._replace(
            title=shortened(each.title, 1, _WIDTH - 3),
            text=shortened(each.text, lines, _WIDTH),
            quote=shortened(each.quote, quoted, _WIDTH - 3),
        )
        for each in slip.remarks
    ]
    return replace(slip, thesis=thesis, comments=comments, remarks=remarks)


def _height(slip: Slip) -> float:
    height = _MASTHEAD + sum(count_lines(caution, _WIDTH) for caution in slip.cautions)
    if slip.note:
        height += _SECTION + count_lines(slip.note, _WIDTH)
    if slip.thesis:
        height += _SECTION + sum(
            _GAP + count_lines(each.text, _STATEMENT_WIDTH) + each.is_doubtful
            for each in slip.thesis.statements
        )
    if slip.comment_count:
        # One line is kept for saying how many more there are.
        height += _SECTION + 1 + sum(map(_comment_height, slip.comments))
    if slip.remarks:
        height += _SECTION + sum(
            _GAP
            + bool(each.title)
            + count_lines(each.text, _WIDTH)
            + count_lines(each.quote, _WIDTH - 3)
            for each in slip.remarks
        )
    return height


def _comment_height(comment: SlipComment) -> float:
    lines = count_lines(comment.text, _WIDTH) + count_lines(comment.passage, _WIDTH - 3)
    return _GAP + lines + bool(comment.outcome)
