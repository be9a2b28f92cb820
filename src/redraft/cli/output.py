"""Where a command's results go, without harm to its inputs or to an earlier result."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from redraft_core.errors import InputError
from redraft_documents.text import printable

feedback_option = click.option(
    "--feedback",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Your own feedback rules, as TOML.",
)
comments_option = click.option(
    "--comments",
    type=click.Path(path_type=Path),
    multiple=True,
    metavar="PATH",
    help="A copy with your comments, or a folder or zip of copies. May be repeated.",
)


def tell(message: str) -> None:
    click.echo(printable(message), err=True)


def choose_format(given: str | None, output: Path | None, formats: Sequence[str]) -> str:
    """The format asked for, else the one that the output's name implies, else the first."""
    implied = output.suffix.lower().lstrip(".") if output else ""
    return given or (implied if implied in formats else formats[0])


def protect_inputs(output: Path | None, inputs: Iterable[Path | None]) -> None:
    if output is None:
        return
    places = [place for place in (output, *output.resolve().parents) if place.exists()]
    for source in inputs:
        if source and source.exists() and any(map(source.samefile, places)):
            raise InputError(
                "output_in_use", f"Writing to {output} would change the input {source}."
            )


@contextmanager
def writing(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            "unwritable_output", f"{output} cannot be written: {error.strerror}."
        ) from error


def write_text(pieces: Iterable[str], output: Path | None, mark: str = "") -> None:
    """A file gets `mark` first, and replaces the old one only once it is whole."""
    if output is None or str(output) == "-":
        for piece in pieces:
            sys.stdout.buffer.write(piece.encode())
        sys.stdout.buffer.flush()
        return
    with writing(output):
        if output.exists() and not output.is_file():
            _write(pieces, output, mark)
            return
        target = output.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished = target.with_name(f".redraft-{os.getpid()}.unfinished")
        try:
            unfinished.touch(target.stat().st_mode if target.exists() else 0o666)
            _write(pieces, unfinished, mark)
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)


def _write(pieces: Iterable[str], path: Path, mark: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(mark)
        file.writelines(pieces)
