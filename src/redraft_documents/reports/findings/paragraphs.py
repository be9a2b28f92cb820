"""Paragraphs that were made, moved, written or extended."""

from redraft_core.changes import growth, word_count
from redraft_documents.reports.findings.drafts import Drafts, Finding, Findings
from redraft_documents.reports.findings.writing import Writing
from redraft_documents.reports.paragraphing import Paragraph

_PASSAGE_WORDS = 25
# With fewer paragraphs, the first and the last are no opening and ending.
_FEWEST = 3


def made(drafts: Drafts) -> Findings:
    breaks = drafts.result.summary.paragraph_breaks
    return [Finding(None)] if breaks and breaks.added > breaks.removed else []


def reordered(drafts: Drafts) -> Findings:
    for first, *rest in drafts.paragraphs:
        is_whole = bool(rest) and rest[-1].revision is first.revision
        if is_whole and first.revision.operation == "move":
            yield Finding(first.revision)


def added(writing: Writing) -> Findings:
    """Not in an essay that was written anew, where most are."""
    new = [each for each in writing.paragraphs if all(sentence.is_new for sentence in each)]
    return _passages(writing, new) if 2 * len(new) < len(writing.paragraphs) else []


def extended(writing: Writing, place: int) -> Findings:
    """`place` is 0 for the first paragraph and -1 for the last."""
    if len(writing.paragraphs) < _FEWEST:
        return []
    paragraph = writing.paragraphs[place]
    was_there = any(sentence.revision.old for sentence in paragraph)
    return _passages(writing, [paragraph]) if was_there else []


def _passages(writing: Writing, paragraphs: list[Paragraph]) -> Findings:
    """Each one's first new sentence, if the new ones amount to a passage beyond what was cut."""
    for paragraph in paragraphs:
        if sum(map(growth, writing.revisions_in(paragraph))) < _PASSAGE_WORDS:
            continue
        new = [each for each in paragraph if each.is_new and writing.is_telling(each.revision)]
        if word_count([sentence.quote for sentence in new]) >= _PASSAGE_WORDS:
            yield Finding(new[0].revision)
