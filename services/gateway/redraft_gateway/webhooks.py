"""Sending the ledger's pending webhooks, signed to the Standard Webhooks specification."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any, NamedTuple

import httpx2
import msgspec
import sqlalchemy as sa
import structlog
from standardwebhooks import Webhook

from redraft_gateway.openapi import JSON, Event, EventData
from redraft_jobs.batches import moment
from redraft_jobs.ledger import Ledger
from redraft_jobs.periodic import surviving
from redraft_jobs.tables import Now, batches, deliveries, tenants
from redraft_jobs.tenants import end_webhook
from redraft_jobs.tracing import Trace, current_trace, tracing

TIMEOUT_SECONDS = 20
# The wait after each failed attempt: about three days in all.
RETRY_SECONDS = (1, 5, 15, 60, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400)
# Each wait is longer by up to this share, so that what failed together does not return together.
_JITTER = 0.25
# How long an attempt is one gateway's own. If that gateway dies, another then repeats it.
_LEASE_SECONDS = 2.5 * TIMEOUT_SECONDS

logger = structlog.get_logger(__name__)


_IS_DUE = (deliveries.c.due_at <= Now()) & (
    sa.func.coalesce(tenants.c.webhook_paused_until, 0) <= Now()
)


class _Refusal(NamedTuple):
    cause: str
    is_gone: bool = False
    retry_after: float = 0


class WebhookSender:
    """Each tenant's webhooks go in a thread of their own, so a dead endpoint delays no other."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._threads = ThreadPoolExecutor(32, "webhook")
        self._sending: set[str] = set()
        self._closed = threading.Event()

    def send_due_webhooks(self) -> None:
        due = sa.select(deliveries.c.tenant).join(tenants).where(_IS_DUE).distinct()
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
                with tracing(Trace(delivery.request_id, delivery.traceparent)):
                    self._settle(delivery, _post(http, delivery))
        self._sending.discard(tenant)

    def _take(self, tenant: str) -> Any:
        due = (
            sa.select(deliveries, tenants.c.webhook_url, tenants.c.webhook_secret)
            .add_columns(*batches.c["reference", "request_id", "traceparent"])
            .join_from(deliveries, tenants)
            # Nothing of a batch that was erased meanwhile is left to send, but its id.
            .outerjoin(batches, batches.c.id == deliveries.c.batch_id)
            .where(tenants.c.name == tenant, tenants.c.webhook_url.is_not(None))
            .where(_IS_DUE)
            .order_by(deliveries.c.due_at)
        )
        with self._ledger.write() as db:
            locked = due.limit(1).with_for_update(of=deliveries, skip_locked=True)
            if delivery := db.execute(locked).first():
                taken = deliveries.update().filter_by(id=delivery.id)
                db.execute(taken.values(due_at=Now() + _LEASE_SECONDS))
        return delivery

    def _settle(self, delivery: Any, refusal: _Refusal | None) -> None:
        log = logger.bind(batch_id=delivery.batch_id, attempt=delivery.attempts + 1)
        with self._ledger.write() as db:
            if refusal:
                _heed(db, delivery, refusal)
            if refusal and delivery.attempts < len(RETRY_SECONDS):
                wait = max(RETRY_SECONDS[delivery.attempts], refusal.retry_after)
                later = Now() + wait * random.uniform(1, 1 + _JITTER)
                again = deliveries.update().filter_by(id=delivery.id)
                db.execute(again.values(attempts=delivery.attempts + 1, due_at=later))
                log.warning("webhook_failed", cause=refusal.cause)
                return
            db.execute(deliveries.delete().filter_by(id=delivery.id))
        if refusal:
            log.error("webhook_abandoned", cause=refusal.cause)
        else:
            log.info("webhook_delivered")


def _heed(db: sa.Connection, delivery: Any, refusal: _Refusal) -> None:
    """What an endpoint asks holds for all its webhooks, unless the operator has set another."""
    same = tenants.update().filter_by(name=delivery.tenant, webhook_secret=delivery.webhook_secret)
    paused = same.values(webhook_paused_until=Now() + refusal.retry_after)
    if db.execute(paused).rowcount and refusal.is_gone:
        end_webhook(db, delivery.tenant)
        logger.error("webhook_endpoint_gone", tenant=delivery.tenant)


def _post(http: httpx2.Client, delivery: Any) -> _Refusal | None:
    """Why the attempt failed, if it did. Redirects are not followed and the reply is not read."""
    data = EventData(delivery.batch_id, delivery.reference)
    event = Event(delivery.event, moment(delivery.created_at), data)
    body = msgspec.json.encode(event).decode()
    now = datetime.now(UTC)
    headers = {
        "content-type": JSON,
        "webhook-id": delivery.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(delivery.webhook_secret).sign(delivery.id, now, body),
        **dict(current_trace().headers),
    }
    try:
        with http.stream("POST", delivery.webhook_url, content=body, headers=headers) as reply:
            if reply.is_success:
                return None
            asked = _retry_after(reply.headers.get("retry-after", ""))
            return _Refusal(
                f"HTTP {reply.status_code}", reply.status_code == HTTPStatus.GONE, asked
            )
    except httpx2.HTTPError as error:
        return _Refusal(type(error).__name__)


def _retry_after(header: str) -> float:
    """The header holds seconds or a date. No endpoint puts us off past the longest of our waits."""
    try:
        if header.isdecimal():
            seconds = float(header)
        else:
            when = parsedate_to_datetime(header)
            seconds = when.replace(tzinfo=when.tzinfo or UTC).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0
    return min(max(seconds, 0), RETRY_SECONDS[-1])
