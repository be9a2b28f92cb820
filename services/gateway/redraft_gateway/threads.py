"""Blocking work, kept off the event loop and stopped when its caller has gone."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import anyio

T = TypeVar("T")

# More than all turns together can use, so that nothing queues here.
_POOL = ThreadPoolExecutor(128, "call")
_abandoned: contextvars.ContextVar[threading.Event] = contextvars.ContextVar("abandoned")


class Abandoned(Exception):
    """Nobody waits for this work any more."""


def stop_if_abandoned() -> None:
    """Long work calls this wherever it may safely stop."""
    if (abandoned := _abandoned.get(None)) and abandoned.is_set():
        raise Abandoned


async def in_thread(work: Callable[..., T], *arguments: Any) -> T:
    """When cancelled it still waits for the thread, so that a turn is held while it is used."""
    abandoned, context = threading.Event(), contextvars.copy_context()
    context.run(_abandoned.set, abandoned)
    running = asyncio.wrap_future(_POOL.submit(lambda: context.run(work, *arguments)))
    try:
        await asyncio.wait([running])
    except asyncio.CancelledError:
        abandoned.set()
        with anyio.CancelScope(shield=True):
            while not running.done():
                with suppress(asyncio.CancelledError):
                    await asyncio.wait([running])
        running.exception()
        raise
    return running.result()
