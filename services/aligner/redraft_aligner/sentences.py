"""Sentences with offsets: Punkt with parameters of our own, mended for students' writing."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from redraft_aligner.abbreviations import BEFORE_NUMBER, MAY_BE_LAST, last_word
from redraft_aligner.false_ends import is_false_end
from redraft_aligner.paragraphs import find_paragraphs
from redraft_aligner.parts import label_parts
from redraft_aligner.punkt import import_punkt
from redraft_core.errors import InputError
from redraft_core.handoff import Sentence
from redraft_core.limits import MAX_DRAFT_SENTENCES
from redraft_core.words import LETTER_OR_DIGIT

_PLAIN = dict(zip("“”‘’«»\n\r\t\xa0", '""\'\'""    ', strict=True))
_MISSING_SPACE = re.compile(r"[.?!](?<=[a-z)]{2}.)(?=[A-Z][a-z]*(?:[ ,']|$))")
_ADDRESS = re.compile(r"://|www\.|@")
_STOP_BEFORE_CAPITAL = re.compile(r"\.(?= +\"?[A-Z])")
_STOP_BETWEEN_WORDS = re.compile(r"\S*\. +\"?[A-Z]\S*")
# Digits after a digit's full stop are decimals, unless that digit ends a year.
_NOTE_NUMBER = re.compile(
    r"[.?!](?:(?:(?<=[a-z)%\"]\.)|(?<=[?!])|(?<=\b(?:19|20)\d\d\.)|(?=[\"')]))[\"')]*"
    r"\d{1,3}(?:[,–-]\d{1,3})*|[\"')]*[⁰¹²³⁴-⁹*†][⁰¹²³⁴-⁹*†,˒]*)(?= +[\"(]?[A-Z])"
)
_BRACKETED_NOTE = r"\[(?:[\d, –-]{1,20}|[a-z]|[a-z]+ (?:needed|\d+)|[a-z ]{2,20}\?)\]"
_CITATION = re.compile(rf"(?:\([^()]{{0,80}}\)|(?: ?{_BRACKETED_NOTE})+)\.?(?=\s|$)")
_CITED_SOURCE = re.compile(r"\d|^\[|^\((?:[A-Z\"][^\s()]*\s?|and |et al\.|& ){1,6}\)")
_OPENING_OMISSION = re.compile(r'"(?<!\S") ?\. ?\. ?\.')
_LIST_ITEM = re.compile(r"(?<!\S)(?:[•⁃] ?)?(\d{1,2}|[a-z])(\.\)|[.)]) +(?=[A-Z])")
# How far the rules look on either side of a possible end.
_REACH = 120

Spans = list[tuple[int, int]]


def _tokenizer() -> Any:
    punkt = import_punkt()
    parameters = punkt.PunktParameters()
    parameters.abbrev_types = set(MAY_BE_LAST)
    tokenizer = punkt.PunktSentenceTokenizer(parameters)
    is_break = tokenizer.text_contains_sentbreak
    # Punkt takes long over a possible end, and `_pieces` cuts at these whatever it would say.
    tokenizer.text_contains_sentbreak = lambda words: bool(
        _STOP_BETWEEN_WORDS.fullmatch(words) or is_break(words)
    )
    return tokenizer


_PUNKT = _tokenizer()


def split_draft(name: str, text: str, known: dict[str, Spans] | None = None) -> list[Sentence]:
    """`known` keeps each paragraph's sentences, so that several drafts share the work."""
    known = {} if known is None else known
    places = find_paragraphs(text)
    paragraphs = [text[start:end] for start, end in places]
    sentences: list[Sentence] = []
    for number, part in enumerate(label_parts(paragraphs)):
        paragraph, offset = paragraphs[number], places[number][0]
        if part != "body":
            # A reference's full stops part its fields, not sentences.
            spans = [(0, len(paragraph))]
        else:
            spans = known[paragraph] = known.get(paragraph) or split_paragraph(paragraph)
        sentences += [Sentence(offset + start, offset + end, number, part) for start, end in spans]
        if len(sentences) > MAX_DRAFT_SENTENCES:
            raise InputError(
                "too_many_sentences", f"{name} has over {MAX_DRAFT_SENTENCES:,} sentences."
            )
    return sentences


def split_paragraph(paragraph: str) -> Spans:
    text = paragraph
    for mark, plain in _PLAIN.items():
        text = text.replace(mark, plain)
    spans: Spans = []
    for start, end in _pieces(text):
        if spans and (cited := _citation(text, spans[-1][1], start)):
            spans[-1] = (spans[-1][0], cited)
        if spans:
            start = max(start, spans[-1][1])
        start = end - len(text[start:end].lstrip())
        if start >= end:
            continue
        if spans and _continues(text, spans[-1], (start, end)):
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
    return spans


def _pieces(text: str) -> Spans:
    """Punkt's sentences, cut again wherever it may have overlooked an end."""
    cuts = {end for _, end in _PUNKT.span_tokenize(text)}
    cuts.update(found.end() for found in _STOP_BEFORE_CAPITAL.finditer(text))
    cuts.update(_list_cuts(text))
    for gap in _MISSING_SPACE.finditer(text):
        word = text[max(0, gap.end() - _REACH) : gap.end()].rsplit(" ", 1)[-1]
        if not _ADDRESS.search(word):
            cuts.add(gap.end())
    for note in _NOTE_NUMBER.finditer(text):
        word = last_word(text[max(0, note.start() - _REACH) : note.start() + 1])
        if word.lower() not in BEFORE_NUMBER:
            cuts.difference_update(range(*note.span()))
            cuts.add(note.end())
    for omission in _OPENING_OMISSION.finditer(text):
        cuts.difference_update(range(omission.start() + 1, omission.end() + 1))
    return list(pairwise(sorted({0, *cuts, len(text.rstrip())})))


def _list_cuts(text: str) -> Iterator[int]:
    """Where items end in a paragraph that opens a list and counts on, with full stops or none."""
    item = _LIST_ITEM.match(text)
    if not item:
        return
    for later in _LIST_ITEM.finditer(text, item.end()):
        following = str(int(item[1]) + 1) if item[1].isdigit() else chr(ord(item[1]) + 1)
        if later.groups() == (following, item[2]):
            yield item.end() + len(text[item.end() : later.start()].rstrip())
            item = later


def _citation(text: str, previous_end: int, start: int) -> int | None:
    """The end of a citation that stands after the full stop of the sentence it belongs to."""
    if start < previous_end:
        return None
    ahead = text[start : start + _REACH]
    found = _CITATION.match(ahead, len(ahead) - len(ahead.lstrip()))
    return start + found.end() if found and _CITED_SOURCE.search(found[0]) else None


def _continues(text: str, sentence: tuple[int, int], piece: tuple[int, int]) -> bool:
    before = text[max(sentence[0], sentence[1] - _REACH) : sentence[1]]
    after = text[piece[0] : piece[0] + _REACH]
    return not LETTER_OR_DIGIT.search(text, *piece) or is_false_end(before, after)
