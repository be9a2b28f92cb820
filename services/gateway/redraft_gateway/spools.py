"""Receiving a request's body in bounded memory, space and time."""

import asyncio
import errno
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import IO

import structlog
from fastapi import Request

from redraft_gateway import connections
from redraft_gateway.service import SMALL_BODY_BYTES
from redraft_jobs.access import Caller
from redraft_jobs.errors import TooLarge, TooSlow, Unavailable

_SLOWEST_BYTES_A_SECOND = 2_000

logger = structlog.get_logger(__name__)


def body_too_large(limit: int) -> TooLarge:
    return TooLarge("body_too_large", f"This request's body may have {limit:,} bytes.")


@contextmanager
def temporary_file() -> Iterator[IO[bytes]]:
    """It has no name, and stays in memory while it is small."""
    try:
        with tempfile.SpooledTemporaryFile(SMALL_BODY_BYTES) as file:
            yield file
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        logger.error("temporary_folder_full")
        raise Unavailable("no_room", "The server's temporary folder is full.") from None


@asynccontextmanager
async def spooled_body(request: Request, caller: Caller, limit: int) -> AsyncIterator[IO[bytes]]:
    """The body, positioned at its end. A large one waits in a file, once there is room for it."""
    declared = int(request.headers.get("content-length", limit))
    if declared > limit:
        raise body_too_large(limit)
    spools = request.app.state.service.shares.spools
    async with AsyncExitStack() as held:
        room = await held.enter_async_context(AsyncExitStack())
        spool = held.enter_context(temporary_file())
        pieces, credit = request.stream(), connections.STALL_SECONDS
        while True:
            began = time.monotonic()
            piece = await _next_piece(pieces, credit)
            if not piece:
                break
            earned = len(piece) / _SLOWEST_BYTES_A_SECOND - (time.monotonic() - began)
            credit = min(connections.STALL_SECONDS, credit + earned)
            if spool.tell() + len(piece) > limit:
                raise body_too_large(limit)
            if spool.tell() <= SMALL_BODY_BYTES < spool.tell() + len(piece):
                await room.enter_async_context(spools.take(caller, declared))
            spool.write(piece)
        yield spool


async def _next_piece(pieces: AsyncIterator[bytes], seconds: float) -> bytes:
    try:
        async with asyncio.timeout(seconds):
            return await anext(pieces)
    except TimeoutError:
        raise TooSlow("request_timeout", "The body stopped coming, or came too slowly.") from None
