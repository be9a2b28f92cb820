"""Fitting a slip to one sheet of A4 or Letter, by counting the lines of slip.css."""

from dataclasses import replace

from redraft_documents.reports.lines import count_lines, shortened
from redraft_documents.reports.slip import Slip, SlipComment

# Letter is the shorter sheet and A4 the narrower. All heights are in lines of text.
_SHEET = 49.0
_MASTHEAD = 5.5
_SECTION = 2.0
_GAP = 0.4
# In ems.
_WIDTH = 46.0
_NAME_WIDTH = 28.0
_STATEMENT_WIDTH = 40.0
_QUOTE_WIDTH = _BOLD_WIDTH = 42.0
# What is left after "Words unchanged:".
_PASSAGE_WIDTH = 38.0

_FEWEST_LINES = 3
_FEWEST_COMMENTS = 4
_FEWEST_NOTE_LINES = 8


def fitted(slip: Slip) -> Slip:
    """Gives up the ends of long texts first, then the last comments, then the end of the note."""
    slip = replace(
        slip,
        student=shortened(slip.student, 1, _NAME_WIDTH),
        section=shortened(slip.section, 1, _WIDTH / 3),
        # No more than these could fit at a line each.
        comments=slip.comments[: int(_SHEET / (1 + _GAP))],
    )
    for comment_lines, other_lines in ((12, 12), (6, 6), (_FEWEST_LINES, 5)):
        short = _shortened(slip, comment_lines, other_lines)
        if _height(short) <= _SHEET:
            return short
    _drop_comments(short, _FEWEST_COMMENTS)
    if _height(short) > _SHEET:
        short = _shortened(short, _FEWEST_LINES, _FEWEST_LINES)
    if (excess := _height(short) - _SHEET) > 0:
        room = int(count_lines(short.note, _WIDTH) - excess)
        short.note = shortened(short.note, max(room, _FEWEST_NOTE_LINES), _WIDTH)
        _drop_comments(short, 0)
    return short


def _drop_comments(slip: Slip, fewest: int) -> None:
    excess = _height(slip) - _SHEET
    while excess > 0 and len(slip.comments) > fewest:
        excess -= _comment_height(slip.comments.pop())


def _shortened(slip: Slip, comment_lines: int, lines: int) -> Slip:
    """`lines` is for a thesis or a remark. What is only quoted keeps a third as many."""
    thesis = slip.thesis and slip.thesis._replace(
        statements=[
            each._replace(text=shortened(each.text, lines, _STATEMENT_WIDTH))
            for each in slip.thesis.statements
        ]
    )
    comments = [
        each._replace(
            text=shortened(each.text, comment_lines, _WIDTH),
            passage=shortened(each.passage, min(comment_lines // 3, 2), _PASSAGE_WIDTH),
        )
        for each in slip.comments
    ]
    remarks = [
        each._replace(
            title=shortened(each.title, 1, _BOLD_WIDTH),
            text=shortened(each.text, lines, _WIDTH),
            quote=shortened(each.quote, (lines + 1) // 3, _QUOTE_WIDTH),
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
            _GAP + count_lines(each.text, _STATEMENT_WIDTH) for each in slip.thesis.statements
        )
    if slip.comment_count:
        # One line is kept for saying how many more there are.
        height += _SECTION + _GAP + 1 + sum(map(_comment_height, slip.comments))
    if slip.remarks:
        height += _SECTION + sum(
            _GAP
            + (1 if each.title else 0)
            + count_lines(each.text, _WIDTH)
            + count_lines(each.quote, _QUOTE_WIDTH)
            for each in slip.remarks
        )
    return height


def _comment_height(comment: SlipComment) -> float:
    lines = count_lines(comment.text, _WIDTH) + count_lines(comment.in_context, _PASSAGE_WIDTH)
    return _GAP + lines + (0 if comment.tick is None else 1)
