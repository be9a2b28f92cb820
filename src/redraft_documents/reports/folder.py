"""Writing a class report to disk without harming what is there."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from redraft_core.errors import InputError
from redraft_documents.reports.class_report import CLASS_CSV, CLASS_PAGE, STUDENTS
from redraft_documents.reports.pages import SIGNATURE


def write_report(files: Iterable[tuple[str, Iterable[str]]], folder: Path) -> None:
    """An earlier report in `folder` is replaced, and only once the new one is whole."""
    _check_free(folder)
    (folder / STUDENTS).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".unfinished-") as scratch:
        Path(scratch, STUDENTS).mkdir()
        names = []
        for name, pieces in files:
            with Path(scratch, name).open("w", encoding="utf-8", newline="") as file:
                file.writelines(pieces)
            names.append(name)
        # Left in place, an old page would pass for part of the new report.
        for page in filter(_is_ours, (folder / STUDENTS).glob("*.html")):
            page.unlink()
        for name in names:
            Path(scratch, name).replace(folder / name)


def _check_free(folder: Path) -> None:
    if _is_ours(folder / CLASS_PAGE):
        return
    for path in (folder / CLASS_PAGE, folder / CLASS_CSV, *(folder / STUDENTS).glob("*")):
        if path.exists():
            raise InputError(
                "output_in_use", f"{path} is not part of a Redraft report. Choose another folder."
            )


def _is_ours(page: Path) -> bool:
    if not page.is_file():
        return False
    with page.open("rb") as file:
        return SIGNATURE.encode() in file.read(300)
