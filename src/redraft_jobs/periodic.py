"""Background chores that outlive any one failure."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import structlog

from redraft_jobs.errors import Unavailable

logger = structlog.get_logger(__name__)


@contextmanager
def surviving(chore: str) -> Iterator[None]:
    """Logs a failure and goes on: the ledger still has the work, and the next round finds it."""
    try:
        yield
    except Unavailable as error:
        logger.warning(error.code, chore=chore, cause=error.message)
    except Exception as error:
        logger.error("chore_failed", chore=chore, exc_info=error)


@contextmanager
def repeating(chore: Callable[[], object], seconds: float) -> Iterator[None]:
    """Runs `chore` in a thread, at once and then after each pause, until the block ends."""
    done = threading.Event()

    def repeat() -> None:
        while not done.is_set():
            with surviving(chore.__name__):
                chore()
            done.wait(seconds)

    thread = threading.Thread(target=repeat, name=chore.__name__, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
