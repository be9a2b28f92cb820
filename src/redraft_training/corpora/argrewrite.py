"""ArgRewrite V.2 in its public layout: `essays/DraftN/*.txt` and `annotations/*/{12,23}/*.xlsx`."""

import re
import warnings
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from openpyxl import Workbook, load_workbook

from redraft_core.errors import InputError
from redraft_core.purposes import Purpose
from redraft_core.records import Span
from redraft_documents.tables import read_rows
from redraft_training.corpora.gold import REAL, GoldPair, GoldRevision, deal_folds

URL = "https://github.com/omidkashefi/ArgRewrite"

_PURPOSES: dict[str, Purpose] = {
    "Claims/Ideas": "claim",
    "Rebuttal/Reservation": "rebuttal",
    "Warrant/Reasoning/Backing": "reasoning",
    "Evidence": "evidence",
    "General Content Development": "general",
    "Word-Usage/Clarity": "word_usage",
    "Conventions/Grammar/Spelling": "conventions",
    "Organization": "organization",
    "Precision": "precision",
}
_WRITER = re.compile(r"argrewrite_(\d+)")
_PLAIN_QUOTES = str.maketrans("“”‘’`", "\"\"'''")

Row = dict[str, str]


def read_argrewrite(folder: Path) -> list[GoldPair]:
    """`folder` is the corpus's `dataset` folder, or the one that holds it."""
    root = folder / "dataset" if (folder / "dataset").is_dir() else folder
    workbooks = sorted(root.glob("annotations/*/[12][23]/[!~.]*.xlsx"))
    if not workbooks:
        raise InputError(
            "bad_corpus", f"{folder} has no annotations/*/12/*.xlsx. ArgRewrite is at {URL}."
        )
    pairs = sorted((_read_pair(root, path) for path in workbooks), key=lambda pair: pair.id)
    deal_folds(pairs)
    return pairs


def _read_pair(root: Path, path: Path) -> GoldPair:
    drafts = path.parent.name
    try:
        writer = _WRITER.findall(path.name)[0]
        # It warns of the workbooks' missing styles.
        with warnings.catch_warnings(action="ignore"):
            workbook = load_workbook(path)
        old_rows, new_rows = _rows(workbook, "Old Draft"), _rows(workbook, "New Draft")
        old, old_spans = _draft(root, writer, drafts[0], old_rows, "Original Paragraph No")
        new, new_spans = _draft(root, writer, drafts[1], new_rows, "New Paragraph No")
        revisions = list(_revisions(old_rows, new_rows, old_spans, new_spans))
    except Exception as error:
        raise InputError(
            "bad_corpus", f"{path} is not an ArgRewrite workbook: {error!r}"
        ) from error
    return GoldPair(f"w{writer}-{drafts}", writer, old, new, revisions, corpus=REAL)


def _rows(workbook: Workbook, sheet: str) -> list[Row]:
    header, *rows = (
        ["" if cell is None else str(cell) for cell in row] for row in workbook[sheet].values
    )
    return [dict(zip(header, row, strict=True)) for row in rows if any(row)]


def _draft(
    root: Path, writer: str, number: str, rows: list[Row], paragraph_column: str
) -> tuple[str, list[Span]]:
    """The essay file, or the workbook's own text for the few files that differ from it."""
    sentences = [row["Sentence Content"].strip() for row in rows]
    for path in root.glob(f"essays/Draft{number}/*argrewrite_{writer}.txt"):
        text = path.read_text(encoding="utf-8-sig")
        if spans := _locate(text, sentences):
            return text, spans
    text = "\n".join(
        " ".join(row["Sentence Content"].strip() for row in paragraph)
        for _, paragraph in groupby(rows, key=lambda row: row[paragraph_column])
    )
    return text, _locate(text, sentences)


def _locate(text: str, sentences: list[str]) -> list[Span]:
    """Each sentence's place, ignoring the spacing and quotation marks that workbooks respell."""
    plain = text.translate(_PLAIN_QUOTES)
    spans, cursor = [], 0
    for sentence in sentences:
        pieces = re.findall(r"[^\s\"']", sentence.translate(_PLAIN_QUOTES))
        body = r"[\s\"']*".join(map(re.escape, pieces))
        found = re.compile(rf"[\"']*{body}(?:[\"']+(?!\w))?").search(plain, cursor)
        if not found or re.search(r"\w", plain[cursor : found.start()]):
            return []
        spans.append(Span(*found.span()))
        cursor = found.end()
    return [] if re.search(r"\w", plain[cursor:]) else spans


def _partners(row: Row) -> list[int]:
    return [int(float(index)) - 1 for index in re.findall(r"[\d.]+", row["Aligned Index"])]


def _purposes(rows: list[Row]) -> list[Purpose]:
    names = [name for row in rows for name in row["Revision Purpose Level 0"].split(",")]
    return list(dict.fromkeys(_PURPOSES[name] for name in names if name in _PURPOSES))


def _revisions(
    old_rows: list[Row], new_rows: list[Row], old_spans: list[Span], new_spans: list[Span]
) -> Iterator[GoldRevision]:
    """Additions first, then the old draft's sentences in order."""
    for row, span in zip(new_rows, new_spans, strict=True):
        if not _partners(row):
            yield GoldRevision("add", [], [span], _purposes([row]))
    for i, row in enumerate(old_rows):
        news = _partners(row)
        if not news:
            yield GoldRevision("delete", [old_spans[i]], [], _purposes([row]))
            continue
        olds = sorted({i, *_partners(new_rows[news[0]])})
        if i != olds[0]:
            continue
        old, new = [old_spans[k] for k in olds], [new_spans[k] for k in news]
        purposes = _purposes([old_rows[k] for k in olds] + [new_rows[k] for k in news])
        if row["Identical?"] in ("1", "1.0"):
            yield GoldRevision("nochange", old, new, [])
        else:
            yield GoldRevision("modify", old, new, purposes)


def set_levels(pairs: list[GoldPair], scores: Path) -> None:
    """Ranks the writers into thirds by the rubric score of their first draft."""
    rows = read_rows(scores, ["writer", "draft", "avg_total"])
    first = {
        row.cells["writer"]: float(row.cells["avg_total"])
        for row in rows
        if row.cells["draft"] == "1"
    }
    ranked = sorted(first, key=first.__getitem__)
    names = ("lowest third", "middle third", "top third")
    levels = {writer: names[3 * place // len(ranked)] for place, writer in enumerate(ranked)}
    for pair in pairs:
        pair.level = levels.get(pair.writer, "")
