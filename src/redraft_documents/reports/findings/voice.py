"""New text that stands out from the student's own. These are facts, and prove nothing."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from redraft_core.changes import word_count
from redraft_core.records import Revision
from redraft_documents.reports.changes import sentences
from redraft_documents.reports.findings.drafts import Drafts

_WEB_MARK = re.compile(r"\[(?:citation needed|edit|note \d+)\]|:contentReference|【\d+")
_NOTE_NUMBER = re.compile(r"\[\d{1,3}\]")
# A student may quote anyone.
_QUOTATION = re.compile(r"[\"“][^\"“”]*[\"”]")
_WORD = re.compile(r"[^\W\d_]+")
_LONG_WORD = 8
_BLOCK_WORDS = 50
# A block's share of new long words must pass the earlier draft's by both of these.
_MORE_LONG_WORDS, _TIMES_THE_LONG_WORDS = 0.10, 2.0


def marked(drafts: Drafts) -> list[Revision]:
    """New marks of a web page. Numbers are none where the essay already had them, or lists them."""
    result = drafts.result
    listed = (revision for revision in result.revisions if revision.part == "references")
    numbers_are_own = _NOTE_NUMBER.search(result.old) or any(each.new for each in listed)
    patterns = [_WEB_MARK] if numbers_are_own else [_WEB_MARK, _NOTE_NUMBER]
    return [
        change
        for change in drafts.changes
        if any(
            p.search(sentences(change.new)) and not p.search(sentences(change.old))
            for p in patterns
        )
    ]


def blocks(drafts: Drafts) -> Iterator[list[Revision]]:
    """Runs of new sentences."""
    for paragraph in drafts.paragraphs:
        for is_new, run in groupby(paragraph, lambda each: each.revision.operation == "add"):
            if is_new:
                yield [sentence.revision for sentence in run]


def in_another_voice(drafts: Drafts) -> list[list[Revision]]:
    """Blocks that bring in long words far more often than the earlier draft does.

    A word that the essay repeats belongs to its topic, so it counts on neither side.
    """
    large = [b for b in blocks(drafts) if sum(word_count(each.new) for each in b) >= _BLOCK_WORDS]
    old = Counter(_words(drafts.result.old) if large else ())
    if old.total() < _BLOCK_WORDS // 2:
        return []
    own = sum(len(word) >= _LONG_WORD and uses == 1 for word, uses in old.items()) / old.total()
    least = max(own + _MORE_LONG_WORDS, own * _TIMES_THE_LONG_WORDS)

    def stands_out(block: list[Revision]) -> bool:
        words = _words(" ".join(sentences(each.new) for each in block))
        brought = {word for word in words if len(word) >= _LONG_WORD and word not in old}
        return len(words) >= _BLOCK_WORDS and len(brought) >= least * len(words)

    return [*filter(stands_out, large)]


def _words(text: str) -> list[str]:
    return _WORD.findall(_QUOTATION.sub("", text).lower())
