"""A result as a diff for the terminal. It reads the same with the colours stripped."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from click import style

from redraft_core.records import CommentOutcome, Response, Result, Revision
from redraft_documents.reports import wording
from redraft_documents.reports.changes import Side, sentences, stretches
from redraft_documents.reports.feedback import Note, Rule, feedback
from redraft_documents.reports.outline import is_doubtful, thesis_change
from redraft_documents.reports.passages import commented
from redraft_documents.text import printable

_SIGNS: dict[Side, tuple[str, str, str]] = {
    "old": ("-", "[-{}-]", "red"),
    "new": ("+", "{{+{}+}}", "green"),
}
_ESTIMATES: dict[Response, str] = {
    "revised": "It seems to have been acted on.",
    "removed": "The request went with the passage.",
    "untouched": "It seems not to have been acted on.",
    "unsure": "Redraft cannot tell whether it was acted on.",
}
_PARTS = {"heading": "heading", "references": "sources"}


def diff_lines(result: Result, rules: Sequence[Rule]) -> Iterator[str]:
    summary = result.summary
    yield style(wording.headline(summary), bold=True)
    yield f"{summary.words.old:,} words before, {summary.words.new:,} after."
    yield from _thesis_lines(result)
    yield from _change_lines(result)
    yield from _comment_lines(result)
    given = feedback(result, rules)
    yield from _note_lines("For the next draft", given.for_student)
    yield from _note_lines("Suggestions for you alone; many are wrong", given.suggestions)
    yield from _note_lines("For you alone", given.alerts)


def _change_lines(result: Result) -> Iterator[str]:
    for is_same, run in groupby(result.revisions, key=lambda each: each.operation == "nochange"):
        if is_same:
            same = sum(len(each.new) for each in run if each.part == "body")
            if same and result.summary.changes:
                yield style(f"\n  ... {wording.counted(same, 'sentence')} unchanged", dim=True)
            continue
        for revision in run:
            yield f"\n{_title(revision)}"
            if revision.operation == "move" and not revision.edits:
                yield f"  > {_side(result, revision, 'new')}"
                continue
            for side, (sign, _, colour) in _SIGNS.items():
                if getattr(revision, side):
                    yield f"  {style(sign, fg=colour)} {_side(result, revision, side)}"
            if hint := wording.reasoning_hint(revision):
                yield style(f"    {hint}", italic=True)


def _thesis_lines(result: Result) -> Iterator[str]:
    if not result.thesis:
        return
    yield f"\n{style('Thesis', bold=True)}: {thesis_change(result)}"
    before = result.thesis.old if result.thesis.change != "none" else []
    for name, quotes in (("was", before), ("is", result.thesis.new)):
        if quotes:
            doubt = style(" (unsure)", dim=True) if is_doubtful(quotes) else ""
            yield f"  {name:3} {printable(sentences(quotes))}{doubt}"


def _comment_lines(result: Result) -> Iterator[str]:
    if result.comments:
        yield f"\n{style('Your comments', bold=True)}"
    for each in commented(result):
        comment = each.comment
        yield f"  {_one_line(comment.text)}"
        if each.is_anchored:
            yield style(f"    On: {_one_line(each.passage)}", dim=True)
        if comment.passage or comment.asks:
            yield f"    {_became(comment)}"


def _became(comment: CommentOutcome) -> str:
    """What is certain comes first."""
    estimate = _ESTIMATES[comment.response] if comment.asks else ""
    if comment.passage:
        return f"{wording.PASSAGE_NAMES[comment.passage]}. {estimate}".strip()
    about = " or ".join(wording.SUBJECT_NAMES[subject] for subject in comment.subjects)
    tied = f"{wording.counted(len(comment.revisions), 'change')} to {about}. " if about else ""
    return tied + estimate


def _note_lines(heading: str, notes: Sequence[Note]) -> Iterator[str]:
    if notes:
        yield f"\n{style(heading, bold=True)}"
    for note in notes:
        yield f"  {_one_line(note.own_words or f'{note.rule.title}. {note.rule.say}')}"
        for revision in note.quotes:
            yield style(f"    “{_one_line(sentences(revision.new or revision.old))}”", dim=True)


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _title(revision: Revision) -> str:
    operation = wording.operation_label(revision)
    if revision.part != "body":
        return style(f"{operation} in the {_PARTS[revision.part]} (not counted)", dim=True)
    is_content = revision.category == "content"
    title = style(f"{operation}: {wording.purpose_label(revision)}", bold=is_content, fg="cyan")
    return title + style(f" ({revision.category}, {revision.confidence or 0:.0%} sure)", dim=True)


def _side(result: Result, revision: Revision, side: Side) -> str:
    _, brackets, colour = _SIGNS[side]
    pieces = []
    for raw, is_edited in stretches(result, revision, side):
        text = printable(re.sub(r"\s+", " ", raw))
        if is_edited:
            text = style(brackets.format(text) if revision.edits else text, fg=colour)
        pieces.append(text)
    return "".join(pieces)
