"""What a gateway has to share between tenants, over REST and gRPC together, and how much of each.

A call takes its turns in the order of this list, so no two calls can wait for each other.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from redraft_gateway.turns import Turns
from redraft_jobs.access import Caller
from redraft_jobs.errors import OverQuota
from redraft_jobs.settings import Settings

MOST_CALLS = 256


class Shares:
    def __init__(self, settings: Settings) -> None:
        self._calls: Counter[Caller] = Counter()
        # Replies that are being sent, each with a piece in memory.
        self.streams = Turns(64, 16)
        self.reflections = Turns(8, 2)
        self.analyses = Turns(64, 16)
        # Bytes of request bodies in the temporary folder.
        self.spools = Turns(4 * settings.max_body_bytes, 2 * settings.max_body_bytes)
        self.upload_readers = Turns(3, 2)
        # Large submissions in memory. A gRPC one counts as large until it is read.
        self.submissions = Turns(2, 1)
        # Other gRPC messages while they are read, since their size is not known before.
        self.messages = Turns(4, 1)
        # Each of the rest is a thread with a connection. Together they leave some of the pool.
        self.reports = Turns(2, 1)
        self.writes = Turns(5, 2)
        self.reads = Turns(4, 2)
        # By key, and not by tenant.
        self.key_checks = Turns(3, 2)
        self.scrapes = Turns(1, 1)

    @contextmanager
    def call(self, caller: Caller) -> Iterator[None]:
        """Each open call holds a connection, even while it only waits."""
        limits = caller.limits(MOST_CALLS)
        for whose, most in limits.items():
            if self._calls[whose] >= most:
                raise OverQuota("too_many_calls", f"You may have {most} calls open at once.")
        self._calls.update(limits.keys())
        try:
            yield
        finally:
            self._calls -= Counter(limits.keys())
