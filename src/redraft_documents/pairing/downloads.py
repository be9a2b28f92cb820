"""The files handed in for one draft, whether they lie in a folder or in a zip."""

import os
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from redraft_core.errors import InputError
from redraft_documents.files import (
    ZIP_SIGNATURE,
    Source,
    Upload,
    check_entries,
    extension,
    open_zip,
    read_bytes,
    read_member,
    reading,
)
from redraft_documents.limits import MAX_FILE_BYTES, MAX_NAME_CHARACTERS, MAX_UNPACKED_BYTES
from redraft_documents.readers import READABLE
from redraft_documents.text import printable

_SYSTEM_NAMES = frozenset({"__macosx", "thumbs.db", "desktop.ini"})
_UTF8_FLAG = 0x800


@dataclass(frozen=True, eq=False)
class Entry:
    """A file. Its `name` is its path inside the download, fit to show and never opened."""

    name: str
    read: Callable[[], bytes]
    # Given beside a zip, and so no sign of how that is laid out.
    is_added: bool = False


@dataclass(frozen=True)
class Download:
    name: str
    entries: list[Entry]
    system_files: list[str]


def is_download(path: Source) -> bool:
    """Whether it is a folder or a zip, and not a single document."""
    return extension(path.name) == ".zip" or (isinstance(path, Path) and path.is_dir())


def open_download(path: Source, stack: ExitStack) -> Download:
    """Lists a folder or zip. Its files can be read for as long as `stack` is open."""
    name = str(path)
    with reading(name):
        if isinstance(path, Path) and path.is_dir():
            return _download(name, _in_folder(path, name))
        return _download(name, _in_zip(path, name, stack))


def loose_files(name: str, uploads: Sequence[Upload]) -> Download:
    check_entries(name, len(uploads))
    entries = [Entry(_shown(upload.name), partial(bytes, upload.content)) for upload in uploads]
    return _download(name, _named_apart(entries))


def with_added(download: Download, uploads: Sequence[Upload]) -> Download:
    """A zip and the documents given beside it."""
    if not uploads:
        return download
    added = loose_files(download.name, uploads)
    entries = download.entries + [replace(each, is_added=True) for each in added.entries]
    return Download(
        download.name, _named_apart(entries), download.system_files + added.system_files
    )


def _named_apart(entries: list[Entry]) -> list[Entry]:
    """A file whose name an earlier one has goes in `added/`, so that a mapping can name either."""
    by_name: dict[str, Entry] = {}
    for entry in entries:
        while entry.name in by_name and len(entry.name) <= MAX_NAME_CHARACTERS:
            entry = replace(entry, name=f"added/{entry.name}", is_added=True)
        if entry.name in by_name:
            raise InputError("too_many_files", "Too many of these files have one name.")
        by_name[entry.name] = entry
    return list(by_name.values())


def _download(name: str, found: list[Entry]) -> Download:
    if any(len(entry.name) > MAX_NAME_CHARACTERS for entry in found):
        raise InputError(
            "name_too_long", f"{name} has a path of over {MAX_NAME_CHARACTERS:,} characters."
        )
    found.sort(key=lambda entry: entry.name)
    entries = [entry for entry in found if not _is_system_file(entry.name)]
    if not entries:
        raise InputError("no_pairs", f"{name} has no files in it.")
    return Download(name, entries, [entry.name for entry in found if _is_system_file(entry.name)])


def _in_folder(root: Path, name: str) -> list[Entry]:
    def refuse(error: OSError) -> None:
        raise error

    entries = []
    for folder, subfolders, files in os.walk(root, onerror=refuse):
        subfolders[:] = [sub for sub in subfolders if not sub.startswith(".")]
        # A Pages document may be a folder, and a linked folder is not entered: list both as files.
        opaque = [s for s in subfolders if s.endswith(".pages") or Path(folder, s).is_symlink()]
        subfolders[:] = [sub for sub in subfolders if sub not in opaque]
        for file in files + opaque:
            path = Path(folder, file)
            shown = _shown(path.relative_to(root).as_posix())
            entries.append(Entry(shown, partial(_read_regular, path, shown)))
        check_entries(name, len(entries))
    return entries


def _read_regular(path: Path, name: str) -> bytes:
    if path.exists() and not path.is_file():
        raise InputError("unreadable_file", f"{name} is not a document. Export it as docx or PDF.")
    return read_bytes(path, name)


def _in_zip(path: Source, name: str, stack: ExitStack) -> list[Entry]:
    file = stack.enter_context(path.open("rb"))
    is_zip = extension(name) == ".zip" or file.read(4) == ZIP_SIGNATURE
    if not is_zip or extension(name) in READABLE - {""}:
        raise InputError(
            "not_a_download",
            f"{name} is not a folder or a zip. To compare two single files, use `redraft analyze`.",
        )
    archive = stack.enter_context(open_zip(file, name, MAX_UNPACKED_BYTES))
    entries = []
    for member in archive.infolist():
        path_inside = (
            member.filename if member.flag_bits & _UTF8_FLAG else _respelt(member.filename)
        )
        shown = _shown(path_inside.replace("\\", "/"))
        if shown and not shown.endswith("/"):
            entries.append(
                Entry(shown, partial(read_member, archive, member, shown, MAX_FILE_BYTES))
            )
    return entries


def _respelt(name: str) -> str:
    """macOS writes UTF-8 names without saying so, which would part José's two drafts."""
    try:
        return name.encode("cp437").decode()
    except UnicodeError:
        return name


def _shown(name: str) -> str:
    return printable(unicodedata.normalize("NFC", name))


def _is_system_file(name: str) -> bool:
    return any(
        (part.startswith((".", "~$")) and part not in (".", "..")) or part.lower() in _SYSTEM_NAMES
        for part in name.split("/")
    )
