"""What the labeler knows of English words: base forms, parts of speech, synonyms and opposites."""

from typing import NamedTuple

import msgspec

from redraft_core.word_cache import WordCache
from redraft_labeler.contrasts import SIDES_OF
from redraft_labeler.quantities import unit

TAGS = ["noun", "verb", "adjective", "adverb", "pronoun", "determiner", "preposition"]
TAGS += ["conjunction", "modal", "auxiliary", "number", "punctuation"]

_CLOSED_CLASSES = {
    "pronoun": """i me my mine myself you your yours yourself yourselves he him his himself she her
        hers herself it its itself we us our ours ourselves they them their theirs themselves who
        whom whose which what whoever whatever someone somebody something anyone anybody anything
        everyone everybody everything nobody nothing others there""",
    "determiner": "a an the this that these those each every some any no all both another such",
    "preposition": """of in on at to for with without within by from about into onto over under
        between among through throughout during against toward towards upon across around per
        despite before after like than via beyond beside besides amongst""",
    "conjunction": """and or but nor so yet because although though while whereas if unless since
        when whenever where wherever whether until as how why""",
    "modal": "can cannot could may might must shall should will would ought",
    "auxiliary": "be am is are was were been being have has had having do does did",
}
_CLOSED = {word: tag for tag, found in _CLOSED_CLASSES.items() for word in found.split()}
_LONGEST_WORD = 40
_OPEN = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
# An ending, what it stands for in the base form, and the parts of speech that take it.
_ENDINGS = (
    ("ies", "y", "nv"),
    ("ied", "y", "v"),
    ("ier", "y", "a"),
    ("iest", "y", "a"),
    ("s", "", "nv"),
    ("es", "", "nv"),
    *((ending, base, "v") for ending in ("ed", "ing") for base in ("e", "")),
    *((ending, base, "a") for ending in ("er", "est") for base in ("e", "")),
)
_ENDINGS_BY_LAST_LETTER = {
    last: [entry for entry in _ENDINGS if entry[0].endswith(last)]
    for last in {ending[-1] for ending, _, _ in _ENDINGS}
}


class Tables(msgspec.Struct):
    """`entries` holds `parts of speech|senses|kindred senses|opposite senses` for a base form."""

    entries: dict[str, str]
    irregular: dict[str, str]


class Word(NamedTuple):
    known: bool
    bases: frozenset[str]
    senses: frozenset[str]
    kindred: frozenset[str]
    opposites: frozenset[str]
    # The sides of our own contrasts that it is on, and those that they face.
    sides: frozenset[int]
    facing: frozenset[int]
    unit: str | None


class Lexicon:
    def __init__(self, content: bytes) -> None:
        self.tables = msgspec.msgpack.decode(content, type=Tables)
        self._words = WordCache(self._look_up, 10_000)
        self._tags = WordCache(self._tag, 50_000)

    def tags(self, tokens: list[str]) -> list[str]:
        """Each token's commonest part of speech, whatever its context."""
        return [self._tags[token] for token in tokens]

    def look_up(self, word: str) -> Word:
        """`word` is in lower case."""
        return self._words[word[:_LONGEST_WORD]]

    def _tag(self, token: str) -> str:
        token = token[:_LONGEST_WORD]
        if not token[0].isalpha():
            return "number" if token[0].isdigit() else "punctuation"
        word = token.lower().partition("'")[0]
        if word in _CLOSED:
            return _CLOSED[word]
        readings = self._readings(word)
        if not readings:
            return "auxiliary" if token.endswith("n't") else "noun"
        return _OPEN[readings[0][1]]

    def _look_up(self, word: str) -> Word:
        head = word.partition("'")[0]
        bases = {base for base, _ in self._readings(head)}
        fields = [self.tables.entries[base].split("|") for base in bases]
        senses, kindred, opposites = (
            frozenset(" ".join([field[k] for field in fields]).split()) for k in (1, 2, 3)
        )
        known = bool(bases) or head in _CLOSED or not head.isalpha() or word.endswith("n't")
        forms = frozenset({head, *bases})
        sides = frozenset(
            side for form in (*forms, _adjective(head)) for side in SIDES_OF.get(form, ())
        )
        facing = frozenset(side ^ 1 for side in sides)
        return Word(known, forms, senses, kindred, opposites, sides, facing, unit(word))

    def _readings(self, word: str) -> list[tuple[str, str]]:
        """Each base form that `word` may come from, with its part of speech; likeliest first."""
        entries = self.tables.entries
        found = []
        if (base := self.tables.irregular.get(word, "")) in entries:
            found.append((base, entries[base][0]))
        for ending, replacement, kinds in _ENDINGS_BY_LAST_LETTER.get(word[-1:], ()):
            if not word.endswith(ending):
                continue
            base = word.removesuffix(ending) + replacement
            if len(base) > 2 and base in entries:
                found += [(base, k) for k in entries[base].partition("|")[0] if k in kinds][:1]
        own = [(word, entries[word][0])] if word in entries else []
        return found + own if word.endswith(("ed", "ing", "s")) else own + found


def _adjective(adverb: str) -> str:
    # These do not take after their adjectives.
    if adverb in ("hardly", "lately", "likely", "really", "fairly") or not adverb.endswith("ly"):
        return adverb
    return adverb[:-3] + "y" if adverb.endswith("ily") else adverb[:-2]
