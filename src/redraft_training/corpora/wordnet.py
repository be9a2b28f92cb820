"""Princeton WordNet 3.0's database files, as in Debian's `wordnet-base`."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from redraft_core.errors import InputError

DEFAULT_FOLDER = Path("/usr/share/wordnet")
_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_SENSE_KEY_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}

SynsetId = tuple[str, str]


class Pointer(NamedTuple):
    symbol: str
    target: SynsetId


class Synset(NamedTuple):
    words: list[str]
    pointers: list[Pointer]


def _lines(folder: Path, name: str) -> list[list[str]]:
    try:
        text = (folder / name).read_text(encoding="utf-8")
    except OSError as error:
        raise InputError(
            "bad_corpus",
            f"{folder} has no WordNet file {name}. Install Debian's wordnet-base, or name the "
            "`dict` folder of WordNet 3.0 (https://wordnet.princeton.edu).",
        ) from error
    return [line.split("|")[0].split() for line in text.splitlines() if not line.startswith(" ")]


def synsets(folder: Path) -> dict[SynsetId, Synset]:
    found = {}
    for pos, name in _FILES.items():
        for offset, _, _, count, *rest in _lines(folder, f"data.{name}"):
            end = 2 * int(count, 16)
            words = [re.sub(r"\(\w+\)$", "", word).lower() for word in rest[:end:2]]
            fields = rest[end + 1 : end + 1 + 4 * int(rest[end])]
            pointers = [
                Pointer(symbol, (kind.replace("s", "a"), to))
                for symbol, to, kind, _ in zip(*[iter(fields)] * 4, strict=True)
            ]
            found[pos, offset] = Synset(words, pointers)
    return found


def senses(folder: Path) -> dict[str, dict[str, list[SynsetId]]]:
    """Each single word's senses by part of speech, the commonest first in both."""
    uses: Counter[tuple[str, str]] = Counter()
    for key, _, count in _lines(folder, "cntlist.rev"):
        word, kind = key.split("%")
        uses[word, _SENSE_KEY_POS[kind[0]]] += int(count)
    found: dict[str, dict[str, list[SynsetId]]] = defaultdict(dict)
    for pos, name in _FILES.items():
        for word, _, count, *rest in _lines(folder, f"index.{name}"):
            if word.isalpha():
                found[word][pos] = [(pos, offset) for offset in rest[-int(count) :]]
    return {
        word: dict(sorted(kinds.items(), key=lambda kind: (-uses[word, kind[0]], -len(kind[1]))))
        for word, kinds in found.items()
    }


def irregular_forms(folder: Path) -> dict[str, str]:
    """`went` to `go`, `better` to `good`."""
    return {
        form: base
        for name in ("adv", "noun", "adj", "verb")
        for form, base, *_ in _lines(folder, f"{name}.exc")
        if form.isalpha() and base.isalpha()
    }


def synonyms(folder: Path) -> dict[str, list[str]]:
    """The single words that share one of a word's two commonest senses."""
    sets = synsets(folder)
    found = {}
    for word, kinds in senses(folder).items():
        common = next(iter(kinds.values()))[:2]
        others = {other for sense in common for other in sets[sense].words if other.isalpha()}
        if others := others - {word}:
            found[word] = sorted(others)
    return found
