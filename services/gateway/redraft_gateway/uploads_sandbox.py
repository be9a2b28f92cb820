"""Running the upload reader so that a stuck or crashing document fails alone."""

import os
import subprocess
import sys
import time
from typing import IO

import msgspec

from redraft_core.errors import InputError
from redraft_core.records import Failure, Pair
from redraft_documents.pairing.preview import Preview
from redraft_gateway import uploads_reader
from redraft_gateway.uploads_reader import Answer, Job
from redraft_jobs.errors import TooLarge
from redraft_jobs.settings import PREFIX, Settings
from redraft_jobs.submission import pair_limit

FILE_SECONDS = 20.0
UPLOAD_SECONDS = 240.0
MOST_STUCK_FILES = 5


def read_upload(
    body: IO[bytes], content_type: str, settings: Settings, salt: str
) -> tuple[Preview, list[Pair | Failure]]:
    """Each time the reader dies, another starts over and leaves out the document it died at."""
    if not content_type.lower().startswith("multipart/form-data"):
        raise InputError("invalid_request", "The body must be multipart/form-data.")
    job = Job(content_type, pair_limit(settings), settings.max_body_bytes, FILE_SECONDS, salt)
    deadline = time.monotonic() + UPLOAD_SECONDS
    while len(job.stuck) <= MOST_STUCK_FILES:
        match _run(job, body, deadline - time.monotonic()):
            case Answer(preview=Preview() as preview, items=places):
                return preview, [item for place in places for item in place if item]
            case Answer(refusal=refusal) if refusal:
                kind = TooLarge if refusal.code == "too_many_pairs" else InputError
                raise kind(refusal.code, refusal.message)
            case (draft, name):
                job.stuck.append((draft, name))
            case _:
                break
    names = "".join(f" Left unread: {name}." for _, name in job.stuck)
    raise InputError(
        "unreadable_upload",
        f"These files took too much time or memory to read. Upload them in parts.{names}",
    )


def _run(job: Job, body: IO[bytes], seconds: float) -> Answer | tuple[int, str] | None:
    """The reader's last word."""
    descriptor = body.fileno()
    body.flush()
    os.lseek(descriptor, 0, os.SEEK_SET)
    try:
        child = subprocess.run(
            [
                sys.executable,
                "-P",
                "-m",
                uploads_reader.__name__,
                msgspec.json.encode(job).decode(),
            ],
            stdin=descriptor,
            stdout=subprocess.PIPE,
            # A parser's complaints may quote an essay.
            stderr=subprocess.DEVNULL,
            # The settings hold passwords, and NumPy's threads would use up the address space.
            env={k: v for k, v in os.environ.items() if not k.startswith(PREFIX)}
            | {"OPENBLAS_NUM_THREADS": "1"},
            timeout=seconds,
            check=False,
        )
        last_line = child.stdout[child.stdout.rfind(b"\n", 0, -1) + 1 :]
        return msgspec.json.decode(last_line, type=Answer | tuple[int, str])
    except (subprocess.TimeoutExpired, msgspec.DecodeError):
        return None
