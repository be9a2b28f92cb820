"""Downloading files, and keeping them until a fetch has ended so that a broken one resumes."""

import hashlib
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from redraft_core.errors import InputError, SetupError
from redraft_documents.limits import MAX_FILE_BYTES, check_size
from redraft_lms.addresses import Address
from redraft_lms.connection import Connection, Fault, Unreachable
from redraft_lms.work import File

KEPT_DAYS = 7
# So many files in a row without any answer are an outage, and not bad files.
_MOST_UNANSWERED = 4


class Downloads:
    def __init__(self, connection: Connection, folder: Path) -> None:
        self._connection, self._folder = connection, folder
        self._unanswered = 0

    def read(self, file: File) -> bytes:
        check_size(file.name, file.size or 0, MAX_FILE_BYTES)
        kept = self._folder / _digest(f"{file.version} {file.size}")
        with suppress(OSError):
            return kept.read_bytes()
        content = self._download(file)
        # A full disk costs only the chance to resume.
        with suppress(OSError):
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as unfinished:
                unfinished.write(content)
            Path(unfinished.name).replace(kept)
        return content

    def _download(self, file: File) -> bytes:
        if not file.url:
            raise _failed(file, f"{self._connection.lms} has locked it.")
        try:
            reply = self._connection.download(file.url, file.size or MAX_FILE_BYTES)
        except (Fault, InputError) as error:
            self._unanswered = self._unanswered + 1 if isinstance(error, Unreachable) else 0
            if self._unanswered == _MOST_UNANSWERED:
                raise
            raise _failed(file, error.message) from None
        self._unanswered = 0
        if reply.status_code != 200:
            raise _failed(file, f"The answer was HTTP {reply.status_code}.")
        # A sign-in page, and any error of Moodle's, come as a success.
        if file.size is not None and len(reply.content) != file.size:
            raise _failed(file, "Something else came in its place.")
        check_size(file.name, len(reply.content), MAX_FILE_BYTES)
        return reply.content


@contextmanager
def resumable_downloads(
    connection: Connection, addresses: Sequence[Address]
) -> Iterator[Downloads]:
    """The files are removed when the block ends well, and kept for the next try when not."""
    root = user_cache_path("redraft", appauthor=False) / "lms"
    folder = root / _digest(" ".join(map(str, addresses)))
    try:
        root.mkdir(0o700, parents=True, exist_ok=True)
        for other in root.iterdir():
            if time.time() - other.stat().st_mtime > KEPT_DAYS * 86_400:
                shutil.rmtree(other, ignore_errors=True)
        folder.mkdir(0o700, exist_ok=True)
    except OSError as error:
        raise SetupError("unwritable_cache", f"{root} cannot be used: {error.strerror}.") from None
    try:
        yield Downloads(connection, folder)
    except BaseException:
        if any(folder.glob("*")):
            connection.tell(
                f"Run the same command to resume. Until then the files so far are in {folder}"
            )
        raise
    shutil.rmtree(folder, ignore_errors=True)


def _failed(file: File, why: str) -> InputError:
    return InputError("download_failed", f"{file.name} could not be downloaded. {why}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
