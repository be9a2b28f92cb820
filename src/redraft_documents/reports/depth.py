"""How deeply a draft was revised, in bands. A band is no grade."""

from typing import Literal, NamedTuple

from redraft_core.changes import growth
from redraft_core.records import Result
from redraft_documents.reports import wording
from redraft_documents.reports.changes import content_changes, size

Band = Literal["rewritten", "much", "some", "little", "polished", "unchanged"]

BAND_NAMES: dict[Band, str] = {
    "rewritten": "Rewrote most of it",
    "much": "Revised much",
    "some": "Revised some passages",
    "little": "Revised a little",
    "polished": "Only polished",
    "unchanged": "Changed nothing",
}
# The words that changes to content put in or took out, as a share of both drafts' words.
_LEAST_SHARES: dict[Band, float] = {"rewritten": 0.5, "much": 0.2, "some": 0.05, "little": 0}
# So many words more, or fewer, in whole sentences are content whatever their purpose.
_SENTENCE_WORDS = 8


class Depth(NamedTuple):
    band: Band
    # Whether all that parts it from polish is a "Maybe".
    is_doubtful: bool = False

    @property
    def name(self) -> str:
        name = BAND_NAMES[self.band]
        return f"Maybe {name.lower()}" if self.is_doubtful else name

    @property
    def rank(self) -> int:
        """For sorting, from 2 for "unchanged" up. A doubtful band lies just below a sure one."""
        sure = 2 * (len(BAND_NAMES) - list(BAND_NAMES).index(self.band))
        return sure - 1 if self.is_doubtful else sure


def depth_of(result: Result) -> Depth:
    content = content_changes(result)
    if not content:
        return Depth("unchanged" if wording.status(result.summary) == "unchanged" else "polished")
    words = result.summary.words
    share = sum(size(result, revision) for revision in content) / max(words.old + words.new, 1)
    band = next(band for band, least in _LEAST_SHARES.items() if share >= least)
    whole = (each for each in content if each.operation in ("add", "delete"))
    has_grown = abs(sum(map(growth, whole))) >= _SENTENCE_WORDS
    return Depth(band, not has_grown and all(map(wording.is_doubtful, content)))
