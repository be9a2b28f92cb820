"""Whether a comment asks for something: a logistic regression over each of its clauses."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec

from redraft_core.negation import spell_out
from redraft_core.words import tokens

# No part of a bundle, so that every bundle has it.
WEIGHTS_FILE = Path(__file__).with_name("requests.json")
FIRST, WORD = "first ", "word "

_CLAUSE_END = re.compile(
    r"(?<=[.!?;:])[\"”’)]?\s+|\n+|\s*[—–]\s*|\s+-+\s+|--+|,?\s+(?=(?:but|however|although)\b)",
    re.IGNORECASE,
)


def clauses(comment: str) -> list[str]:
    return [clause for clause in _CLAUSE_END.split(comment) if tokens(clause)]


def features(clause: str) -> dict[str, float]:
    marks = tokens(clause)
    words = spell_out(marks)
    pairs = (f"pair {a} {b}" for a, b in pairwise(["^", *words]))
    counts = Counter([*(WORD + word for word in words), *pairs])
    found = {name: count / len(words) ** 0.5 for name, count in counts.items()}
    flags = ["bias", f"length {min(len(words).bit_length(), 4)}", *(FIRST + w for w in words[:1])]
    flags += [f"ends {marks[-1]}"] if not marks[-1][0].isalnum() else []
    return found | dict.fromkeys(flags, 1.0)


def log_odds(weights: dict[str, float], clause: str) -> float:
    return sum(weights.get(name, 0) * value for name, value in features(clause).items())


def asks(comment: str, weights: dict[str, float] | None = None) -> bool:
    """Praise often comes first, so one clause that asks is enough."""
    return any(log_odds(weights or _shipped(), clause) > 0 for clause in clauses(comment))


@cache
def _shipped() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])
