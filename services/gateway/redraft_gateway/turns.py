"""Sharing something scarce so that no tenant can take all of it, or keep another waiting long."""

import asyncio
from collections import Counter, OrderedDict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from redraft_jobs.access import Caller


@dataclass(eq=False)
class _Ticket:
    teacher: str | None
    amount: int
    granted: asyncio.Future[None]


class Turns:
    """At most `capacity` is held at once, and `share` by one tenant.

    Tenants that wait alternate, and so do the teachers within each.
    """

    def __init__(self, capacity: int, share: int) -> None:
        self._capacity = capacity
        self._share = share
        self.held: Counter[str] = Counter()
        self._queues: OrderedDict[str, deque[_Ticket]] = OrderedDict()

    @property
    def waiting(self) -> int:
        return sum(map(len, list(self._queues.values())))

    @asynccontextmanager
    async def take(self, who: Caller | str, amount: int = 1) -> AsyncIterator[None]:
        """What is not shared between callers is taken by a name, which counts as a tenant's."""
        tenant, teacher = (who, None) if isinstance(who, str) else (who.tenant, who.teacher)
        granted = asyncio.get_running_loop().create_future()
        ticket = _Ticket(teacher, min(amount, self._share), granted)
        self._queues.setdefault(tenant, deque()).append(ticket)
        self._grant()
        try:
            await ticket.granted
            yield
        finally:
            if ticket in self._queues.get(tenant, ()):
                self._leave_queue(tenant, ticket)
            else:
                self.held -= Counter({tenant: ticket.amount})
                self._send_to_the_back(tenant, teacher)
            self._grant()

    def _grant(self) -> None:
        while (tenant := next(filter(self._is_within_share, self._queues), None)) is not None:
            ticket = self._queues[tenant][0]
            if self.held.total() + ticket.amount > self._capacity:
                return
            self.held[tenant] += ticket.amount
            self._leave_queue(tenant, ticket)
            self._send_to_the_back(tenant, ticket.teacher)
            # If it was cancelled a moment ago, its task is about to give this back.
            if not ticket.granted.cancelled():
                ticket.granted.set_result(None)

    def _send_to_the_back(self, tenant: str, teacher: str | None) -> None:
        if queue := self._queues.pop(tenant, None):
            self._queues[tenant] = deque(sorted(queue, key=lambda each: each.teacher == teacher))

    def _is_within_share(self, tenant: str) -> bool:
        return self.held[tenant] + self._queues[tenant][0].amount <= self._share

    def _leave_queue(self, tenant: str, ticket: _Ticket) -> None:
        self._queues[tenant].remove(ticket)
        if not self._queues[tenant]:
            del self._queues[tenant]
