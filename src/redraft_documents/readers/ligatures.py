"""Letters that a font draws as one shape, and that a PDF then misnames.

Calibri's `ti` comes out as a private code, as any letter, digit or mark, or as nothing. Two signs
give that away: the text lacks the ligature's letters, and putting them back makes English words.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import product

from redraft_documents.readers.document import UNKNOWN, Document, Splice
from redraft_documents.readers.english import commonness
from redraft_documents.readers.lost_letters import LIGATURES, LOST_LETTERS

# Control codes and private ones, but for those of Word's symbol fonts.
UNNAMED = re.compile(
    "[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf01f\uf100-\uf8ff\ufffd-\uffff\U000f0000-\U0010ffff]"
)

_NAMED = re.compile("[\ufb00-\ufb06]")
# Any character but a small letter that stands before one, with the letters on either side.
_ODD = re.compile(
    rf"(?<![A-Za-z])(?=([A-Z]?[a-z]*+)(?!['’´`](?:s|t|d|m|ll|re|ve)\b)([^\sa-zß-ÿ\x00{UNKNOWN}])"
    r"([a-z]*))"
)
_WORD = re.compile(rf"[A-Za-z{UNKNOWN}]+")
_ANY_LIGATURE = "|".join(LIGATURES)
_PUNCTUATION = "-–—…'’‘\"“”.,/():;!?´`¨\x97"
# A word must be this many times as common as its rival to be taken for it.
_ODDS = 20
# A heading in another font may spell the ligature out, but seldom.
_MENDED_FOR_EACH_SPELT = 4
_FEWEST_VANISHED = 3
_LONGEST_WORD = 24
_TWO_WORDS = re.compile(rf"(?<![\w'’])([A-Za-z]{{2,{_LONGEST_WORD}}})\b(?=(?: ([a-z]+))?)")

# The letters before and after a character.
_Around = tuple[str, str]


def mend_ligatures(document: Document, name: str) -> Document:
    document = document.sub(_NAMED, lambda letters: unicodedata.normalize("NFKC", letters[0]))
    # Judged now, since mending one ligature may spell another.
    spelt = {ligature: document.text.count(ligature) for ligature in LIGATURES}
    lacking = [ligature for ligature, count in spelt.items() if not count]
    mended: set[tuple[str, str]] = set()
    while votes := _misnamed(document.text, spelt, mended):
        glyph, ligature = max(votes, key=votes.__getitem__)
        document = _respelt(document, glyph, ligature)
        document = document.having_lost([ligature], f"{re.escape(glyph)}|{_ANY_LIGATURE}")
        mended.add((glyph, ligature))
    document = document.sub(UNNAMED, UNKNOWN)
    # What the dictionary cannot settle, or settles wrongly, the other draft can.
    if UNKNOWN in document.text:
        document = document.sub(_WORD, lambda word: _with_unknown(word[0], lacking))
        document = document.having_lost(LIGATURES, f"{UNKNOWN}|{_ANY_LIGATURE}")
    elif not mended:
        document = _with_vanished(document, lacking, name)
    if mended:
        document = document.having_lost(lacking, rf"(?<=\w)\S?|[^\sA-Za-z]|{_ANY_LIGATURE}")
    # Few texts have no `ti`. At a word's start the others would match real words: `The` and `He`.
    if "ti" in lacking:
        document = document.having_lost(lacking, r"(?<=\w)[^a-z]").having_lost(["ti"], "[^a-z]?")
    return document


def _misnamed(
    text: str, spelt: dict[str, int], mended: set[tuple[str, str]]
) -> dict[tuple[str, str], tuple[int, int]]:
    """For each character that may stand for a ligature, how many words that would mend, and
    how common they are.
    """
    places: dict[str, set[_Around]] = defaultdict(set)
    # A small letter in a ligature's place is a typo, until another has shown the font's habit.
    for before, glyph, after in _ODD.findall(text) + (_typos(text) if mended else []):
        if after or (before and not _is_typed(glyph)):
            places[glyph].add((before, after))
    votes = {}
    for (glyph, around), ligature in product(places.items(), LIGATURES):
        fewest = _MENDED_FOR_EACH_SPELT * spelt[ligature] + 1
        is_done = any(glyph == known or ligature == letters for known, letters in mended)
        if len(around) < fewest or glyph in ligature or is_done:
            continue
        # Any word may open with a capital or a quotation mark.
        if not (any(before for before, _ in around) or UNNAMED.match(glyph)):
            continue
        is_expected = bool(mended) and not spelt[ligature]
        whole = [(a, b) for a, b in around if _is_likelier(a + ligature + b, a + glyph + b)]
        if len(whole) >= fewest and _is_evidence(glyph, whole, len(around), is_expected):
            votes[glyph, ligature] = len(whole), sum(commonness(a + ligature + b) for a, b in whole)
    return votes


def _typos(text: str) -> list[tuple[str, str, str]]:
    words = (word for word in dict.fromkeys(_WORD.findall(text)) if len(word) <= _LONGEST_WORD)
    unknown = (word for word in words if UNKNOWN not in word and not commonness(word))
    return [(word[:at], word[at], word[at + 1 :]) for word in unknown for at in range(len(word))]


def _is_typed(glyph: str) -> bool:
    return (glyph.isprintable() and glyph.isascii()) or glyph in _PUNCTUATION


def _is_likelier(word: str, rival: str) -> bool:
    return commonness(word) > _ODDS * commonness(rival)


def _is_evidence(glyph: str, words: list[_Around], places: int, is_expected: bool) -> bool:
    """Whether these mended words are more than chance, or the student's own slips."""
    if not _is_typed(glyph):
        return 3 * len(words) >= places
    words = [(before, after) for before, after in words if before]
    if glyph in _PUNCTUATION and not is_expected:
        words = [(a, b) for a, b in words if not (commonness(a) and commonness(b))]
    if glyph.islower() or glyph in _PUNCTUATION:
        fewest = 1 if is_expected and glyph in "?!():;" else 2
        return len(words) >= fewest
    return any(is_expected or (len(a) > 1 and len(a + b) > 3) for a, b in words)


