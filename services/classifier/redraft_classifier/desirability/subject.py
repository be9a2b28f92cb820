"""A revision in its drafts: what a desirability model judges."""

from collections.abc import Sequence

from msgspec import Struct

from redraft_core.records import Span


class RevisionInDrafts(Struct):
    """The spans count into the drafts, of which a corpus may hold only a passage."""

    old_draft: str
    new_draft: str
    old: list[Span]
    new: list[Span]

    @property
    def texts(self) -> tuple[str, str]:
        return _text(self.old_draft, self.old), _text(self.new_draft, self.new)

    @property
    def is_edit(self) -> bool:
        return bool(self.old and self.new)

    @property
    def sentence(self) -> str:
        """As it now stands; for a deletion, as it stood."""
        old, new = self.texts
        return new or old


def _text(draft: str, spans: Sequence[Span]) -> str:
    return " ".join(draft[span.start : span.end] for span in spans)
