"""Opening files and zips, with errors that name them. Nothing is ever unpacked to disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BufferedReader, BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, Literal

from redraft_core.errors import InputError
from redraft_documents.limits import MAX_ENTRIES, MAX_FILE_BYTES, check_size

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

ZIP_SIGNATURE = b"PK\x03\x04"


@dataclass(frozen=True)
class Upload:
    """A file that exists only in memory. It opens and is named as a `Path` is."""

    name: str
    content: bytes = field(repr=False)

    def open(self, mode: Literal["rb"]) -> BufferedReader:
        return BufferedReader(BytesIO(self.content))

    def __str__(self) -> str:
        return self.name


Source = Path | Upload


def extension(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turns whatever a parser raises into an error that names the file and quotes none of it."""
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError("missing_file", f"{name} does not exist.") from error
    except (PermissionError, IsADirectoryError, NotADirectoryError) as error:
        raise InputError("unreadable_file", f"{name} cannot be read: {error.strerror}.") from error
    except MemoryError:
        raise InputError("file_too_large", f"{name} needs too much memory to read.") from None
    except Exception:
        raise damaged(name) from None


def damaged(name: str) -> InputError:
    return InputError(
        "damaged_file",
        f"{name} is damaged, or is not what its name says. Download it again or get a new copy.",
    )


def locked(name: str) -> InputError:
    return InputError(
        "password_protected", f"{name} is protected by a password. Get a copy saved without one."
    )


def read_bytes(path: Path, name: str) -> bytes:
    with reading(name), path.open("rb") as file:
        check_size(name, path.stat().st_size, MAX_FILE_BYTES)
        # A pipe has no size, so the read is bounded too.
        content = file.read(path.stat().st_size if path.is_file() else MAX_FILE_BYTES + 1)
    check_size(name, len(content), MAX_FILE_BYTES)
    return content


def open_zip(file: IO[bytes], name: str, limit: int) -> "ZipFile":
    """A zip with no more than `MAX_ENTRIES` entries that unpack to no more than `limit` bytes."""
    from zipfile import ZipFile

    with reading(name):
        archive = ZipFile(file)
    check_entries(name, len(archive.infolist()))
    check_size(f"{name}, unpacked,", sum(info.file_size for info in archive.infolist()), limit)
    return archive


def check_entries(name: str, count: int) -> None:
    if count > MAX_ENTRIES:
        raise InputError(
            "too_many_files", f"{name} has more than {MAX_ENTRIES:,} files. Split it into parts."
        )


def read_member(archive: "ZipFile", member: "ZipInfo", name: str, limit: int) -> bytes:
    from zipfile import ZIP_DEFLATED, ZIP_STORED

    check_size(f"{name}, unpacked,", member.file_size, limit)
    if member.flag_bits & 1:
        raise locked(name)
    # Python bounds the output of these two methods alone.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError(
            "unsupported_format",
            f"{name} is compressed in an unusual way. Unpack the zip and give its folder.",
        )
    with reading(name), archive.open(member) as file:
        # Asking for the stated size keeps a zip that lies about it from filling the memory.
        return file.read(member.file_size)