def _respelt(document: Document, glyph: str, ligature: str) -> Document:
    mark = re.escape(glyph)
    if not _is_typed(glyph):
        return document.sub(re.compile(mark), ligature)

    def respell_one(found: re.Match[str]) -> str:
        before, after = found[1], found[2]
        is_inside = before[-1:].islower() and after[:1].islower()
        # No word, and no name but a brand's, has a capital or a digit inside it.
        is_odd = is_inside and not glyph.islower() and glyph not in _PUNCTUATION
        as_typed = before if glyph in _PUNCTUATION and not after else before + glyph + after
        is_mended = _is_likelier(before + ligature + after, as_typed) and (before or after)
        return before + (ligature if is_odd or is_mended else glyph)

    def respell(found: re.Match[str]) -> str:
        word, whole = found[0], found[0].replace(glyph, ligature)
        if word.strip(glyph).count(glyph) > 1 and _is_likelier(whole, word):
            return whole
        return word if commonness(word) else one.sub(respell_one, word)

    one = re.compile(rf"([A-Za-z]{{0,{_LONGEST_WORD}}}?){mark}(?=([A-Za-z]{{0,{_LONGEST_WORD}}}))")
    return document.sub(re.compile(rf"[A-Za-z{mark}]+"), respell)


def _likeliest(spellings: Iterable[str]) -> str | None:
    """The one English word among them, or the one that is much commoner than the others."""
    ranked = sorted(set(spellings), key=commonness, reverse=True)
    best = ranked[0] if ranked else ""
    rival = ranked[1] if len(ranked) > 1 else ""
    return best if _is_likelier(best, rival) else None


def _with_unknown(word: str, lacking: list[str]) -> str:
    """Every unnamed character looks alike, so each word is mended by itself."""
    count = word.count(UNKNOWN)
    if not 0 < count <= 2 or count == len(word):
        return word
    template = word.replace(UNKNOWN, "{}")
    for ligatures in (lacking, LIGATURES):
        spellings = [template.format(*some) for some in product(ligatures, repeat=count)]
        if any(map(commonness, spellings)):
            return _likeliest(spellings) or word
    return word


def _with_vanished(document: Document, lacking: list[str], name: str) -> Document:
    """A ligature that left nothing, or a space. Only the other draft can tell `me` from `time`."""
    if not {"ti", "fi"} & {*lacking}:
        return document
    splices: list[Splice] = []
    for found in _TWO_WORDS.finditer(document.text):
        word, following = found[1], found[2] or ""
        if splices and found.start() < splices[-1].end:
            continue
        is_cut = following and not (commonness(word) and commonness(following))
        if is_cut and (whole := _likeliest(word + each + following for each in lacking)):
            splices.append(Splice(found.start(), found.end(2), whole))
        elif not commonness(word):
            places = product(range(len(word) + 1), lacking)
            if whole := _likeliest(word[:at] + each + word[at:] for at, each in places):
                splices.append(Splice(*found.span(), whole))
    mended = {splice.text for splice in splices if "ti" in splice.text or "fi" in splice.text}
    if len(mended) < _FEWEST_VANISHED:
        return document
    document = document.spliced(splices).having_lost(lacking, f" ?(?:{_ANY_LIGATURE})? ?")
    return document.warn(
        LOST_LETTERS,
        f"{name} leaves out letters that its font joins, such as “ti”. Redraft puts them back "
        "where it can; for a sure comparison, ask for the original document.",
    )
