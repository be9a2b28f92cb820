"""What a student is handed back. It says only what is certain, or whose reading it is."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from redraft_core.records import Outcome, Passage, Result
from redraft_core.review import corrected
from redraft_documents.origin import Origin
from redraft_documents.reports import wording
from redraft_documents.reports.changes import sentences
from redraft_documents.reports.feedback import Note, Rule, feedback
from redraft_documents.reports.passages import Commented, commented
from redraft_documents.reports.thesis_reading import DOUBT, ThesisReading, read_thesis

MOST_REMARKS = 3
TICKS = {
    True: "Your teacher marked this as done.",
    False: "Your teacher marked this as still to do.",
}

_MOST_COMMENTS_IN_TEXT = 12
_QUOTED_CHARACTERS = 200
_BECAME: dict[Passage, str] = {
    "unchanged": "This passage is unchanged.",
    "reworded": "You reworded this passage.",
    "extended": "You added to this passage.",
    "cut": "You cut this passage.",
}


class SlipComment(NamedTuple):
    text: str
    # The rest are empty for a general comment that she has not ticked.
    passage: str
    became: str
    tick: bool | None

    @property
    def outcome(self) -> str:
        return f"{self.became} {'' if self.tick is None else TICKS[self.tick]}".strip()


class SlipRemark(NamedTuple):
    # Empty where the words are the teacher's.
    title: str
    text: str
    quote: str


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
        slip.thesis = read_thesis(outcome)
        slip.comments = [_comment(outcome, c) for c in sorted(commented(outcome), key=_urgency)]
        slip.comment_count = len(slip.comments)
        slip.remarks = [*map(_remark, on_slip(notes))]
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
    return "\n\n".join(filter(None, ("\n".join(filter(None, part)) for part in _parts(slip))))


def _parts(slip: Slip) -> Iterator[list[str]]:
    yield [": ".join(filter(None, ("Your revision", slip.drafts))), slip.headline, *slip.cautions]
    if slip.note:
        yield ["From your teacher", slip.note]
    if thesis := slip.thesis:
        said = (
            f"{each.draft}: “{each.text}” {DOUBT if each.is_doubtful else ''}".strip()
            for each in thesis.statements
        )
        yield [thesis.title, *said, thesis.change]
    if slip.comments:
        yield ["Comments on your earlier draft", *map(_comment_text, slip.comments), slip.more]
    if slip.remarks:
        yield ["For the next draft", *map(_remark_text, slip.remarks)]


def _comment_text(comment: SlipComment) -> str:
    passage = comment.passage and f"On {_quoted(comment.passage)}"
    return _item(comment.text, passage, comment.outcome)


def _remark_text(remark: SlipRemark) -> str:
    return _item(remark.title, remark.text, remark.quote and _quoted(remark.quote))


def _item(*lines: str) -> str:
    return "- " + "\n  ".join(filter(None, lines))


def _quoted(text: str) -> str:
    return f"“{textwrap.shorten(text, _QUOTED_CHARACTERS, placeholder='…')}”"


def _headline(result: Result) -> str:
    """Without the counts of content and surface, which are estimates."""
    summary = result.summary
    if wording.status(summary) == "unchanged":
        return wording.headline(summary)
    changes = wording.counted(summary.changes, "change") if summary.changes else "New paragraphing"
    before = wording.counted(summary.words.old, "word")
    return f"{changes}. {before} before, {summary.words.new:,} after."


def _urgency(each: Commented) -> tuple[bool, bool, bool, bool]:
    """Requests come before praise, and first those that were left untouched."""
    comment = each.comment
    is_untouched = comment.passage == "unchanged" or comment.response == "untouched"
    return each.tick is not False, not comment.asks, each.tick is True, not is_untouched


def _comment(result: Result, each: Commented) -> SlipComment:
    comment = each.comment
    became = _BECAME[comment.passage] if comment.passage and each.is_anchored else ""
    return SlipComment(" ".join(comment.text.split()), sentences(each.sentences), became, each.tick)


def _remark(note: Note) -> SlipRemark:
    sure = (revision for revision in note.quotes if not wording.is_doubtful(revision))
    quote = next((sentences(revision.new or revision.old) for revision in sure), "")
    if note.own_words:
        return SlipRemark("", note.own_words, quote)
    return SlipRemark(note.rule.title, note.rule.say, quote)
