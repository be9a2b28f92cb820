import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import sqlalchemy as sa
from standardwebhooks import Webhook, WebhookVerificationError

from redraft.benchmarks.service_processes import LOOPBACK, wait_until
from redraft_jobs.tables import deliveries
from redraft_jobs.tenants import remove_webhook, set_webhook
from tests.service.toys import make_pairs


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("location", "/elsewhere")
        self.server.received.append((self.path, body, dict(self.headers)))
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with ThreadingHTTPServer((LOOPBACK, 0), Receiver) as server:
        server.received, server.statuses = [], []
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
