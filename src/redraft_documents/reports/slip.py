"""What a student is handed back. It says only what is certain, or whose reading it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from redraft_core.records import Outcome, Passage, Result, Revision
from redraft_core.review import corrected
from redraft_core.words import LETTER_OR_DIGIT
from redraft_documents.origin import Origin
from redraft_documents.reports import wording
from redraft_documents.reports.changes import sentences
from redraft_documents.reports.feedback import Note, Rule, feedback
from redraft_documents.reports.lines import shortened
from redraft_documents.reports.passages import Commented, commented
from redraft_documents.reports.thesis_reading import ThesisReading, read_thesis

MOST_REMARKS = 3
TICKS = {
    True: "Your teacher marked this as done.",
    False: "Your teacher marked this as still to do.",
}

_MOST_COMMENTS_IN_TEXT = 12
_QUOTED_EMS = 100
_BECAME: dict[Passage, str] = {
    # Its formatting, which is not read, may have changed.
    "unchanged": "Words unchanged:",
    "reworded": "You reworded:",
    "extended": "You added to:",
    "cut": "You cut:",
}


class SlipComment(NamedTuple):
    text: str
    # Both are empty for a general comment.
    became: str
    passage: str
    around: tuple[str, str]
    tick: bool | None

    @property
    def in_context(self) -> str:
        return self.passage.join(self.around)


class SlipRemark(NamedTuple):
    # Empty where the words are the teacher's.
    title: str
    text: str
    quote: str = ""
    is_removed: bool = False


@dataclass
class Slip:
    student: str
    section: str
    drafts: str
    cautions: list[str]
    headline: str = ""
    thesis: ThesisReading | None = None
    comments: list[SlipComment] = field(default_factory=list)
    comment_count: int = 0
    remarks: list[SlipRemark] = field(default_factory=list)
    note: str = ""

    @property
    def more(self) -> str:
        left_out = self.comment_count - len(self.comments)
        return f"And {wording.counted(left_out, 'more comment')}." if left_out else ""


def slip_of(outcome: Outcome, origin: Origin, notes: Sequence[Note]) -> Slip:
    """From an outcome that is already `corrected`, and its remarks for the student."""
    drafts = " to ".join(origin.draft_names) if origin.drafts else ""
    slip = Slip(origin.student, origin.section, drafts, wording.cautions(outcome))
    if isinstance(outcome, Result):
        slip.headline = _headline(outcome)
        slip.thesis = _sure_thesis(outcome)
        comments = sorted(filter(_says_something, commented(outcome)), key=_urgency)
        slip.comments = [*map(_comment, comments)]
        slip.comment_count = len(slip.comments)
        slip.remarks = [*_remarks(on_slip(notes))]
        slip.note = outcome.review.note.strip() if outcome.review else ""
    return slip


def on_slip(notes: Sequence[Note]) -> list[Note]:
    """What she wrote or passed on herself is never crowded out by the rules' own remarks."""
    chosen = sorted(range(len(notes)), key=lambda at: not notes[at].own_words)[:MOST_REMARKS]
    return [notes[at] for at in sorted(chosen)]


def slip_text(outcome: Outcome, rules: Sequence[Rule]) -> str:
    """The slip as plain text, to post as a comment in an LMS. It does not name the student."""
    outcome = corrected(outcome)
    notes = feedback(outcome, rules).for_student if isinstance(outcome, Result) else []
    slip = slip_of(outcome, Origin.of(outcome), notes)
    del slip.comments[_MOST_COMMENTS_IN_TEXT:]
    return "\n\n".join("\n".join(filter(None, lines)) for lines in _parts(slip))


def _parts(slip: Slip) -> Iterator[list[str]]:
    title = f"Your revision: {slip.drafts}" if slip.drafts else "Your revision"
    yield [title, slip.headline, *slip.cautions]
    if slip.note:
        yield ["From your teacher", slip.note]
    if thesis := slip.thesis:
        said = (f"{each.draft}: “{each.text}”" for each in thesis.statements)
        yield [thesis.title, *said, thesis.change]
    if slip.comments:
        yield ["Comments on your earlier draft", *map(_comment_text, slip.comments), slip.more]
    if slip.remarks:
        yield ["For the next draft", *map(_remark_text, slip.remarks)]


def _comment_text(comment: SlipComment) -> str:
    passage = comment.passage and f"{comment.became} {_quoted(comment.passage)}"
    if any(comment.around):
        passage += f" in “{comment.in_context}”"
    return _item(comment.text, passage, "" if comment.tick is None else TICKS[comment.tick])


def _remark_text(remark: SlipRemark) -> str:
    if not remark.quote:
        return _item(remark.title, remark.text)
    label = "Removed: " if remark.is_removed else ""
    return _item(remark.title, remark.text, label + _quoted(remark.quote))


def _item(*lines: str) -> str:
    return "- " + "\n  ".join(filter(None, lines))


def _quoted(text: str) -> str:
    return f"“{shortened(text, 1, _QUOTED_EMS)}”"


def _headline(result: Result) -> str:
    """Without the counts of content and surface, which are estimates."""
    summary = result.summary
    if wording.status(summary) == "unchanged":
        return wording.headline(summary)
    changes = wording.counted(summary.changes, "change") if summary.changes else "New paragraphing"
    before = wording.counted(summary.words.old, "word")
    return f"{changes}. {before} before, {summary.words.new:,} after."


def _sure_thesis(result: Result) -> ThesisReading | None:
    """A doubtful one is likelier wrong than right. The earlier one matters only if it changed."""
    reading = read_thesis(result)
    if not (reading and reading.statements and result.thesis):
        return reading
    if reading.statements[-1].is_doubtful or not (reading.change or result.thesis.new):
        return None
    if reading.change and result.thesis.change != "reworded":
        return reading
    return reading._replace(statements=reading.statements[-1:])


def _urgency(each: Commented) -> tuple[bool, bool, bool, bool]:
    """Requests come before praise, and first those that were left untouched."""
    comment = each.comment
    is_untouched = comment.passage == "unchanged" or comment.response == "untouched"
    return each.tick is not False, not comment.asks, each.tick is True, not is_untouched


def _says_something(each: Commented) -> bool:
    return each.comment.asks or bool(LETTER_OR_DIGIT.search(each.comment.text))


def _comment(each: Commented) -> SlipComment:
    comment, became = each.comment, ""
    if each.is_anchored:
        # Under praise, that a passage is unchanged would read as a reproach.
        is_told = comment.asks or comment.passage == "cut"
        became = _BECAME[comment.passage] if comment.passage and is_told else "On:"
    return SlipComment(" ".join(comment.text.split()), became, each.passage, each.around, each.tick)


def _remarks(notes: Sequence[Note]) -> Iterator[SlipRemark]:
    """No sentence is quoted twice."""
    quoted: list[Revision] = []
    for note in notes:
        title, text = ("", note.own_words) if note.own_words else (note.rule.title, note.rule.say)
        if revision := next((each for each in note.quotes if each not in quoted), None):
            quoted.append(revision)
            yield SlipRemark(title, text, sentences(revision.new or revision.old), not revision.new)
        else:
            yield SlipRemark(title, text)
