"""The English words by which a PDF's broken ones are mended."""

from collections.abc import Mapping
from functools import cache


def commonness(word: str) -> int:
    """How often it occurs in a large corpus, in any case; 0 for what is no word."""
    return _counts().get(word.lower(), 0)


@cache
def _counts() -> Mapping[str, int]:
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.dictionary
