"""The later draft's argument: its thesis, and what each paragraph does."""

from dataclasses import dataclass
from itertools import groupby

from redraft_core.records import Quote, Result, ThesisChange
from redraft_core.roles import Role
from redraft_documents.reports.rows import paragraph_openers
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
class Step:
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
class Paragraph:
    steps: list[Step]

    @property
    def point(self) -> Quote:
        """The sentence that states it, or else the first."""
        stating = (step for role in _POINTS for step in self.steps if step.role == role)
        return next(stating, self.steps[0]).quotes[0]


def is_doubtful(quotes: list[Quote]) -> bool:
    return all((quote.role_confidence or 0) < DOUBTFUL_BELOW for quote in quotes)


def thesis_change(result: Result) -> str:
    if not (result.thesis and (result.thesis.old or result.thesis.new)):
        return "Redraft found none in either draft."
    return _THESIS_CHANGES[result.thesis.change]


def outline(result: Result) -> list[Paragraph]:
    """Empty for a result without roles."""
    body = [revision for revision in result.revisions if revision.part == "body"]
    quotes = [quote for revision in body for quote in revision.new if quote.role]
    added = {quote.start for r in body if r.operation == "add" for quote in r.new}
    openers = paragraph_openers(result.new, quotes)
    paragraphs: list[list[Quote]] = []
    for quote in quotes:
        if quote.start in openers or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(quote)
    runs = (groupby(own, lambda q: (q.role, q.start in added)) for own in paragraphs)
    return [Paragraph([Step([*run], is_new) for (_, is_new), run in own]) for own in runs]
