"""The one place where a worker calls its stages, for chunks and single requests alike."""

import heapq
import itertools
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from redraft_core.stage import Stage, StageName, run_stage

# A request overtakes a chunk's pairs only for so long, so that requests cannot starve batches.
CHUNK_PATIENCE_SECONDS = 2.0


@dataclass(order=True)
class _Order:
    due: float
    arrival: int
    stage: Stage = field(compare=False)
    items: Sequence[Any] = field(compare=False)
    taken: int = field(default=0, compare=False)
    outputs: dict[int, Any] = field(default_factory=dict, compare=False)
    done: Future[list[Any]] = field(default_factory=Future, compare=False)


_Share = tuple[_Order, range]


class Gatherer:
    """Fills each stage call up to the stage's appetite from whatever is waiting, urgent first.

    On a CPU that is one pair a call, so a request waits for one pair and not for a chunk.
    """

    def __init__(self, callers: int) -> None:
        self._waiting: list[_Order] = []
        self._arrivals = itertools.count()
        self._changed = threading.Condition()
        self._calls: dict[int, tuple[StageName, float]] = {}
        self._spent: Counter[StageName] = Counter()
        self._callers = callers
        for caller in range(callers):
            threading.Thread(target=self._serve, args=(caller,), name="stage", daemon=True).start()

    def run(self, stage: Stage, items: Sequence[Any], urgent: bool = False) -> list[Any]:
        """Each item's output or `Failure`."""
        if not items:
            return []
        due = time.monotonic() + (0 if urgent else CHUNK_PATIENCE_SECONDS)
        order = _Order(due, next(self._arrivals), stage, items)
        with self._changed:
            heapq.heappush(self._waiting, order)
            self._changed.notify_all()
        return order.done.result()

    def longest_call_seconds(self) -> float:
        with self._changed:
            return max((time.monotonic() - began for _, began in self._calls.values()), default=0)

    def busy_seconds(self, stage: StageName) -> float:
        """How long the stage has run so far, averaged over the callers."""
        with self._changed:
            now = time.monotonic()
            running = sum(now - began for name, began in self._calls.values() if name == stage)
            return (self._spent[stage] / 1e9 + running) / self._callers

    def _serve(self, caller: int) -> None:
        while True:
            self._call(caller)

    def _call(self, caller: int) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting)
            stage = self._waiting[0].stage
            shares = self._gather(stage)
            self._calls[caller] = (stage.name, time.monotonic())
        outputs, failure = [], None
        try:
            outputs = run_stage(stage, [order.items[at] for order, span in shares for at in span])
        except BaseException as error:
            failure = error
        with self._changed:
            self._spent[stage.name] += int((time.monotonic() - self._calls.pop(caller)[1]) * 1e9)
            _deliver(shares, outputs, failure)

    def _gather(self, stage: Stage) -> list[_Share]:
        shares: list[_Share] = []
        room = stage.appetite
        while room and self._waiting and (order := self._waiting[0]).stage is stage:
            span = range(order.taken, min(order.taken + room, len(order.items)))
            shares.append((order, span))
            room -= len(span)
            order.taken = span.stop
            if order.taken == len(order.items):
                heapq.heappop(self._waiting)
        return shares


def _deliver(shares: list[_Share], outputs: list[Any], failure: BaseException | None) -> None:
    remaining = iter(outputs)
    for order, span in shares:
        order.outputs.update(zip(span, remaining, strict=False))
        if order.done.done():
            continue
        if failure:
            order.done.set_exception(failure)
        elif len(order.outputs) == len(order.items):
            order.done.set_result([order.outputs[at] for at in range(len(order.items))])
