"""Essays whose passages are labelled with their roles."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from redraft_core.handoff import Sentence
from redraft_core.records import Span
from redraft_core.roles import Role
from redraft_training.corpora.gold import DATA
from redraft_training.spans import overlap

_LETTERS: dict[str, Role] = {
    "T": "thesis",
    "C": "claim",
    "O": "counterclaim",
    "A": "rebuttal",
    "E": "evidence",
    "R": "reasoning",
    "I": "lead",
    "S": "conclusion",
    "X": "other",
}


class RoleSpan(Struct, gc=False):
    start: int
    end: int
    # Several where the corpus does not tell them apart.
    roles: tuple[Role, ...]
    effectiveness: str = ""


class RoleEssay(Struct):
    id: str
    text: str
    spans: list[RoleSpan]
    topic: str = ""
    fold: int = 0

    def roles_of(self, start: int, end: int) -> tuple[Role, ...]:
        """Of the span that holds most of a sentence, if one does.

        A sentence that holds the position is the thesis, even where reasons follow in it.
        """
        sentence = Span(start, end)
        for span in self.spans:
            if span.roles == ("thesis",) and 2 * overlap(span, sentence) > span.end - span.start:
                return span.roles
        return next((s.roles for s in self.spans if 2 * overlap(s, sentence) > end - start), ())

    def shares(self, sentence: Sentence) -> Iterator[tuple[tuple[Role, ...], float]]:
        """Each label of a part of the sentence, and how much of the sentence that part is."""
        for span in self.spans:
            if shared := overlap(span, sentence):
                yield span.roles, shared / (sentence.end - sentence.start)


def school_essays() -> list[RoleEssay]:
    """210 model-written, model-labelled essays. A line is a role's letter and a sentence."""
    files = sorted((DATA / "school-essays").glob("*.txt"))
    text = "".join(f"\n{path.read_text('utf-8')}" for path in files)
    return [_school_essay(essay.strip().splitlines()) for essay in text.split("\n# ")[1:]]


def _school_essay(lines: Sequence[str]) -> RoleEssay:
    name, _, topic = lines[0].split(" | ")
    text, spans = "", []
    for line in lines[1:]:
        if not line:
            text = text.rstrip() + "\n\n"
            continue
        letter, sentence = line.split(" ", 1)
        spans.append(RoleSpan(len(text), len(text) + len(sentence), (_LETTERS[letter],)))
        text += f"{sentence} "
    return RoleEssay(name, text.rstrip(), spans, topic)
