"""Results written out by hand, so that no test of a report depends on a model's opinion."""

import re
from difflib import SequenceMatcher

from redraft_core.purposes import CATEGORY
from redraft_core.records import Desirability, Edit, Quote, Result, Revision, Span
from redraft_core.summary import summarize


def change(old, new, purpose=None, confidence=0.8, verdict=None, part="body"):
    return old, new, purpose, confidence, verdict, part


def same(text):
    return change(text, text)


def result_of(*changes, id="ana", **fields):
    """The drafts are the changes' sentences in order, joined by spaces."""
    texts, revisions = ["", ""], []
    for old, new, purpose, confidence, verdict, part in changes:
        sides = []
        for side, text in enumerate((old, new)):
            start = len(texts[side])
            sides.append([Quote(start, start + len(text), text)] if text else [])
            texts[side] += f"{text} " if text else ""
        operation = (
            "nochange" if old == new else "modify" if old and new else "add" if new else "delete"
        )
        revisions.append(
            Revision(
                operation,
                *sides,
                part,
                purpose,
                CATEGORY.get(purpose),
                confidence if purpose else None,
                _edits(sides[0][0], sides[1][0]) if operation == "modify" else [],
                Desirability(verdict, 0.5) if verdict else None,
            )
        )
    return Result(id, "test@0", *texts, revisions, summarize(revisions), [], **fields)


def _edits(old, new):
    words = [re.findall(r"\S+\s*|\s+", quote.text) for quote in (old, new)]

    def span(side, first, last):
        start = (old, new)[side].start + len("".join(words[side][:first]))
        return Span(start, start + len("".join(words[side][first:last])))

    steps = SequenceMatcher(None, *words).get_opcodes()
    return [Edit(span(0, a, b), span(1, c, d)) for tag, a, b, c, d in steps if tag != "equal"]


KEPT = same("Buses are bad.")
POLISH = change("They come late alot.", "They come late often.", "word_usage")
EVIDENCE = change("", "A survey found that 40 percent were late.", "evidence")
REASONING = change("", "So riders miss the start of class.", "reasoning")
CLAIM = change("We need a change.", "We need more buses now.", "claim")
CUT = change("My uncle has a van.", "", "general")
