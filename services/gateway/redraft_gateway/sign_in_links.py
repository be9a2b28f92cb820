"""Secret links that sign in whoever started `redraft serve`. Only this process knows them."""

import secrets
from collections.abc import Callable

from redraft_jobs.access import Caller
from redraft_jobs.ledger import digest


class SignInLinks:
    """A link's secret serves as a key until its holder signs out or the process ends."""

    def __init__(self) -> None:
        self._holders: dict[str, Caller] = {}
        # Told whose link has ended, so that it can give out another.
        self.on_end: Callable[[Caller], None] = lambda _: None

    def issue(self, holder: Caller) -> str:
        secret = f"rdl_{secrets.token_urlsafe(32)}"
        self._holders[digest(secret)] = holder
        return secret

    def holder_of(self, secret: str | None) -> Caller | None:
        return self._holders.get(digest(secret or ""))

    def end(self, secret: str | None) -> None:
        if holder := self._holders.pop(digest(secret or ""), None):
            self.on_end(holder)
