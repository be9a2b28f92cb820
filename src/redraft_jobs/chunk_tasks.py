"""A chunk in hand as Celery's tools see it: an active task, with the usual events."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from celery import Celery, uuid
from celery.worker import state
from celery.worker.request import Request
from kombu import Message

from redraft_jobs.claims import Claim

CHUNK_TASK = "redraft.chunk"


@dataclass
class ChunkReport:
    pairs: int = 0
    failed: int = 0
    # False if the chunk was erased, cancelled or given to another worker meanwhile.
    kept: bool = False


@contextmanager
def as_task(
    app: Celery, node: str, claim: Claim, send_event: Callable[..., None]
) -> Iterator[ChunkReport]:
    chunk = claim.described
    task = app.amqp.as_task_v2(uuid(), CHUNK_TASK, kwargs=chunk)
    message = Message(task.body, headers=task.headers, properties=task.properties)
    request = Request(message, app=app, hostname=node, body=task.body, decoded=True)
    report, began = ChunkReport(), time.monotonic()
    send_event("task-received", uuid=request.id, name=CHUNK_TASK, args="()", kwargs=repr(chunk))
    request.on_accepted(os.getpid(), began)
    send_event("task-started", uuid=request.id)
    try:
        yield report
    except BaseException as error:
        # Its message may quote an essay.
        send_event("task-failed", uuid=request.id, exception=type(error).__name__)
        raise
    else:
        seconds = time.monotonic() - began
        send_event("task-succeeded", uuid=request.id, result=repr(asdict(report)), runtime=seconds)
    finally:
        state.task_ready(request)
