import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import sqlalchemy as sa
from standardwebhooks import Webhook, WebhookVerificationError

from redraft_evaluation.benchmarks.service_processes import LOOPBACK, wait_until
from redraft_gateway import webhooks
from redraft_jobs.tables import deliveries, tenants
from redraft_jobs.tenants import remove_webhook, set_webhook
from tests.service.test_request_ids import BODY, TRACED
from tests.service.toys import make_pairs


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("location", "/elsewhere")
        self.send_header("retry-after", self.server.retry_after)
        self.server.received.append((self.path, body, dict(self.headers)))
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with ThreadingHTTPServer((LOOPBACK, 0), Receiver) as server:
        server.received, server.statuses, server.retry_after = [], [], "soon"
        server.url = f"http://{LOOPBACK}:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield server
        server.shutdown()


def unsent(ledger):
    with ledger.read() as db:
        return db.execute(sa.select(deliveries)).all()


def test_a_webhook_verifies_holds_ids_only_and_is_retried(site, receiver):
    secret = set_webhook(site.ledger, "school", receiver.url)
    receiver.statuses = [307]
    site.work()
    batch_id = site.run(make_pairs(2), metadata={"webhook_url": receiver.url + "/mine"})
    wait_until(lambda: not unsent(site.ledger), "the delivery")
    (_, _, refused), (path, body, headers) = receiver.received
    assert (path, headers["webhook-id"]) == ("/hook", refused["webhook-id"])
    event = Webhook(secret).verify(body, headers)
    assert event.pop("timestamp")
    assert event == {"type": "batch.completed", "data": {"batch_id": batch_id}}
    with pytest.raises(WebhookVerificationError):
        Webhook(set_webhook(site.ledger, "school", receiver.url)).verify(body, headers)


def test_a_webhook_carries_the_reference_and_trace_while_the_batch_exists(site, receiver):
    secret = set_webhook(site.ledger, "school", receiver.url)
    receiver.statuses = [500]
    reply = site.http.post("/v1/batches", json=BODY | {"reference": "essay é3"}, headers=TRACED)
    batch_id = reply.json()["id"]
    [(_, body, headers)] = wait_until(receiver.received.copy, "the first attempt")
    site.client.delete(batch_id)
    assert Webhook(secret).verify(body, headers)["data"] == {
        "batch_id": batch_id,
        "reference": "essay é3",
    }
    assert TRACED.items() <= headers.items()
    wait_until(lambda: not unsent(site.ledger), "the second")
    assert len(receiver.received) == 2


def test_another_gateway_sends_what_a_stopped_one_owed(database_url, open_site, receiver):
    first = open_site(database_url=database_url)
    set_webhook(first.ledger, "school", receiver.url)
    receiver.statuses = [500] * 10
    first.client.cancel(first.client.submit(make_pairs(1))["id"])
    first.close()
    receiver.statuses, receiver.received = [], []
    second = open_site(database_url=database_url)
    wait_until(lambda: not unsent(second.ledger), "the delivery")
    [(_, body, _)] = receiver.received
    assert b"batch.cancelled" in body


def test_only_the_tenant_with_a_webhook_is_told(open_site, receiver):
    site = open_site()
    set_webhook(site.ledger, "school", receiver.url)
    other = site.client_of("other")
    other.cancel(other.submit(make_pairs(1))["id"])
    remove_webhook(site.ledger, "school")
    assert not unsent(site.ledger)
    site.client.cancel(site.client.submit(make_pairs(1))["id"])
    assert not unsent(site.ledger) and not receiver.received


def end_batch(site):
    site.client.submit([{"id": "a", "old": "", "new": ""}])


def test_an_endpoint_that_is_gone_gets_nothing_more(site, receiver):
    set_webhook(site.ledger, "school", receiver.url)
    receiver.statuses = [410] * 10
    for _ in range(3):
        end_batch(site)
    wait_until(lambda: not unsent(site.ledger), "the refusal")
    end_batch(site)
    assert not unsent(site.ledger) and len(receiver.received) == 1
    set_webhook(site.ledger, "school", receiver.url)
    end_batch(site)
    wait_until(lambda: len(receiver.received) == 2, "the new endpoint's webhook")


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_retry_after_holds_back_all_of_an_endpoints_webhooks(site, receiver, form):
    until = time.time() + 5000
    receiver.statuses = [429]
    receiver.retry_after = "5000" if form == "seconds" else formatdate(until, usegmt=True)
    set_webhook(site.ledger, "school", receiver.url)
    end_batch(site)
    [refused] = wait_until(lambda: [d for d in unsent(site.ledger) if d.attempts], "the refusal")
    assert until - 2 < refused.due_at < until + 2000
    end_batch(site)
    sender = webhooks.WebhookSender(site.ledger)
    sender._send_all("school")
    assert len(receiver.received) == 1
    with site.ledger.write() as db:
        db.execute(tenants.update().values(webhook_paused_until=1))
    wait_until(lambda: len(receiver.received) == 2, "the end of the pause")


def test_webhooks_that_failed_together_do_not_return_together(site, receiver, monkeypatch):
    monkeypatch.setattr(webhooks, "RETRY_SECONDS", (100_000,))
    receiver.statuses = [500] * 8
    set_webhook(site.ledger, "school", receiver.url)
    for _ in range(8):
        end_batch(site)
    wait_until(lambda: all(each.attempts for each in unsent(site.ledger)), "the refusals")
    waits = [each.due_at - each.created_at for each in unsent(site.ledger)]
    assert 100_000 <= min(waits) < max(waits) - 1000 < 126_000


def test_an_endpoint_has_as_long_to_answer_as_the_specification_advises(
    open_site, receiver, monkeypatch
):
    timeouts, post = [], webhooks._post
    monkeypatch.setattr(
        webhooks, "_post", lambda http, d: timeouts.append(http.timeout) or post(http, d)
    )
    site = open_site()
    set_webhook(site.ledger, "school", receiver.url)
    end_batch(site)
    [timeout] = wait_until(timeouts.copy, "the attempt")
    assert 15 <= timeout.read <= 30
