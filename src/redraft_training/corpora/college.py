"""The college corpus of Afrin and Litman, in its public layout of workbooks."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from redraft_core.bundle import Source
from redraft_core.errors import InputError
from redraft_core.records import Span
from redraft_documents.tables import read_rows
from redraft_training.corpora.judged import JudgedCorpus, JudgedRevision

URL = "https://github.com/tazin-afrin/desirable-revision-classification"
SOURCE = Source("College desirability corpus", "Afrin, Litman and colleagues", "GPL-3.0", URL)
REVISIONS = "ReasoningSentencePairData.xlsx"
EVIDENCE = "EvidenceSentencePairData.xlsx"
SCORES = "score.xlsx"

_LABELS = {"Desirable": True, "Undesirable": False}

Row = dict[str, str]
T = TypeVar("T")


def read_college(folder: Path) -> JudgedCorpus:
    """`folder` is the repository's `data/college`, or the repository."""
    revisions = read_revisions(folder, REVISIONS)
    gains = _read(_root(folder) / SCORES, "ID Score2 Score3", _gain)
    return JudgedCorpus("college", revisions, True, dict(gains), SOURCE)


def read_revisions(folder: Path, workbook: str) -> list[JudgedRevision]:
    return _read(_root(folder) / workbook, "ID S1 S2 ContextD1 ContextD2 Label2", _revision)


def _root(folder: Path) -> Path:
    return folder / "data" / "college" if (folder / "data" / "college").is_dir() else folder


def _read(path: Path, columns: str, parse: Callable[[Row], T]) -> list[T]:
    if not path.is_file():
        raise InputError("bad_corpus", f"{path} is missing. The college corpus is at {URL}.")
    parsed = []
    for row in read_rows(path, columns.split()):
        try:
            parsed.append(parse(row.cells))
        except ValueError as error:
            raise InputError("bad_corpus", f"{path}, row {row.number}: {error}.") from error
    return parsed


def _revision(row: Row) -> JudgedRevision:
    if row["Label2"] not in _LABELS:
        raise ValueError("Label2 is neither Desirable nor Undesirable")
    old, new = _locate(row, "S1", "ContextD1"), _locate(row, "S2", "ContextD2")
    return JudgedRevision(
        row["ContextD1"], row["ContextD2"], old, new, row["ID"], _LABELS[row["Label2"]]
    )


def _locate(row: Row, sentence_column: str, context_column: str) -> list[Span]:
    sentence = row[sentence_column].strip()
    start = row[context_column].find(sentence)
    if start < 0:
        raise ValueError(f"{sentence_column} is not in {context_column}")
    return [Span(start, start + len(sentence))] if sentence else []


def _gain(row: Row) -> tuple[str, float]:
    """The paper's measure for college writers: only whether the score rose."""
    return row["ID"], 1.0 if float(row["Score3"]) > float(row["Score2"]) else -1.0
