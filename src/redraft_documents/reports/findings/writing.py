"""Of what a student wrote between the drafts, what may earn praise."""

from functools import cache, cached_property

from redraft_core.records import Result, Revision
from redraft_documents.reports.changes import edited_text, sentences
from redraft_documents.reports.findings import voice
from redraft_documents.reports.findings.drafts import Drafts, says_more
from redraft_documents.reports.findings.substance import is_filler, substance


class Writing(Drafts):
    def __init__(self, result: Result) -> None:
        super().__init__(result)
        # Several kinds of finding ask about the same sentence.
        self.substance = cache(substance)

    @cached_property
    def marked(self) -> list[Revision]:
        return voice.marked(self)

    @cached_property
    def other_voices(self) -> list[list[Revision]]:
        return voice.in_another_voice(self)

    @cached_property
    def own(self) -> list[Revision]:
        """The changes that write something, but for those that the teacher is alerted to."""
        return [change for change in self.changes if change.new and self.is_own(change)]

    def is_own(self, change: Revision) -> bool:
        return id(change) not in self._alerted

    def is_telling(self, change: Revision) -> bool:
        """Whether it adds something of substance on the essay's subject. Costly: ask it last."""
        if not says_more(change) or self.is_filler(edited_text(self.result, change, "new")):
            return False
        said = self.substance(sentences(change.new))
        is_on_subject = said & self._thesis or said & self.substance(self.result.old)
        return bool(is_on_subject) and self.is_own(change)

    def is_filler(self, text: str) -> bool:
        return is_filler(self.substance(text), self._thesis)

    @cached_property
    def _alerted(self) -> set[int]:
        """The ids of marked changes, of the blocks around them, and of those in another voice."""
        marked = {id(change) for change in self.marked}
        around = [block for block in self.new_blocks if not marked.isdisjoint(map(id, block))]
        return marked | {id(change) for block in around + self.other_voices for change in block}

    @cached_property
    def _thesis(self) -> set[str]:
        return substance(sentences(self.result.thesis.new)) if self.result.thesis else set()
