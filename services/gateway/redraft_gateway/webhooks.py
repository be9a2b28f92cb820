"""Sending the ledger's pending webhooks, signed to the Standard Webhooks specification."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

import httpx2
import msgspec
import sqlalchemy as sa
import structlog
from standardwebhooks import Webhook

from redraft_gateway.openapi import JSON, Event, EventData
from redraft_jobs.batches import moment
from redraft_jobs.ledger import Ledger
from redraft_jobs.periodic import surviving
from redraft_jobs.tables import Now, deliveries, tenants

TIMEOUT_SECONDS = 10
# The wait after each failed attempt: about three days in all.
RETRY_SECONDS = (1, 5, 15, 60, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400)
# How long an attempt is one gateway's own. If that gateway dies, another then repeats it.
_LEASE_SECONDS = 2.5 * TIMEOUT_SECONDS

logger = structlog.get_logger(__name__)


class WebhookSender:
    """Each tenant's webhooks go in a thread of their own, so a dead endpoint delays no other."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._threads = ThreadPoolExecutor(32, "webhook")
        self._sending: set[str] = set()
        self._closed = threading.Event()

    def send_due_webhooks(self) -> None:
        due = sa.select(deliveries.c.tenant).where(deliveries.c.due_at <= Now()).distinct()
        with self._ledger.read() as db:
            waiting = set(db.scalars(due))
        for tenant in waiting - self._sending:
            self._sending.add(tenant)
            self._threads.submit(self._send_all, tenant)

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown(cancel_futures=True)

    def _send_all(self, tenant: str) -> None:
        with surviving("webhooks"), httpx2.Client(timeout=TIMEOUT_SECONDS) as http:
            while not self._closed.is_set() and (delivery := self._take(tenant)):
                self._settle(delivery, _post(http, delivery))
        self._sending.discard(tenant)

    def _take(self, tenant: str) -> Any:
        due = (
            sa.select(deliveries, tenants.c.webhook_url, tenants.c.webhook_secret)
            .join(tenants)
            .where(tenants.c.name == tenant, tenants.c.webhook_url.is_not(None))
            .where(deliveries.c.due_at <= Now())
            .order_by(deliveries.c.due_at)
        )
        with self._ledger.write() as db:
            locked = due.limit(1).with_for_update(of=deliveries, skip_locked=True)
            if delivery := db.execute(locked).first():
                taken = deliveries.update().filter_by(id=delivery.id)
                db.execute(taken.values(due_at=Now() + _LEASE_SECONDS))
        return delivery

    def _settle(self, delivery: Any, failure: str | None) -> None:
        log = logger.bind(batch_id=delivery.batch_id, attempt=delivery.attempts + 1)
        with self._ledger.write() as db:
            if failure and delivery.attempts < len(RETRY_SECONDS):
                later = Now() + RETRY_SECONDS[delivery.attempts]
                again = deliveries.update().filter_by(id=delivery.id)
                db.execute(again.values(attempts=delivery.attempts + 1, due_at=later))
                log.warning("webhook_failed", cause=failure)
                return
            db.execute(deliveries.delete().filter_by(id=delivery.id))
        if failure:
            log.error("webhook_abandoned", cause=failure)
        else:
            log.info("webhook_delivered")


def _post(http: httpx2.Client, delivery: Any) -> str | None:
    """Why the attempt failed, if it did. Redirects are not followed and the reply is not read."""
    event = Event(delivery.event, moment(delivery.created_at), EventData(delivery.batch_id))
    body = msgspec.json.encode(event).decode()
    now = datetime.now(UTC)
    headers = {
        "content-type": JSON,
        "webhook-id": delivery.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(delivery.webhook_secret).sign(delivery.id, now, body),
    }
    try:
        with http.stream("POST", delivery.webhook_url, content=body, headers=headers) as reply:
            return None if reply.is_success else f"HTTP {reply.status_code}"
    except httpx2.HTTPError as error:
        return type(error).__name__
