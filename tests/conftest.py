"""Real servers for any test that asks, and the rules that hold for all tests.

Sockets other than loopback are refused by pytest-socket; see `addopts` in pyproject.toml.
"""

import os
import shutil

import pytest


@pytest.fixture(autouse=True, scope="session")
def _away_from_the_users_own_service(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("REDRAFT_") or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.setenv("REDRAFT_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True, scope="session")
def _small_reserves():
    """Each SQLite ledger holds disk space in reserve, and the tests make hundreds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("redraft_jobs.sqlite_file.FLOOR_BYTES", 1 << 16)
        yield


@pytest.fixture
def redis(tmp_path):
    """A Redis of this test's own: its process and its URL."""
    from redraft_evaluation.benchmarks.service_processes import running_redis

    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    with running_redis(tmp_path) as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    from tests.service.postgres import find_programs, running_postgres

    if not (programs := find_programs()):
        pytest.skip("PostgreSQL is not installed")
    with running_postgres(programs) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/ledger.sqlite3"
    return request.getfixturevalue("postgres").create_database()


def _fail_if_skipped_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"CI skips nothing. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))
