"""Celery on Redis: a queue for each stage, whose tasks send an idle worker to the ledger.

A queued task carries no arguments. Which chunk is next is the ledger's decision at the moment a
worker is free, so nothing in Redis can be unfair, stale, private or missed for long. The chunk
that a worker then takes is a task of its own to Celery's tools.
"""

import os
import queue
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

import structlog
from celery import Celery

from redraft_core.stage import StageName
from redraft_jobs.chunk_tasks import CHUNK_TASK, ChunkReport, as_task
from redraft_jobs.claims import Claim
from redraft_jobs.periodic import repeating
from redraft_jobs.settings import Settings

WAKE_TASK = "redraft.work"
# By then every idle worker has looked at the ledger unasked.
_TASK_LIFE_SECONDS = 5
_FAREWELL_SECONDS = 2
# A chunk has three events, and a message for each would cost more than the ledger does.
_EVENT_SECONDS = 0.5

logger = structlog.get_logger(__name__)


def queue_name(stage: StageName) -> str:
    return f"redraft.{stage}"


def create_app(url: str) -> Celery:
    app = Celery("redraft", broker=url, set_as_current=False, fixups=[])
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5},
        worker_prefetch_multiplier=1,
        worker_send_task_events=True,
    )
    return app


class Broker:
    """No broker: workers find their work by looking often."""

    poll_seconds = 0.1

    def announce(self, stage: StageName, chunks: int = 1) -> None:
        """Says that chunks are ready for `stage`. Never blocks and never fails."""

    def consuming(
        self, stages: Sequence[StageName], wake: Callable[[], None], stop: Callable[[], None]
    ) -> AbstractContextManager[None]:
        """Calls `wake` for each announcement, and `stop` if an operator ends this worker."""
        return nullcontext()

    def showing(self, claim: Claim) -> AbstractContextManager[ChunkReport]:
        """Shows operators that this worker holds the chunk, and then the filled-in report."""
        return nullcontext(ChunkReport())


class CeleryBroker(Broker):
    poll_seconds = 1.0

    def __init__(self, url: str) -> None:
        self._app = create_app(url)
        self._node = ""
        self._events: deque[tuple[str, dict[str, Any]]] = deque()
        self._outbox: queue.Queue[Callable[[], object]] = queue.Queue(maxsize=1024)
        threading.Thread(target=self._publish, name="publish", daemon=True).start()

    def announce(self, stage: StageName, chunks: int = 1) -> None:
        options = {"queue": queue_name(stage), "expires": _TASK_LIFE_SECONDS}
        for _ in range(chunks):
            self._post(partial(self._app.send_task, WAKE_TASK, **options))

    @contextmanager
    def consuming(
        self, stages: Sequence[StageName], wake: Callable[[], None], stop: Callable[[], None]
    ) -> Iterator[None]:
        # It returns at once, which leaves Celery's thread free to answer `inspect`.
        def task() -> None:
            wake()

        for name in (WAKE_TASK, CHUNK_TASK):
            self._app.task(task, name=name, shared=False, send_events=name == CHUNK_TASK)
        self._node = f"{'-'.join(stages)}-{os.getpid()}@{socket.gethostname()}"
        worker = self._app.WorkController(
            hostname=self._node,
            pool_cls="solo",
            concurrency=1,
            queues=[queue_name(stage) for stage in stages],
            without_mingle=True,
            without_gossip=True,
        )

        def run() -> None:
            # Celery finds its tasks through the thread's current app.
            self._app.set_current()
            worker.start()
            # That is `celery control shutdown`. After a fault of Celery's, polling goes on.
            if worker.exitcode == os.EX_OK:
                stop()

        threading.Thread(target=run, name="celery", daemon=True).start()
        try:
            with repeating(self._post_events, _EVENT_SECONDS):
                yield
        finally:
            all_sent = threading.Event()
            # Sent together, the farewell would overtake the tasks' events.
            self._post_events()
            self._note_event("worker-offline")
            self._post_events()
            self._post(all_sent.set)
            all_sent.wait(_FAREWELL_SECONDS)

    def showing(self, claim: Claim) -> AbstractContextManager[ChunkReport]:
        return as_task(self._app, self._node, claim, self._note_event)

    def _note_event(self, kind: str, **fields: Any) -> None:
        self._events.append((kind, {**fields, "timestamp": time.time()}))

    def _post_events(self) -> None:
        """Those of tasks go as one message, as from Celery's own workers."""
        events = [self._events.popleft() for _ in range(len(self._events))]

        def send() -> None:
            with self._app.events.default_dispatcher(self._node) as dispatcher:
                dispatcher.buffer_group = {"task"}
                for kind, fields in events:
                    dispatcher.send(kind, **fields)
                dispatcher.flush()

        if events:
            self._post(send)

    def _post(self, send: Callable[[], object]) -> None:
        """No work waits for Redis: while it is away, messages are dropped."""
        with suppress(queue.Full):
            self._outbox.put_nowait(send)

    def _publish(self) -> None:
        reachable = True
        while True:
            try:
                self._outbox.get()()
                reachable = True
            except Exception as error:
                if reachable:
                    logger.warning("broker_unavailable", error=type(error).__name__)
                reachable = False


def open_broker(settings: Settings) -> Broker:
    return CeleryBroker(settings.broker_url.get_secret_value()) if settings.broker_url else Broker()
