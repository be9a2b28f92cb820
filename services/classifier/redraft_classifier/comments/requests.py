"""Whether a comment asks for something: a logistic regression over each of its clauses."""

import math
import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec

from redraft_core.negation import spell_out
from redraft_core.words import stems_in, tokens, words

# No part of a bundle, so that every bundle has it.
WEIGHTS_FILE = Path(__file__).with_name("requests.json")
FIRST, WORD = "first ", "word "

# With no word beside them, these ask for something.
_MARKS = re.compile(r"[?¶^,.;]+(?![-)])")
_CLAUSE_END = re.compile(
    r"(?<=[.!?;])[\"”’)]?\s+|\n+|\s*[—–]\s*|\s+-+\s+|--+|,?\s+(?=(?:but|however|although)\b)",
    re.IGNORECASE,
)


def clauses(comment: str) -> list[str]:
    """Without bare marks, such as a smiley."""
    return [clause for clause in _CLAUSE_END.split(comment) if words(tokens(clause))]


def features(clause: str) -> dict[str, float]:
    marks = tokens(clause)
    said = spell_out(marks)
    pairs = (f"pair {a} {b}" for a, b in pairwise(["^", *said]))
    counts = Counter([*(WORD + word for word in said), *pairs])
    found = {name: count / len(said) ** 0.5 for name, count in counts.items()}
    flags = ["bias", f"length {min(len(said).bit_length(), 4)}", *(FIRST + w for w in said[:1])]
    flags += [f"ends {marks[-1]}"] if not marks[-1][0].isalnum() else []
    return found | dict.fromkeys(flags, 1.0)


def log_odds(weights: dict[str, float], clause: str) -> float:
    return sum(weights.get(name, 0) * value for name, value in features(clause).items())


def requests_in(comment: str, weights: dict[str, float] | None = None) -> list[str]:
    """The clauses that ask. Each is one more chance of a mistake, so more must be surer."""
    if not (found := clauses(comment)):
        return _MARKS.findall(comment)
    return [each for each in found if log_odds(weights or _shipped(), each) > math.log(len(found))]


def offers_wording(comment: str, passage: str) -> bool:
    """A correction says the passage again in nearly its own words."""
    offered = stems_in(comment)
    return len(offered) > 1 and 3 * len(offered & stems_in(passage)) >= 2 * len(offered)


@cache
def _shipped() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])
