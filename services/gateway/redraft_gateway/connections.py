"""HTTP connections, bounded in number and in time, so that idle ones keep no caller out."""

import asyncio
import socket
import time
from contextlib import suppress
from typing import Any

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from redraft_jobs.open_files import open_file_limit

HEADER_SECONDS = 10.0
# How long a caller may leave its body unsent, or its reply unread.
STALL_SECONDS = 60.0
MAX_HEADER_BYTES = 65_536
SWEEP_SECONDS = 1.0
_MOST_PIPELINED = 16


class _Connection(HttpToolsProtocol):
    """Uvicorn's own limits start only after a first request, and none is on a header's size."""

    def __init__(self, server: "HttpServer") -> None:
        # Requests find it in their state, and stop when it is done.
        self.gone = asyncio.get_running_loop().create_future()
        super().__init__(server.config, server.server_state, {"gone": self.gone})
        self._idle = server.idle
        # Of the next request's header; None during a body.
        self._header_bytes: int | None = 0
        self._is_in_header = False
        self.opening: asyncio.Task[Any] | None = None
        self._await_caller(HEADER_SECONDS)

    def drop(self) -> None:
        self._idle.pop(self, None)
        if self.transport:
            self.transport.abort()
        elif self.opening:
            self.opening.cancel()

    def data_received(self, data: bytes) -> None:
        cycle, before = self.cycle, self._header_bytes
        super().data_received(data)
        if before is not None and self.cycle is cycle:
            self._header_bytes = before + len(data)
        if (self._header_bytes or 0) > MAX_HEADER_BYTES:
            self.drop()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._is_in_header = True
        if self.cycle and self in self._idle:
            self._await_caller(HEADER_SECONDS)

    def on_headers_complete(self) -> None:
        if len(self.pipeline) >= _MOST_PIPELINED:
            raise ConnectionAbortedError
        super().on_headers_complete()
        self._header_bytes, self._is_in_header = None, False
        if not self.flow.write_paused:
            self._idle.pop(self, None)

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._header_bytes = 0
        # Only by reading on do we see the caller hang up.
        if not self.pipeline:
            self.flow.resume_reading()

    def on_response_complete(self) -> None:
        has_more = bool(self.pipeline)
        super().on_response_complete()
        if not has_more:
            self._await_caller(HEADER_SECONDS if self._is_in_header else self.timeout_keep_alive)

    def pause_writing(self) -> None:
        super().pause_writing()
        self._await_caller(STALL_SECONDS)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self.cycle and not self.cycle.response_complete:
            self._idle.pop(self, None)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._idle.pop(self, None)
        if not self.gone.done():
            self.gone.set_result(None)

    def _await_caller(self, seconds: float) -> None:
        self._idle.pop(self, None)
        if not self.gone.done():
            self._idle[self] = time.monotonic() + seconds


class StopWhenAbandoned:
    """Cancels a request once its connection has gone."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = asyncio.ensure_future(self._app(scope, receive, send))

        def stop(_: object) -> None:
            request.cancel()

        gone = scope["state"]["gone"]
        gone.add_done_callback(stop)
        try:
            await request
        except asyncio.CancelledError:
            if not gone.done():
                raise
        finally:
            gone.remove_done_callback(stop)


class HttpServer(uvicorn.Server):
    """Accepts by itself, which lets it count and drop connections before their TLS handshake."""

    def __init__(self, config: uvicorn.Config, listener: socket.socket) -> None:
        super().__init__(config)
        self._listener = listener
        self.most_connections = open_file_limit() // 2
        # Those that wait for their caller, longest first, each with the time to give up.
        self.idle: dict[_Connection, float] = {}
        self._open: set[_Connection] = set()

    async def main_loop(self) -> None:
        chores = [asyncio.create_task(self._accept()), asyncio.create_task(self._sweep())]
        try:
            await super().main_loop()
        finally:
            for chore in chores:
                chore.cancel()
            await asyncio.wait(chores)
            self._listener.close()

    async def _accept(self) -> None:
        loop = asyncio.get_running_loop()
        self._listener.setblocking(False)
        while True:
            try:
                accepted, _ = await loop.sock_accept(self._listener)
            except OSError:
                await asyncio.sleep(0.05)
                continue
            while len(self._open) >= self.most_connections:
                if self.idle:
                    longest = next(iter(self.idle))
                    self._open.discard(longest)
                    longest.drop()
                else:
                    await asyncio.sleep(0.05)
            connection = _Connection(self)
            self._open.add(connection)
            connection.opening = asyncio.create_task(self._hold(connection, accepted))
            await asyncio.sleep(0)

    async def _hold(self, connection: _Connection, accepted: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        try:
            with suppress(OSError):
                await loop.connect_accepted_socket(
                    lambda: connection, accepted, ssl=self.config.ssl
                )
                await connection.gone
        finally:
            self.idle.pop(connection, None)
            self._open.discard(connection)

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            now = time.monotonic()
            for connection in [each for each, limit in self.idle.items() if limit < now]:
                connection.drop()
