"""Child processes that are restarted when they die and never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

import structlog

from redraft_jobs.periodic import repeating

_GRACE_SECONDS = 30

logger = structlog.get_logger(__name__)


class Supervisor:
    def __init__(self, jobs: Sequence[Callable[[], None]]) -> None:
        self._jobs = jobs
        self._children = [_spawn(job) for job in jobs]

    @property
    def pids(self) -> set[int | None]:
        return {child.pid for child in self._children}

    def any_exited(self) -> bool:
        return not all(child.is_alive() for child in self._children)

    @contextmanager
    def restarting(self) -> Iterator[None]:
        with repeating(self._restart_the_dead, 1):
            yield

    def close(self) -> None:
        for child in self._children:
            child.terminate()
        for child in self._children:
            child.join(_GRACE_SECONDS)
            child.kill()

    def _restart_the_dead(self) -> None:
        for at, child in enumerate(self._children):
            if not child.is_alive():
                logger.warning("worker_restarted", exit_code=child.exitcode)
                self._children[at] = _spawn(self._jobs[at])


def _spawn(job: Callable[[], None]) -> BaseProcess:
    # Spawned, because gRPC does not survive a fork.
    child = multiprocessing.get_context("spawn").Process(target=_run_child, args=(job,))
    child.start()
    return child


def _run_child(job: Callable[[], None]) -> None:
    def stop_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=stop_with_parent, daemon=True).start()
    job()
