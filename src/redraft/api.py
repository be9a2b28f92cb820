"""Analysing drafts from Python, in this process."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from redraft.parallel import analyze_stream
from redraft.record import Record
from redraft_core.errors import InputError
from redraft_core.records import Comment, Failure, Notice, Pair, Result
from redraft_documents.comments.doubles import without_doubles
from redraft_documents.comments.typed import given_comments

Draft = str | Path
CommentLike = str | Mapping[str, Any] | Comment | Path
Comments = CommentLike | Sequence[CommentLike] | None
PairLike = Mapping[str, Any] | tuple[Draft, Draft] | tuple[str, Draft, Draft] | Pair


def analyze(
    old: Draft,
    new: Draft,
    *,
    comments: Comments = (),
    model: str | Path | None = None,
    **fields: Any,
) -> Record:
    """What changed between two drafts, and what became of the teacher's comments.

    Args:
        old: The earlier draft. A string is the essay itself; a `Path` is its file, whose own
            comments are read too.
        new: The later draft, likewise.
        comments: A list, or one of its items. A string is a general comment. A mapping has
            `text`, and may have `author` and either `start` and `end` in `old`, or a `quote` from
            it. A `Path` is a marked-up copy, or a folder or zip that holds one. A string that is
            not in a list is read as a table's cell is, with a comment on each line.
        model: A bundle's folder. By default `REDRAFT_MODEL`, or else the shipped bundle.
        **fields: `id`, `student_id` and `metadata`, which come back in the record.

    Returns:
        The same record as the JSON output. Its `comments` has those given, in order, and then
        those of the files.

    Raises:
        InputError: A draft, a file or a comment cannot be used.
        SetupError: The bundle cannot be loaded.
    """
    pair = {"id": "pair", "old": old, "new": new, "comments": comments, **fields}
    (record,) = analyze_many([pair], model=model)
    if "error" in record:
        raise InputError(**record["error"])
    return record


def analyze_many(
    pairs: Iterable[PairLike], *, model: str | Path | None = None, workers: int = 1
) -> list[Record]:
    """A record for each pair, in order; one that failed has `error` and costs the rest nothing.

    Args:
        pairs: Each is a tuple, `(old, new)` or `(id, old, new)`; or a mapping with `old`, `new`
            and any of `id`, `student_id`, `metadata` and `comments`, as `analyze` takes them.
            Without an id a pair gets its place, from 1.
        model: A bundle's folder. By default `REDRAFT_MODEL`, or else the shipped bundle.
        workers: Processes to analyse with. A script that asks for more than one needs the
            `if __name__ == "__main__"` guard.

    Raises:
        SetupError: The bundle cannot be loaded.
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
    comments = fields.pop("comments", None)
    listed = comments if isinstance(comments, list | tuple) else [comments]
    if marked := [each for each in listed if isinstance(each, Path)]:
        comments = [each for each in listed if not isinstance(each, Path)]
    try:
        if marked or isinstance(fields.get("old"), Path) or isinstance(fields.get("new"), Path):
            warnings += _read_files(fields, marked)
        pair = msgspec.convert(fields, Pair)
        typed = given_comments(comments, pair.old)
        pair.comments = typed + without_doubles(typed, pair.comments)
        return pair
    except InputError as error:
        return Failure(str(fields["id"]), Notice(error.code, error.message))
    except msgspec.ValidationError as error:
        return Failure(str(fields["id"]), Notice("invalid_pair", f"Pair {place}: {error}."))


def _read_files(fields: dict[str, Any], marked: list[Path]) -> list[Notice]:
    """Puts the files' text and comments in their places, and gives the warnings about them."""
    from redraft_documents.comments.beside import compared_with_files
    from redraft_documents.readers import read_file
    from redraft_documents.readers.document import Document

    old, new = (
        read_file(draft) if isinstance(draft, Path) else Document(msgspec.convert(draft, str))
        for draft in (fields.get("old"), fields.get("new"))
    )
    step = compared_with_files(old, new, marked, Path(new.name).stem)
    fields |= {"old": step.old, "new": step.new, "comments": step.comments}
    return step.warnings
