"""Results that were written to a file, with their reviews."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from redraft_core.decoding import outcome_from_json
from redraft_core.errors import InputError
from redraft_core.records import Failure, Notice, Outcome, Result
from redraft_core.review import check_review
from redraft_documents.files import reading
from redraft_documents.text import read_lines

_UNDECODABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


class _Probe(msgspec.Struct):
    """Enough of a record to tell a result, a failure and a pair apart."""

    error: object = None
    old: msgspec.Raw = msgspec.Raw()
    revisions: msgspec.Raw = msgspec.Raw()
    summary: msgspec.Raw = msgspec.Raw()


def holds_results(path: Path) -> bool:
    """Whether the first record that can be read is an outcome, and not a pair."""
    for _, record in _records(path):
        with suppress(*_UNDECODABLE):
            probe = msgspec.json.decode(record, type=_Probe)
            return bool(probe.revisions and probe.summary) if probe.old else bool(probe.error)
    return False


def read_results(path: Path, strict: bool = True) -> Iterator[Outcome]:
    """The JSON Lines of `redraft batch`, or the JSON of `redraft analyze`.

    A line that is no result raises `InputError`; or, if not `strict`, fails alone in its place.
    """
    for number, record in _records(path):
        try:
            yield decode_outcome(record, f"Line {number} of {path}")
        except InputError as error:
            if strict:
                raise
            yield Failure(f"line-{number}", Notice(error.code, error.message))


def decode_outcome(record: str | bytes, place: str) -> Outcome:
    try:
        result = outcome_from_json(record)
    except _UNDECODABLE as error:
        cause = "it is not UTF-8" if isinstance(error, UnicodeError) else error
        raise InputError(
            "bad_results",
            f"{place} is not a result ({cause}). Give the JSON Lines that `redraft batch` writes.",
        ) from error
    if isinstance(result, Result) and result.review:
        try:
            check_review(result, result.review)
        except InputError as error:
            raise InputError(error.code, f"{place} has a faulty review: {error.message}") from error
    return result


def _records(path: Path) -> Iterator[tuple[int, str]]:
    with reading(str(path)):
        lines = read_lines(path)
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield number, line + "".join(lines) if line.strip() == "{" else line
