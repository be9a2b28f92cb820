from contextlib import ExitStack, closing

import pytest
import structlog

from redraft_evaluation.benchmarks.service_processes import Deployment
from redraft_jobs.ledger import Ledger
from redraft_jobs.settings import Settings
from tests.service.harness import Site

# Through `logging`, where pytest captures what the service's threads say.
structlog.configure(logger_factory=structlog.stdlib.LoggerFactory())


@pytest.fixture(autouse=True)
def _commands_leave_logging_alone(monkeypatch):
    monkeypatch.setattr("redraft_jobs.logs.configure_logging", lambda _: None)


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def ledger(database_url):
    with closing(Ledger.open(Settings(database_url=database_url))) as opened:
        yield opened


@pytest.fixture
def open_site(tmp_path, cleanup):
    """Starts a gateway with the settings given; on SQLite unless they say otherwise."""
    return lambda **settings: cleanup.enter_context(Site(data_dir=tmp_path, **settings))


@pytest.fixture
def site(database_url, open_site):
    """A gateway without workers, on each kind of database."""
    return open_site(database_url=database_url)


@pytest.fixture
def deploy(tmp_path, redis, cleanup):
    """Makes a deployment of processes on real Redis."""
    return lambda **settings: cleanup.enter_context(
        closing(Deployment(tmp_path, broker_url=redis[1], **settings))
    )
