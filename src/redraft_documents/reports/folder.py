"""Writing a class report to disk without harming what is there."""

import secrets
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import product
from pathlib import Path

from redraft_core.errors import InputError
from redraft_documents.reports.class_report import (
    CLASS_CSV,
    CLASS_PAGE,
    CLASS_SLIPS,
    SLIPS,
    STUDENTS,
)
from redraft_documents.reports.pages import SIGNATURE

_FOLDERS = (STUDENTS, SLIPS)


def write_report(files: Iterable[tuple[str, Iterable[str]]], folder: Path) -> None:
    """An earlier report in `folder` is replaced whole, or not at all."""
    if not _is_ours(folder / CLASS_PAGE):
        _check_free([folder / CLASS_PAGE, folder / CLASS_CSV, *(folder / STUDENTS).glob("*")])
    # Not from `tempfile`: files made in its private folders keep private permissions on Windows.
    scratch = folder / f".unfinished-{secrets.token_hex(4)}"
    new, old = scratch / "new", scratch / "old"
    _check_free(path for name in _FOLDERS if not (path := folder / name).is_dir())
    for place, name in product((folder, new, old), _FOLDERS):
        (place / name).mkdir(parents=True, exist_ok=True)
    try:
        names = []
        for name, pieces in files:
            with (new / name).open("w", encoding="utf-8", newline="") as file:
                file.writelines(pieces)
            names.append(name)
        _exchange(folder, names, new, old)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        # What could not be put back is still the teacher's.
        shutil.rmtree(new if any(old.rglob("*.*")) else scratch, ignore_errors=True)


def _exchange(folder: Path, names: list[str], new: Path, old: Path) -> None:
    # Left in place, an old page would pass for part of the new report.
    earlier = [path for path in (folder / CLASS_CSV, folder / CLASS_PAGE) if path.is_file()]
    pages = (page for name in _FOLDERS for page in (folder / name).glob("*.html"))
    earlier += filter(_is_ours, (folder / CLASS_SLIPS, *pages))
    _check_free({folder / name for name in names}.difference(earlier))
    moves = [(path, old / path.relative_to(folder)) for path in earlier]
    moves += [(new / name, folder / name) for name in names]
    with ExitStack() as undoing:
        for source, target in moves:
            try:
                source.replace(target)
            except OSError as error:
                raise InputError(
                    "unwritable_output",
                    f"{source if source in earlier else target} cannot be replaced: "
                    f"{error.strerror}. If it is open in another program, close it. "
                    "The folder is as it was.",
                ) from error
            undoing.callback(target.replace, source)
        undoing.pop_all()


def _check_free(paths: Iterable[Path]) -> None:
    for path in filter(Path.exists, paths):
        raise InputError(
            "output_in_use", f"{path} is not part of a Redraft report. Choose another folder."
        )


def _is_ours(page: Path) -> bool:
    if not page.is_file():
        return False
    with page.open("rb") as file:
        return SIGNATURE.encode() in file.read(300)
