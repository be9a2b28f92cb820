"""Of what a student wrote between the drafts, what may earn praise."""

from functools import cached_property

from redraft_core.records import Revision
from redraft_documents.reports.changes import sentences, stretches
from redraft_documents.reports.findings import voice
from redraft_documents.reports.findings.drafts import Drafts, says_more
from redraft_documents.reports.findings.substance import is_filler, substance


class Writing(Drafts):
    @cached_property
    def marked(self) -> list[Revision]:
        return voice.marked(self)

    @cached_property
    def other_voices(self) -> list[list[Revision]]:
        return voice.in_another_voice(self)

    @cached_property
    def own(self) -> list[Revision]:
        """The changes that write something, but for those that the teacher is alerted to."""
        marked = {*map(id, self.marked)}
        around = [block for block in voice.blocks(self) if not marked.isdisjoint(map(id, block))]
        apart = marked | {id(each) for block in around + self.other_voices for each in block}
        return [change for change in self.changes if change.new and id(change) not in apart]

    @cached_property
    def telling(self) -> list[Revision]:
        """Those that add something of substance on the essay's subject."""
        grown = [*filter(says_more, self.own)]
        subject = substance(self.result.old) | self._thesis if grown else set()
        return [
            revision
            for revision in grown
            if not self.is_filler(self.added_text(revision))
            and not subject.isdisjoint(substance(sentences(revision.new)))
        ]

    def is_filler(self, text: str) -> bool:
        return is_filler(substance(text), self._thesis)

    def added_text(self, revision: Revision) -> str:
        return " ".join(text for text, is_new in stretches(self.result, revision, "new") if is_new)

    @cached_property
    def _thesis(self) -> set[str]:
        return substance(sentences(self.result.thesis.new)) if self.result.thesis else set()
