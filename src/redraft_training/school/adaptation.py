"""From a bundle and a school's labels to the school's bundle."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from redraft_classifier.desirability.head import HEAD_FILE
from redraft_classifier.train import Schedule
from redraft_core.bundle import Bundle
from redraft_core.errors import InputError
from redraft_training.contents import Contents
from redraft_training.corpora.argrewrite import read_argrewrite
from redraft_training.corpora.college import read_college
from redraft_training.corpora.judged import JudgedCorpus
from redraft_training.head import add_head
from redraft_training.school.lessons import SCHOOL, Lesson, Matcher, Report, judged, with_purpose
from redraft_training.school.purposes import PurposeTuner
from redraft_training.school.sufficiency import require_enough, require_judgements


@dataclass(frozen=True)
class Adaptation:
    lessons: list[Lesson]
    # Corpora that are learnt alongside the school's own, by name.
    auxiliary: Mapping[str, list[Lesson]]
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
        lessons = matcher.sheets(sheets)
        purposes, judgements = with_purpose(lessons), judged(name, lessons)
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
        return cls(lessons, others, public, schedule, bool(corrected), bool(judgements.revisions))

    def without(self, students: Collection[str]) -> "Adaptation":
        def kept(lessons: list[Lesson]) -> list[Lesson]:
            return [lesson for lesson in lessons if lesson.student not in students]

        others = {name: kept(lessons) for name, lessons in self.auxiliary.items()}
        return replace(self, lessons=kept(self.lessons), auxiliary=others)

    def apply(self, base: Bundle) -> Contents:
        contents = Contents.of(base)
        if self.tunes_purposes:
            tuner = PurposeTuner(base, list(self.auxiliary.values()), self.schedule)
            contents.add(tuner(self.lessons), [SCHOOL])
            # It was fitted to the encoder that has just been replaced.
            contents.remove([HEAD_FILE])
        named = [("school", self.lessons), *self.auxiliary.items()]
        corpora = [*(judged(*each) for each in named), self.college]
        if usable := [corpus for corpus in corpora if corpus and corpus.revisions]:
            add_head(contents, usable)
        return contents
