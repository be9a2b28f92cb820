"""Celery on Redis: a queue for each stage, whose tasks send an idle worker to the ledger.

A task carries no arguments. Which chunk is next is the ledger's decision at the moment a worker is
free, so nothing in Redis can be unfair, stale, private or missed for long.
"""

import queue
import threading
from collections.abc import Callable, Sequence

import structlog
from celery import Celery

from redraft_core.stage import StageName
from redraft_jobs.settings import Settings

TASK = "redraft.work"
# By then every idle worker has looked at the ledger unasked.
_TASK_LIFE_SECONDS = 5

logger = structlog.get_logger(__name__)


def queue_name(stage: StageName) -> str:
    return f"redraft.{stage}"


class Broker:
    """No broker: workers find their work by looking often."""

    poll_seconds = 0.1

    def announce(self, stage: StageName, chunks: int = 1) -> None:
        """Says that chunks are ready for `stage`. Never blocks and never fails."""

    def consume(self, stages: Sequence[StageName], work: Callable[[], None]) -> None:
        """From now on calls `work` for each announcement, one at a time, in another thread."""


class CeleryBroker(Broker):
    poll_seconds = 1.0

    def __init__(self, url: str) -> None:
        self._app = Celery("redraft", broker=url, set_as_current=False, fixups=[])
        self._app.conf.update(
            accept_content=["json"],
            task_ignore_result=True,
            task_publish_retry=False,
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5},
            worker_enable_remote_control=False,
            worker_prefetch_multiplier=1,
        )
        self._outbox: queue.Queue[StageName] = queue.Queue(maxsize=256)
        threading.Thread(target=self._publish, name="publish", daemon=True).start()

    def announce(self, stage: StageName, chunks: int = 1) -> None:
        try:
            for _ in range(chunks):
                self._outbox.put_nowait(stage)
        except queue.Full:
            pass

    def consume(self, stages: Sequence[StageName], work: Callable[[], None]) -> None:
        @self._app.task(name=TASK, shared=False)
        def task() -> None:
            work()

        # The solo pool takes no further task from Redis while one is running.
        worker = self._app.WorkController(
            pool_cls="solo",
            concurrency=1,
            queues=[queue_name(stage) for stage in stages],
            without_mingle=True,
            without_gossip=True,
            without_heartbeat=True,
        )

        def run() -> None:
            # Celery finds its tasks through the thread's current app.
            self._app.set_current()
            worker.start()

        threading.Thread(target=run, name="celery", daemon=True).start()

    def _publish(self) -> None:
        reachable = True
        while stage := self._outbox.get():
            try:
                self._app.send_task(TASK, queue=queue_name(stage), expires=_TASK_LIFE_SECONDS)
                reachable = True
            except Exception as error:
                if reachable:
                    logger.warning("broker_unavailable", error=type(error).__name__)
                reachable = False


def open_broker(settings: Settings) -> Broker:
    return CeleryBroker(settings.broker_url.get_secret_value()) if settings.broker_url else Broker()
