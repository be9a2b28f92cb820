"""Running the upload reader so that a stuck or crashing document fails alone."""

import os
import subprocess
import sys
import time
from typing import IO, NamedTuple

import msgspec

from redraft_core.errors import InputError
from redraft_core.records import Failure, Pair
from redraft_documents.pairing.preview import Preview
from redraft_gateway import uploads_reader
from redraft_gateway.threads import stop_if_abandoned
from redraft_gateway.uploads_reader import Answer, Job
from redraft_jobs.errors import TooLarge
from redraft_jobs.settings import PREFIX, Settings
from redraft_jobs.submission import pair_limit

FILE_SECONDS = 20.0
UPLOAD_SECONDS = 240.0
MOST_STUCK_FILES = 5
_LONGEST_NAME_BYTES = 65_536


class Read(NamedTuple):
    preview: Preview
    items: list[Pair | Failure]


def read_upload(
    body: IO[bytes], content_type: str, settings: Settings, salt: str, output: IO[bytes]
) -> int:
    """Leaves `output` at the start of the reader's answer, and returns that answer's size.

    Each time the reader dies, another starts over and leaves out the document it died at.
    """
    if not content_type.lower().startswith("multipart/form-data"):
        raise InputError("invalid_request", "The body must be multipart/form-data.")
    job = Job(content_type, pair_limit(settings), settings.max_body_bytes, FILE_SECONDS, salt)
    deadline = time.monotonic() + UPLOAD_SECONDS
    while len(job.stuck) <= MOST_STUCK_FILES and time.monotonic() < deadline:
        has_ended_well = _run(job, body, output, deadline)
        size = output.seek(0, os.SEEK_END)
        document = _skip_documents(output)
        if has_ended_well:
            return size - output.tell()
        if not document:
            break
        job.stuck.append(document)
    names = "".join(f" Left unread: {name}." for _, name in job.stuck)
    raise InputError(
        "unreadable_upload",
        f"These files took too much time or memory to read. Upload them in parts.{names}",
    )


def load_answer(output: IO[bytes]) -> Read:
    answer = msgspec.json.decode(output.read(), type=Answer)
    if refusal := answer.refusal:
        kind = TooLarge if refusal.code == "too_many_pairs" else InputError
        raise kind(refusal.code, refusal.message)
    assert answer.preview
    return Read(answer.preview, [item for place in answer.items for item in place if item])


def _skip_documents(output: IO[bytes]) -> tuple[int, str] | None:
    """Passes the lines that name documents. Returns the last, unless an answer follows it."""
    start, document = output.seek(0), None
    while (line := output.readline(_LONGEST_NAME_BYTES)).startswith(b"[") and line.endswith(b"\n"):
        start, document = output.tell(), msgspec.json.decode(line, type=tuple[int, str])
    output.seek(start)
    return None if line else document


def _run(job: Job, body: IO[bytes], output: IO[bytes], deadline: float) -> bool:
    """Whether the reader got to its end."""
    descriptor = body.fileno()
    body.flush()
    os.lseek(descriptor, 0, os.SEEK_SET)
    output.seek(0)
    output.truncate()
    with subprocess.Popen(
        [sys.executable, "-P", "-m", uploads_reader.__name__, msgspec.json.encode(job).decode()],
        stdin=descriptor,
        stdout=output.fileno(),
        # A parser's complaints may quote an essay.
        stderr=subprocess.DEVNULL,
        # The settings hold passwords, and NumPy's threads would use up the address space.
        env={k: v for k, v in os.environ.items() if not k.startswith(PREFIX)}
        | {"OPENBLAS_NUM_THREADS": "1"},
    ) as child:
        try:
            while child.poll() is None and time.monotonic() < deadline:
                stop_if_abandoned()
                time.sleep(0.01)
        finally:
            child.kill()
    return child.returncode == 0
