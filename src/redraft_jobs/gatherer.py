"""The one place where a worker calls its stages, for chunks and single requests alike."""

import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from redraft_core.errors import SetupError
from redraft_core.stage import Stage, StageName, run_stage
from redraft_jobs.tracing import Trace, common_trace, current_trace, tracing

# A stage does less work on pairs that come together, above all on a student's consecutive steps.
QUIET_CALL_PAIRS = 4
QUIET_AFTER_SECONDS = 30


@dataclass
class _Order:
    stages: Sequence[Stage]
    items: Sequence[Any]
    tenant: str | None
    trace: Trace = field(default_factory=current_trace)
    taken: int = 0
    # Its part of the worker's time in the stages.
    seconds: float = 0
    outputs: dict[int, Any] = field(default_factory=dict)
    done: Future[list[Any]] = field(default_factory=Future)
    # Set once a caller is free and has nothing more of this order to take.
    nearly_done: threading.Event = field(default_factory=threading.Event)

    @property
    def is_waiting(self) -> bool:
        return self.taken < len(self.items) and not self.done.done()


_Share = tuple[_Order, range]


class Gatherer:
    """Fills each call to the stages' batch size from whatever is waiting. Tenants take turns.

    On a CPU that is one pair a call, so a request waits for one pair of each busy tenant. Chunks,
    which the ledger has already put in a fair order, together count as one more tenant. Where no
    request has come for a while, a call takes a few of a chunk's pairs.
    """

    def __init__(
        self, callers: int, on_fault: Callable[[SetupError], object] = lambda _: None
    ) -> None:
        self._waiting: OrderedDict[str | None, list[_Order]] = OrderedDict()
        self._changed = threading.Condition()
        self._calls: dict[int, tuple[StageName, float]] = {}
        self._spent: defaultdict[StageName, float] = defaultdict(float)
        self._spent_on_requests: defaultdict[StageName, float] = defaultdict(float)
        self._quiet_from = 0.0
        self.callers = callers
        self._on_fault = on_fault
        for caller in range(callers):
            threading.Thread(target=self._serve, args=(caller,), name="stage", daemon=True).start()

    def order(
        self, stages: Sequence[Stage], items: Sequence[Any], tenant: str | None = None
    ) -> Future[list[Any]]:
        """Each item's output or `Failure`. Once cancelled, an order starts no further stage."""
        return self._place(_Order(stages, items, tenant))

    def run(
        self,
        stage: Stage,
        items: Sequence[Any],
        when_nearly_done: Callable[[], object] = lambda: None,
    ) -> tuple[list[Any], float]:
        """For a chunk's pairs: their outputs, and the worker's time that they took."""
        if not items:
            return [], 0
        order = _Order([stage], items, None)
        self._place(order)
        order.nearly_done.wait()
        when_nearly_done()
        return order.done.result(), order.seconds

    @property
    def waiting(self) -> int:
        with self._changed:
            return sum(map(len, self._waiting.values()))

    def longest_call_seconds(self) -> float:
        with self._changed:
            return max((time.monotonic() - began for _, began in self._calls.values()), default=0)

    def busy_seconds(self, stage: StageName) -> float:
        """How long the stage has run so far, averaged over the callers."""
        with self._changed:
            now = time.monotonic()
            running = sum(now - began for name, began in self._calls.values() if name == stage)
            return self._spent[stage] + running / self.callers

    def request_seconds(self, stage: StageName) -> float:
        """The part of `busy_seconds` that went to single requests which have ended."""
        with self._changed:
            return self._spent_on_requests[stage]

    def _place(self, order: _Order) -> Future[list[Any]]:
        order.done.add_done_callback(lambda _: self._prune(order.tenant))
        with self._changed:
            if order.tenant is not None:
                self._quiet_from = time.monotonic() + QUIET_AFTER_SECONDS
            self._waiting.setdefault(order.tenant, []).append(order)
            self._changed.notify_all()
        return order.done

    def _serve(self, caller: int) -> None:
        while True:
            self._call(caller)

    def _call(self, caller: int) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting)
            shares = self._gather()
        items, failure = [order.items[at] for order, span in shares for at in span], None
        try:
            for stage in shares[0][0].stages:
                if not all(order.done.cancelled() for order, _ in shares):
                    items = self._timed(caller, stage, items, shares)
        except BaseException as error:
            failure = error
            if isinstance(error, SetupError):
                self._on_fault(error)
        with self._changed:
            # Whoever came during this call goes first.
            for order, _ in shares:
                self._send_to_the_back(order.tenant)
            _deliver(shares, items, failure)

    def _timed(
        self, caller: int, stage: Stage, items: list[Any], shares: list[_Share]
    ) -> list[Any]:
        began = time.monotonic()
        with self._changed:
            self._calls[caller] = (stage.name, began)
        try:
            with tracing(common_trace(order.trace for order, _ in shares)):
                return run_stage(stage, items)
        finally:
            with self._changed:
                del self._calls[caller]
                seconds = (time.monotonic() - began) / self.callers
                self._spent[stage.name] += seconds
                for order, span in shares:
                    part = seconds * len(span) / len(items)
                    order.seconds += part
                    if order.tenant is not None:
                        self._spent_on_requests[stage.name] += part

    def _gather(self) -> list[_Share]:
        shares: list[_Share] = []
        stages = self._next().stages
        room = min(stage.batch_size for stage in stages)
        if self._waiting.keys() == {None} and time.monotonic() >= self._quiet_from:
            room = max(room, QUIET_CALL_PAIRS)
        while room and self._waiting and _names((order := self._next()).stages) == _names(stages):
            span = range(order.taken, min(order.taken + room, len(order.items)))
            shares.append((order, span))
            room -= len(span)
            order.taken = span.stop
            if order.taken == len(order.items):
                self._prune(order.tenant)
            self._send_to_the_back(order.tenant)
        return shares

    def _next(self) -> _Order:
        return next(iter(self._waiting.values()))[0]

    def _send_to_the_back(self, tenant: str | None) -> None:
        if tenant in self._waiting:
            self._waiting.move_to_end(tenant)

    def _prune(self, tenant: str | None) -> None:
        with self._changed:
            if queue := [order for order in self._waiting.get(tenant, ()) if order.is_waiting]:
                self._waiting[tenant] = queue
            else:
                self._waiting.pop(tenant, None)


def _names(stages: Sequence[Stage]) -> list[StageName]:
    return [stage.name for stage in stages]


def _deliver(shares: list[_Share], outputs: list[Any], failure: BaseException | None) -> None:
    remaining = iter(outputs)
    for order, span in shares:
        order.outputs.update(zip(span, remaining, strict=False))
        # It may have been cancelled, or have failed in another call.
        with suppress(InvalidStateError):
            if failure:
                order.done.set_exception(failure)
            elif len(order.outputs) == len(order.items):
                order.done.set_result([order.outputs[at] for at in range(len(order.items))])
        if not order.is_waiting:
            order.nearly_done.set()
