"""From a bundle and a school's labels to the school's bundle."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from redraft_classifier.desirability.head import HEAD_FILE
from redraft_core.bundle import Bundle
from redraft_core.errors import InputError
from redraft_core.role_files import PROXY_FILE
from redraft_training.bundles.contents import Contents
from redraft_training.corpora.argrewrite import read_argrewrite
from redraft_training.corpora.college import read_college
from redraft_training.corpora.judged import JudgedCorpus
from redraft_training.desirability.head import add_head
from redraft_training.purposes.encoder import Schedule
from redraft_training.school.corrections import (
    SCHOOL,
    CorrectedPair,
    Matcher,
    Report,
    judged,
    with_purpose,
)
from redraft_training.school.purposes import PurposeTuner
from redraft_training.school.sufficiency import require_enough, require_judgements


@dataclass(frozen=True)
class Adaptation:
    pairs: list[CorrectedPair]
    # Corpora that are learnt alongside the school's own, by name.
    auxiliary: Mapping[str, list[CorrectedPair]]
    college: JudgedCorpus | None
    schedule: Schedule
    tunes_purposes: bool
    fits_desirability: bool

    @classmethod
    def read(
        cls,
        base: Bundle,
        sheets: Sequence[Path],
        auxiliary: Sequence[Path],
        argrewrite: Path | None,
        college: Path | None,
        schedule: Schedule,
        report: Report,
    ) -> "Adaptation":
        """Checks every input before anything is trained."""
        matcher, name = Matcher(base, report), " with ".join(map(str, sheets))
        pairs = matcher.sheets(sheets)
        purposes, judgements = with_purpose(pairs), judged(name, pairs)
        corrected = sum(row.differs_from_suggestion for row in purposes)
        if corrected or not judgements.revisions:
            labels = [str(row.purpose) for row in purposes]
            require_enough(name, "purpose", labels, [row.student for row in purposes])
        if judgements.revisions:
            require_judgements(judgements)
        elif not corrected:
            raise InputError(
                "nothing_to_learn", f"{name} has no corrected purpose and no desirability label."
            )
        report(
            f"Read {len(purposes)} purposes, {corrected} of them corrected, "
            f"and {len(judgements.revisions)} desirability labels."
        )
        others = {str(path): matcher.sheets([path]) for path in auxiliary}
        if argrewrite:
            others["ArgRewrite"] = matcher.gold(read_argrewrite(argrewrite))
        public = read_college(college) if college else None
        return cls(pairs, others, public, schedule, bool(corrected), bool(judgements.revisions))

    def without(self, students: Collection[str]) -> "Adaptation":
        def kept(pairs: list[CorrectedPair]) -> list[CorrectedPair]:
            return [pair for pair in pairs if pair.student not in students]

        others = {name: kept(pairs) for name, pairs in self.auxiliary.items()}
        return replace(self, pairs=kept(self.pairs), auxiliary=others)

    def apply(self, base: Bundle) -> Contents:
        contents = Contents.of(base)
        if self.tunes_purposes:
            tuner = PurposeTuner(base, list(self.auxiliary.values()), self.schedule)
            contents.add(tuner(self.pairs), [SCHOOL])
            # They were fitted to the encoder that has just been replaced.
            contents.remove([HEAD_FILE, PROXY_FILE])
        named = [("school", self.pairs), *self.auxiliary.items()]
        corpora = [*(judged(*each) for each in named), self.college]
        if usable := [corpus for corpus in corpora if corpus and corpus.revisions]:
            add_head(contents, usable)
        return contents
