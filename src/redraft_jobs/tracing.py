"""A request's id and its W3C `traceparent`, which follow its work into every process's log."""

import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from structlog.typing import EventDict, WrappedLogger

REQUEST_ID_HEADER = "x-request-id"
TRACEPARENT_HEADER = "traceparent"

# Room for any proxy's id, and none for a sentence or an e-mail address.
_REQUEST_ID = re.compile(r"[A-Za-z0-9._:;=+/|-]{1,200}")
# Version, trace id, parent id and flags. Only a version after 00 may have more fields.
_TRACEPARENT = re.compile(
    r"(?!ff|00.{54})([0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2})(-.*)?"
)


@dataclass(frozen=True)
class Trace:
    request_id: str | None = None
    traceparent: str | None = None

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> "Trace":
        """From HTTP headers or gRPC metadata. What is malformed is dropped, and so never logged."""
        request_id = headers.get(REQUEST_ID_HEADER, "")
        parent = _TRACEPARENT.fullmatch(headers.get(TRACEPARENT_HEADER, ""))
        return cls(
            request_id if _REQUEST_ID.fullmatch(request_id) else secrets.token_hex(16),
            parent[1] if parent else None,
        )

    @property
    def headers(self) -> tuple[tuple[str, str], ...]:
        named = ((REQUEST_ID_HEADER, self.request_id), (TRACEPARENT_HEADER, self.traceparent))
        return tuple((name, value) for name, value in named if value)


_UNTRACED = Trace()
_current = ContextVar("trace", default=_UNTRACED)


def current_trace() -> Trace:
    return _current.get()


def common_trace(traces: Iterable[Trace]) -> Trace:
    """Work that is done for several requests at once is logged under none of them."""
    first, *others = set(traces)
    return _UNTRACED if others else first


@contextmanager
def tracing(trace: Trace) -> Iterator[None]:
    """Every line that is logged in the block, or in a task that it starts, carries the trace."""
    token = _current.set(trace)
    try:
        yield
    finally:
        _current.reset(token)


def add_trace(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    trace = current_trace()
    if trace.request_id:
        event["request_id"] = trace.request_id
    if trace.traceparent:
        event["traceparent"] = trace.traceparent
        # The field by which log stores link a line to its trace.
        event["trace_id"] = trace.traceparent.split("-")[1]
    return event
