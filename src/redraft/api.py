"""Analysing drafts from Python, in this process."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from redraft.parallel import analyze_stream
from redraft.record import Record
from redraft_core.errors import InputError
from redraft_core.records import Failure, Notice, Pair, Result

Draft = str | Path
PairLike = Mapping[str, Any] | tuple[Draft, Draft] | tuple[str, Draft, Draft] | Pair


def analyze(old: Draft, new: Draft, *, model: str | Path | None = None, **fields: Any) -> Record:
    """What changed between two drafts. A string is the essay itself; a `Path` is its file.

    `fields` may give `id`, `student_id` and `metadata`. An unusable draft raises `InputError`.
    """
    (record,) = analyze_many([{"id": "pair", "old": old, "new": new, **fields}], model=model)
    if "error" in record:
        raise InputError(**record["error"])
    return record


def analyze_many(
    pairs: Iterable[PairLike], *, model: str | Path | None = None, workers: int = 1
) -> list[Record]:
    """A record for each pair, in order; one that failed has `error` and costs the rest nothing.

    A pair is a mapping with `old` and `new`, or a tuple: `(old, new)` or `(id, old, new)`.
    Without an id it gets its place, from 1. More `workers` are more processes, so a script that
    asks for them needs the `if __name__ == "__main__"` guard.
    """
    # What the readers said of each pair that has been read and not yet analysed.
    waiting: deque[list[Notice]] = deque()

    def checked() -> Iterator[Pair | Failure]:
        for place, given in enumerate(pairs, 1):
            waiting.append([])
            yield _checked(given, place, waiting[-1])

    records = []
    for outcome in analyze_stream(checked(), workers, model):
        warnings = waiting.popleft()
        if isinstance(outcome, Result):
            outcome.warnings += warnings
        records.append(Record.of(outcome))
    return records


def _checked(given: PairLike, place: int, warnings: list[Notice]) -> Pair | Failure:
    if isinstance(given, Pair):
        return given
    fields: dict[str, Any] = {"id": place}
    if isinstance(given, Mapping):
        fields |= given
    elif isinstance(given, tuple | list) and len(given) in (2, 3):
        fields |= zip(("id", "old", "new")[-len(given) :], given, strict=True)
    for name in ("id", "student_id"):
        if isinstance(fields.get(name), int):
            fields[name] = str(fields[name])
    try:
        if isinstance(fields.get("old"), Path) or isinstance(fields.get("new"), Path):
            warnings += _read_files(fields)
        return msgspec.convert(fields, Pair)
    except InputError as error:
        return Failure(str(fields["id"]), Notice(error.code, error.message))
    except msgspec.ValidationError as error:
        return Failure(str(fields["id"]), Notice("invalid_pair", f"Pair {place}: {error}."))


def _read_files(fields: dict[str, Any]) -> tuple[Notice, ...]:
    """Puts each file's text in its place, and gives the readers' warnings."""
    from redraft_documents.readers import read_file, reconciled
    from redraft_documents.readers.document import Document

    def read(side: str) -> Document:
        draft = fields.get(side)
        return (
            read_file(draft) if isinstance(draft, Path) else Document(msgspec.convert(draft, str))
        )

    old, new = reconciled(read("old"), read("new"))
    fields |= {"old": old.text, "new": new.text}
    return old.warnings + new.warnings
