"""Model-written, model-labelled pairs that are as untidy as real ones.

One revision a line; an empty line starts a paragraph:

    # id | level | topic
    claim = An unchanged sentence.
    reasoning + An added sentence.
    general - A deleted sentence.
    evidence ~ word_usage A sentence with [old>new] words. ¶ A second one of the same revision.

The first word is the sentence's role, and the purpose of adding or deleting it.
"""

import re

import msgspec

from redraft_core.records import Span
from redraft_training.corpora.gold import DATA, GoldPair, GoldRevision, deal_folds

_OPERATIONS = {"=": "nochange", "+": "add", "-": "delete", "~": "modify"}
_EDIT = re.compile(r"\[([^\]>]*)>([^\]]*)\]")


class _Draft:
    def __init__(self) -> None:
        self.text = ""
        self.gap = ""

    def end_paragraph(self) -> None:
        self.gap = "\n" if self.text else ""

    def write(self, unit: str) -> list[Span]:
        spans = []
        for sentence in unit.split("¶"):
            start = len(self.text) + len(self.gap)
            self.text += self.gap + sentence.strip()
            self.gap = " "
            spans.append(Span(start, len(self.text)))
        return spans


def messy_essays() -> list[GoldPair]:
    text = "\n".join(path.read_text("utf-8") for path in sorted(DATA.glob("messy/*.txt")))
    pairs = [_pair(essay) for essay in re.split(r"^# ", text, flags=re.MULTILINE)[1:]]
    deal_folds(pairs)
    return pairs


def _pair(essay: str) -> GoldPair:
    heading, *lines = essay.splitlines()
    name, level, _ = heading.split(" | ")
    old, new = _Draft(), _Draft()
    revisions = []
    for line in lines:
        if not line.strip():
            old.end_paragraph()
            new.end_paragraph()
            continue
        role, sign, unit = line.split(" ", 2)
        purpose, unit = unit.split(" ", 1) if sign == "~" else (role, unit)
        fields = {
            "operation": _OPERATIONS[sign],
            "old": [] if sign == "+" else old.write(_EDIT.sub(r"\1", unit)),
            "new": [] if sign == "-" else new.write(_EDIT.sub(r"\2", unit)),
            "purposes": [] if sign == "=" else [purpose],
            "role": role,
        }
        revisions.append(msgspec.convert(fields, GoldRevision))
    return GoldPair(name, name, old.text, new.text, revisions, level=level, corpus="messy")
