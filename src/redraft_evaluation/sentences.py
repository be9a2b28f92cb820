"""Redraft's sentence splitter beside those of whichever libraries are installed."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from time import process_time

from redraft_aligner.sentences import split_paragraph
from redraft_core.errors import InputError
from redraft_training.corpora.gold import GoldPair
from redraft_training.markdown import markdown

Splitter = Callable[[str], Iterable[str]]
# Texts, each with its sentences.
Examples = dict[str, list[str]]


def read_golden_rules(path: Path) -> Examples:
    """From pySBD's `english_golden_rules.py`, which is parsed and not run."""
    try:
        source = ast.parse(path.read_bytes())
        (rules,) = (each.value for each in source.body if isinstance(each, ast.Assign))
        return dict(ast.literal_eval(rules))
    except (SyntaxError, ValueError, TypeError) as error:
        raise InputError("bad_corpus", f"{path} is not pySBD's list of Golden Rules.") from error


def sentences_report(pairs: Sequence[GoldPair], rules: Examples) -> str:
    paragraphs = dict(_paragraphs(pairs))
    true = [_ends(sentences) for sentences in paragraphs.values()]
    rows, own_seconds = [], 0.0
    for name, split in _splitters():
        began = process_time()
        splits = [list(split(paragraph)) for paragraph in paragraphs]
        seconds = process_time() - began
        own_seconds = own_seconds or seconds
        both = list(zip(map(_ends, splits), true, strict=True))
        false, missed = sum(len(a - b) for a, b in both), sum(len(b - a) for a, b in both)
        kept = sum([each.strip() for each in split(text)] == rules[text] for text in rules)
        golden = f"{kept} of {len(rules)}" if rules else ""
        rows.append([name, false, missed, golden, f"{seconds / own_seconds:.2g}"])
    table = markdown(["Splitter", "False ends", "Missed ends", "Golden Rules", "Time"], rows)
    return f"{sum(map(len, true)):,} ends inside paragraphs\n\n{table}"


def _paragraphs(pairs: Sequence[GoldPair]) -> Iterator[tuple[str, list[str]]]:
    for pair in pairs:
        for side, text in (("old", pair.old), ("new", pair.new)):
            spans = sorted((s.start, s.end) for each in pair.revisions for s in getattr(each, side))
            paragraphs = defaultdict(list)
            for start, end in spans:
                paragraphs[text.count("\n", 0, start)].append((start, end))
            for own in paragraphs.values():
                yield text[own[0][0] : own[-1][1]], [text[start:end] for start, end in own]


def _ends(sentences: Iterable[str]) -> set[int]:
    """Counted in letters and digits, since splitters differ in what they do with the rest."""
    ends = list(accumulate(sum(map(str.isalnum, sentence)) for sentence in sentences))
    return set(ends) - {0, *ends[-1:]}


def _splitters() -> Iterator[tuple[str, Splitter]]:
    yield "Redraft", lambda text: [text[start:end] for start, end in split_paragraph(text)]
    with suppress(ImportError):
        import pysbd

        yield "pySBD", pysbd.Segmenter(language="en").segment
    with suppress(ImportError):
        import sentencex

        yield "sentencex", lambda text: sentencex.segment("en", text)
    with suppress(ImportError):
        import blingfire

        yield "BlingFire", lambda text: blingfire.text_to_sentences(text).split("\n")
    with suppress(ImportError):
        from syntok.segmenter import analyze

        def syntok(text: str) -> list[str]:
            sentences = (sentence for paragraph in analyze(text) for sentence in paragraph)
            return ["".join(each.spacing + each.value for each in own) for own in sentences]

        yield "syntok", syntok
