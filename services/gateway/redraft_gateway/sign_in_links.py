"""Secret links that sign in whoever started `redraft serve`. Only this process knows them."""

import secrets
from collections.abc import Callable

from redraft_jobs.ledger import digest


class SignInLinks:
    """A link's secret serves as a key until its holder signs out or the process ends."""

    def __init__(self) -> None:
        self._tenants: dict[str, str] = {}
        # Told the tenant whose link has ended, so that it can give out another.
        self.on_end: Callable[[str], None] = lambda _: None

    def issue(self, tenant: str) -> str:
        secret = f"rdl_{secrets.token_urlsafe(32)}"
        self._tenants[digest(secret)] = tenant
        return secret

    def tenant_of(self, secret: str | None) -> str | None:
        return self._tenants.get(digest(secret or ""))

    def end(self, secret: str | None) -> None:
        if tenant := self._tenants.pop(digest(secret or ""), None):
            self.on_end(tenant)
