"""Sentences with offsets: Punkt with parameters of our own, mended for students' habits."""

import re
from itertools import pairwise
from typing import Any

from redraft_aligner.paragraphs import find_paragraphs
from redraft_aligner.parts import label_parts
from redraft_aligner.punkt import import_punkt
from redraft_core.errors import InputError
from redraft_core.handoff import Sentence
from redraft_core.limits import MAX_DRAFT_SENTENCES
from redraft_core.words import LETTER_OR_DIGIT

# These may also end a sentence, which a common first word after them shows.
_ABBREVIATIONS = """a.d a.m al approx apr assn aug ave b.a b.c blvd co corp d.c dec dept
e.u etc feb ft gov inc jan jr jul jun l.a lb lbs ltd m.a m.d mph n.d n.p n.y nov oct oz p.m ph.d
sep sept sr u.k u.n u.s u.s.a univ"""
_NEVER_LAST = "cf dr e.g eg gen i.e ie mr mrs ms mt prof qtd rep rev sen st v vs"
_BEFORE_NUMBER = "art ch ed fig figs mar no nos p par para pg pgs pp sec vol"
_FIRST_WORDS = """a according additionally after all also although an and another as at because
but by despite even finally first for furthermore he her his how however i if in instead it its
many moreover most my not of on one our overall people second she since so some such that the
their then there therefore these they this those though thus to we what when while why with yet
you"""

_CLOSERS = "\"'”’»)\\]"
_PLAIN = str.maketrans("“”‘’«»\n\r\xa0", '""\'\'""   ')
_MISSING_SPACE = re.compile(r"(?<=[a-z)]{2}[.?!])(?=[A-Z][a-z]*(?:[ ,']|$))")
# Punkt takes every lone capital for an initial, and `etc.` for the middle of a sentence.
_OVERLOOKED_END = re.compile(
    rf"etc\.(?= +[A-Z][a-z])| [A-Z]\.(?= +(?:{'|'.join(_FIRST_WORDS.title().split())})[ ,])"
)
_ADDRESS = re.compile(r"://|www\.|@")
_CITATION = re.compile(r"(?:\([^()]{0,80}\)|\[[\d, –-]{1,20}\])\.?(?=\s|$)")
_CITED_SOURCE = re.compile(r"\d|^\((?:[A-Z\"][^\s()]*\s?|and |et al\.|& ){1,6}\)")
_HANGING_END = re.compile(
    rf"(?:^|[\s(])(?:(?P<never>{'|'.join(map(re.escape, _NEVER_LAST.split()))}|(?<=\()ex)"
    rf"|(?P<number>{'|'.join(_BEFORE_NUMBER.split())}))\.$",
    re.IGNORECASE,
)
_SOFT_END = re.compile(rf"(?:[.?!][{_CLOSERS}]+|\.\s?\.|\d\.|\beds?\.)$")
_LIST_NUMBER = re.compile(r"\W*(?:\d{1,2}|[A-Za-z]|[IVXivx]{1,4})\.")

Spans = list[tuple[int, int]]


def _tokenizer() -> Any:
    punkt = import_punkt()
    parameters = punkt.PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    parameters.sent_starters = set(_FIRST_WORDS.split())
    return punkt.PunktSentenceTokenizer(parameters)


_PUNKT = _tokenizer()


def split_draft(name: str, text: str, known: dict[str, Spans] | None = None) -> list[Sentence]:
    """`known` keeps each paragraph's sentences, so that a pair's two drafts share the work."""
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
    text = paragraph.translate(_PLAIN)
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
    """Punkt's sentences, cut again at the ends that it overlooks."""
    cuts = [end for _, end in _PUNKT.span_tokenize(text)]
    cuts += [found.end() for found in _OVERLOOKED_END.finditer(text)]
    for gap in _MISSING_SPACE.finditer(text):
        word = text[max(0, gap.start() - 100) : gap.start()].rsplit(" ", 1)[-1]
        if not _ADDRESS.search(word):
            cuts.append(gap.start())
    cuts = sorted({0, *cuts, len(text.rstrip())})
    return list(pairwise(cuts))


def _citation(text: str, previous_end: int, start: int) -> int | None:
    """The end of a citation that stands after the full stop of the sentence it belongs to."""
    if start < previous_end:
        return None
    ahead = text[start : start + 120]
    found = _CITATION.match(ahead, len(ahead) - len(ahead.lstrip()))
    return start + found.end() if found and _CITED_SOURCE.search(found[0]) else None


def _continues(text: str, before: tuple[int, int], after: tuple[int, int]) -> bool:
    if not LETTER_OR_DIGIT.search(text, *after) or _LIST_NUMBER.fullmatch(text, *before):
        return True
    ending, first = text[max(before[0], before[1] - 12) : before[1]], text[after[0]]
    if hanging := _HANGING_END.search(ending):
        return bool(hanging["never"]) or first.isdigit()
    return first in ",;:)" or (first.islower() and bool(_SOFT_END.search(ending)))
