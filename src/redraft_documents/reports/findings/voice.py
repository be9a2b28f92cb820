"""New text that stands out from the student's own. These are facts, and prove nothing."""

import re
from collections import Counter

from redraft_core.changes import word_count
from redraft_core.records import Result, Revision
from redraft_documents.reports.changes import sentences
from redraft_documents.reports.findings.drafts import Drafts

_WEB_MARK = re.compile(r"\[(?:citation\s+needed|edit|note\s+\d+)\]|:contentReference|【\d+")
_NOTE_NUMBER = re.compile(r"\[\d{1,3}\]")
# A student may quote anyone.
_QUOTATION = re.compile(r"[\"“][^\"“”]*[\"”]")
_WORD = re.compile(r"[^\W\d_]+")
_LONG_WORD = 8
_BLOCK_WORDS = 50
# A block's share of new long words must pass the earlier draft's by both of these.
_MORE_LONG_WORDS, _TIMES_THE_LONG_WORDS = 0.10, 2.0


def marked(drafts: Drafts) -> list[Revision]:
    """New marks of a web page."""
    result = drafts.result
    marks = [mark for mark in (_WEB_MARK, _NOTE_NUMBER) if mark.search(result.new)]
    if _NOTE_NUMBER in marks and _cites_by_number(result):
        marks.remove(_NOTE_NUMBER)
    if not marks:
        return []
    return [change for change in drafts.changes if any(_gains(change, mark) for mark in marks)]


def _cites_by_number(result: Result) -> bool:
    """The essay already had such numbers, or it lists its sources."""
    sources = (revision for revision in result.revisions if revision.part == "references")
    return bool(_NOTE_NUMBER.search(result.old)) or any(source.new for source in sources)


def _gains(change: Revision, mark: re.Pattern[str]) -> bool:
    return bool(mark.search(sentences(change.new))) and not mark.search(sentences(change.old))


def in_another_voice(drafts: Drafts) -> list[list[Revision]]:
    """Blocks that bring in long words far more often than the earlier draft does.

    A word that the essay repeats belongs to its topic, so it counts on neither side.
    """
    large = [block for block in drafts.new_blocks if _is_large(block)]
    if not large:
        return []
    old = Counter(_words(drafts.result.old))
    if old.total() < _BLOCK_WORDS // 2:
        return []
    used_once = [word for word, uses in old.items() if uses == 1 and len(word) >= _LONG_WORD]
    own_share = len(used_once) / old.total()
    least_share = max(own_share + _MORE_LONG_WORDS, own_share * _TIMES_THE_LONG_WORDS)

    def stands_out(block: list[Revision]) -> bool:
        words = _words(" ".join(sentences(each.new) for each in block))
        brought = {word for word in words if len(word) >= _LONG_WORD and word not in old}
        return len(words) >= _BLOCK_WORDS and len(brought) >= least_share * len(words)

    return [*filter(stands_out, large)]


def _is_large(block: list[Revision]) -> bool:
    return sum(word_count(revision.new) for revision in block) >= _BLOCK_WORDS


def _words(text: str) -> list[str]:
    return _WORD.findall(_QUOTATION.sub("", text).lower())
