"""The later draft's argument: its thesis, and what each paragraph does."""

from dataclasses import dataclass
from itertools import groupby

from redraft_core.records import Quote, Result, Thesis, ThesisChange
from redraft_core.roles import Role
from redraft_documents.reports.paragraphing import Paragraph, later_paragraphs
from redraft_documents.reports.wording import DOUBTFUL_BELOW

ROLE_NAMES: dict[Role, str] = {
    "thesis": "Thesis",
    "claim": "Claim",
    "counterclaim": "Other side",
    "rebuttal": "Answer to it",
    "evidence": "Evidence",
    "reasoning": "Reasoning",
    "lead": "Opening",
    "conclusion": "Conclusion",
    "other": "Other",
}
_THESIS_CHANGES: dict[ThesisChange, str] = {
    "none": "The same in both drafts.",
    "reworded": "Reworded.",
    "changed": "Changed.",
    "reversed": "It now takes the opposite side.",
    "added": "New: Redraft found none in the earlier draft.",
    "removed": "Redraft found none in the later draft.",
}
# What a paragraph is best known by, in order.
_POINTS: tuple[Role, ...] = ("thesis", "claim", "counterclaim", "rebuttal")


@dataclass
class RoleRun:
    """Sentences in a row that do the same."""

    quotes: list[Quote]
    is_new: bool

    @property
    def role(self) -> Role:
        return self.quotes[0].role or "other"

    @property
    def is_doubtful(self) -> bool:
        return is_doubtful(self.quotes)

    @property
    def label(self) -> str:
        name = ROLE_NAMES[self.role]
        return f"Maybe {name.lower()}" if self.is_doubtful else name


@dataclass
class OutlinedParagraph:
    runs: list[RoleRun]

    @property
    def point(self) -> Quote:
        """The sentence that states it, or else the first."""
        stating = (run for role in _POINTS for run in self.runs if run.role == role)
        return next(stating, self.runs[0]).quotes[0]


def is_doubtful(quotes: list[Quote]) -> bool:
    return all((quote.role_confidence or 0) < DOUBTFUL_BELOW for quote in quotes)


def thesis_change(result: Result) -> str:
    if not (result.thesis and (result.thesis.old or result.thesis.new)):
        return "Redraft found none in either draft."
    if result.thesis.change == "changed" and not is_students_doing(result, result.thesis):
        return "Not the same sentences, though none of them changed in content."
    return _THESIS_CHANGES[result.thesis.change]


def is_students_doing(result: Result, thesis: Thesis) -> bool:
    """The model may pick another sentence in each draft though the student changed neither."""
    if thesis.change in ("none", "reworded", "reversed"):
        return True
    return any(
        revision.category == "content"
        for revision in result.revisions
        if any(quote.role == "thesis" for quote in revision.old + revision.new)
    )


def outline(result: Result) -> list[OutlinedParagraph]:
    """Empty for a result without roles."""
    every = map(_role_runs, later_paragraphs(result))
    return [OutlinedParagraph(runs) for runs in every if runs]


def _role_runs(paragraph: Paragraph) -> list[RoleRun]:
    with_roles = (sentence for sentence in paragraph if sentence.quote.role)
    runs = groupby(with_roles, lambda sentence: (sentence.quote.role, sentence.is_new))
    return [RoleRun([sentence.quote for sentence in run], is_new) for (_, is_new), run in runs]
