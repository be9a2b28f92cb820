"""Labelled rows, found again among the revisions that a bundle sees in their drafts."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from redraft_classifier.desirability.subject import RevisionInDrafts
from redraft_core.bundle import Model, Source
from redraft_core.handoff import Labelled, changed_units
from redraft_core.records import Pair
from redraft_core.words import tokens
from redraft_documents.label_sheets.reading import Correction, read_sheet
from redraft_training.corpora.gold import GoldPair
from redraft_training.corpora.judged import JudgedCorpus, JudgedRevision
from redraft_training.purposes.trials import labelling_pipeline

SCHOOL = Source("A school's own labels", "Given to `redraft train`", "The school's own")

Report = Callable[[str], None]


class CorrectedPair(NamedTuple):
    """One pair of drafts. Both lists have an entry for each changed revision."""

    student: str
    item: Labelled
    subjects: list[RevisionInDrafts]
    corrections: list[Correction | None]


class Matcher:
    """By text, not by position: the sheet may come from another bundle's results."""

    def __init__(self, model: Model, report: Report) -> None:
        self.label = labelling_pipeline(model)
        self.report = report

    def sheets(self, paths: Sequence[Path]) -> list[CorrectedPair]:
        pairs, lost = self._match([row for path in paths for row in read_sheet(path)])
        if lost:
            self.report(
                f"Rows left out, as they repeat another or match no revision of their drafts: "
                f"{len(lost)}. The first: {lost[0].place}."
            )
        return pairs

    def gold(self, corpus: Sequence[GoldPair]) -> list[CorrectedPair]:
        rows = []
        for pair in corpus:
            drafts = pair.old, pair.new
            for revision in pair.revisions:
                texts = RevisionInDrafts(*drafts, revision.old, revision.new).texts
                rows += [
                    Correction(pair.id, pair.writer, drafts, texts, purpose, None, True)
                    for purpose in revision.purposes[:1]
                ]
        return self._match(rows)[0]

    def _match(
        self, corrections: Sequence[Correction]
    ) -> tuple[list[CorrectedPair], list[Correction]]:
        waiting: dict[tuple[str, str], dict[str, list[Correction]]] = {}
        for row in corrections:
            waiting.setdefault(row.drafts, defaultdict(list))[_key(row.texts)].append(row)
        pairs = []
        # Sorted, so that the order of the rows does not change the model.
        for drafts, rows in sorted(waiting.items()):
            item: object = self.label([Pair("", *drafts)])[0]
            if not isinstance(item, Labelled):
                continue
            subjects = [
                RevisionInDrafts(*drafts, unit.old, unit.new) for unit in changed_units(item)
            ]
            found = [same.pop(0) if (same := rows[_key(s.texts)]) else None for s in subjects]
            if first := next(filter(None, found), None):
                pairs.append(CorrectedPair(first.student, item, subjects, found))
        return pairs, [row for rows in waiting.values() for same in rows.values() for row in same]


def judged(name: str, pairs: Sequence[CorrectedPair]) -> JudgedCorpus:
    revisions = [
        JudgedRevision(s.old_draft, s.new_draft, s.old, s.new, pair.student, row.desirable)
        for pair in pairs
        for s, row in zip(pair.subjects, pair.corrections, strict=True)
        if row and row.desirable is not None
    ]
    return JudgedCorpus(name, revisions, is_test=True, source=SCHOOL)


def with_purpose(pairs: Sequence[CorrectedPair]) -> list[Correction]:
    return [row for pair in pairs for row in pair.corrections if row and row.purpose]


def _key(texts: tuple[str, str]) -> str:
    return "\n".join(" ".join(tokens(text)) for text in texts)
