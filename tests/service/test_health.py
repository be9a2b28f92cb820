"""A gateway whose database is in trouble says so, and why."""

import errno
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, suppress

import grpc
import pytest
import sqlalchemy as sa
from grpc_health.v1 import health_pb2, health_pb2_grpc

from redraft_core.records import Pair
from redraft_evaluation.benchmarks.service_processes import wait_until
from redraft_gateway import readiness
from redraft_jobs import erasure, postgresql, sqlite_file
from redraft_jobs import ledger as ledgers
from redraft_jobs.errors import Unavailable
from redraft_jobs.ledger import Ledger
from redraft_jobs.roster import read_roster
from redraft_jobs.settings import MEBIBYTE, Settings
from redraft_jobs.tables import tenants
from tests.service.desk import SCHOOL, Desk
from tests.service.harness import problem, stored_bytes
from tests.service.toys import make_pairs

TEXT = "Buses are often late here. " * 2_000
BODY = {"pairs": [{"id": "a", "old": TEXT, "new": TEXT}] * 4}


def is_serving(channel):
    reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=60)
    return reply.status == reply.SERVING


def assert_unready(site, cause, caplog):
    refused = site.http.post("/v1/batches", json=BODY)
    assert problem(refused) == (503, "ledger_unavailable") and cause in refused.json()["detail"]
    wait_until(lambda: cause in site.http.get("/readyz").text, "/readyz to say why", 30)
    assert site.http.get("/readyz").status_code == 503 and not is_serving(site.channel)
    assert site.http.get("/healthz").status_code == site.http.get("/v1/batches").status_code == 200
    assert cause in caplog.text and "Buses" not in caplog.text


def assert_recovers(site):
    wait_until(lambda: site.http.get("/readyz").is_success, "readiness", 30)
    assert site.http.post("/v1/batches", json=BODY).status_code == 202


@pytest.fixture
def disk(tmp_path, monkeypatch):
    """The free space of a disk of `size` bytes that holds only the ledger."""

    class Disk:
        size = 20 * MEBIBYTE
        total = 1 << 40

        @property
        def free(self):
            return self.size - sum(map(size_of, tmp_path.iterdir()))

    def size_of(path):
        with suppress(FileNotFoundError):
            return path.stat().st_size
        return 0

    monkeypatch.setattr(sqlite_file, "FLOOR_BYTES", MEBIBYTE)
    disk = Disk()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    return disk


def test_a_full_sqlite_disk_is_unready_and_deleting_frees_it(disk, open_site, tmp_path, caplog):
    site = open_site()
    assert_recovers(site)
    while site.http.post("/v1/batches", json=BODY).is_success:
        pass
    disk.size -= disk.free
    assert_unready(site, "disk is full", caplog)
    file, least = tmp_path / "ledger.sqlite3", []
    size = file.stat().st_size
    sa.event.listen(site.ledger.engine, "checkin", lambda *_: least.append(disk.free))
    for batch in list(site.client.batches()):
        assert site.client.delete(batch["id"]) == 4
    assert min(least) >= 0 and file.stat().st_size < size / 2
    assert b"Buses" not in stored_bytes(site.ledger, tmp_path)
    assert_recovers(site)


def test_a_worker_keeps_its_results_until_there_is_room(disk, open_site, caplog):
    site = open_site()
    batch_id = site.client.submit(make_pairs(1))["id"]
    disk.size -= disk.free
    aligner, labeler, _ = site.work()
    wait_until(lambda: "disk is full" in caplog.text, "the refused commit")
    assert not labeler.seen
    disk.size *= 2
    assert site.codes(batch_id) == [None] and aligner.seen == ["p0"]


def test_sqlites_own_word_that_it_is_full_is_heeded(open_site, caplog):
    site, most = open_site(), [60]

    @sa.event.listens_for(site.ledger.engine, "checkout")
    def limit(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {most[0]}")

    assert_unready(site, "disk is full", caplog)
    most[0] = 100_000
    assert_recovers(site)


def test_a_full_postgresql_disk_is_unready(postgres, open_site, caplog):
    site = open_site(database_url=postgres.create_database())
    with site.ledger.write() as db:
        # As on a full disk, a row that fits in its page can still be written.
        db.exec_driver_sql("""
            CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                IF length(NEW::text) > 8000 THEN RAISE disk_full; END IF; RETURN NEW;
            END $$;
            CREATE TRIGGER a BEFORE INSERT ON pairs FOR EACH ROW EXECUTE FUNCTION no_room();
            CREATE TRIGGER b BEFORE UPDATE ON deployment FOR EACH ROW EXECUTE FUNCTION no_room();
        """)
    assert_unready(site, "disk is full", caplog)
    with site.ledger.write() as db:
        db.exec_driver_sql("DROP FUNCTION no_room CASCADE")
    assert_recovers(site)


def test_a_read_only_database_is_unready(site, caplog):
    order = "PRAGMA query_only = " if site.ledger.is_sqlite else "SET transaction_read_only = "

    def read_only(connection, *_):
        connection.cursor().execute(order + "on")

    sa.event.listen(site.ledger.engine, "checkout", read_only)
    assert_unready(site, "read-only", caplog)
    sa.event.remove(site.ledger.engine, "checkout", read_only)
    site.ledger.engine.dispose()
    assert_recovers(site)


def test_a_full_temporary_folder_is_a_503(open_site, monkeypatch, caplog):
    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    site = open_site()
    monkeypatch.setattr(tempfile, "TemporaryFile", no_room)
    assert problem(site.http.post("/v1/batches", content=bytes(2 * MEBIBYTE))) == (503, "no_room")
    assert "temporary_folder_full" in caplog.text


def test_grpc_health_follows_the_ledger_in_gateway_and_worker(postgres, open_site):
    site = open_site(database_url=postgres.create_database(), lease_seconds=2)
    site.work()
    with site.ledger.read() as db:
        worker = site.enter_context(grpc.insecure_channel(read_roster(db).replicas[0].address))
    watch = health_pb2_grpc.HealthStub(site.channel).Watch(
        health_pb2.HealthCheckRequest(), timeout=60
    )
    assert next(watch).status == health_pb2.HealthCheckResponse.SERVING
    postgres.crash()
    try:
        assert next(watch).status == health_pb2.HealthCheckResponse.NOT_SERVING
        assert not is_serving(site.channel)
        wait_until(lambda: not is_serving(worker), "the worker to notice")
    finally:
        postgres.start()
    assert next(watch).status == health_pb2.HealthCheckResponse.SERVING
    wait_until(lambda: is_serving(worker), "the worker to recover")
    watch.cancel()


def test_no_statement_runs_or_waits_for_ever(ledger, database_url, monkeypatch):
    Desk(ledger).submit(make_pairs(1))
    monkeypatch.setattr(ledgers, "STATEMENT_SECONDS", 0.5)
    monkeypatch.setattr(postgresql, "LOCK_SECONDS", 0.2)
    monkeypatch.setattr(sqlite_file, "LOCK_SECONDS", 0.2)
    endless = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r"
    change = tenants.update().values(last_turn=1)
    with closing(Ledger.open(Settings(database_url=database_url))) as hurried:
        with pytest.raises(Unavailable, match="in time"), hurried.read() as db:
            db.exec_driver_sql(endless)
        with ledger.write() as holder:
            holder.execute(change)
            with pytest.raises(Unavailable, match="in time"), hurried.write() as db:
                db.execute(change)
        with hurried.write() as db:
            assert db.execute(change).rowcount


def test_a_frozen_postgresql_is_unready_and_hangs_no_call(postgres, open_site, monkeypatch):
    monkeypatch.setattr(ledgers, "STATEMENT_SECONDS", 1)
    monkeypatch.setattr(readiness, "PATIENCE_SECONDS", 0.5)
    monkeypatch.setitem(postgresql.LIVENESS, "connect_timeout", 2)
    site = open_site(database_url=postgres.create_database())
    with postgres.frozen():
        assert problem(site.http.get("/readyz")) == (503, "ledger_unavailable")
        assert problem(site.http.get("/v1/batches")) == (503, "ledger_unavailable")
    assert_recovers(site)


def test_sqlite_waits_for_the_disk_unless_the_work_would_be_done_again(tmp_path):
    synced = []
    with closing(Ledger.open(Settings(data_dir=tmp_path))) as ledger:

        @sa.event.listens_for(ledger.engine, "commit")
        def note(db):
            setting = db.connection.driver_connection.execute("PRAGMA synchronous")
            synced.append(setting.fetchone() == (2,))

        desk = Desk(ledger)
        batch_id = desk.submit(make_pairs(2))
        assert synced and all(synced)
        synced.clear()
        desk.drain()
        assert synced == [False] * 5 + [True]
        desk.submit(make_pairs(1))
        desk.claim("aligner")
        synced.clear()
        desk.erase_pair(batch_id, "p0")
        assert synced and all(synced)


def test_sqlite_never_commits_or_checkpoints_in_two_places_at_once(tmp_path):
    """That is the one condition of SQLite's WAL-reset bug. Checkpoints also run within commits."""
    unguarded, seen = [], set()
    with closing(Ledger.open(Settings(data_dir=tmp_path))) as ledger:
        rival = sqlite_file.SqliteFile(ledger.file.path)._lock

        def trace(statement):
            for kind in ("COMMIT", "wal_checkpoint", "INSERT", "UPDATE", "DELETE"):
                if kind in statement:
                    seen.add(kind)
                    with suppress(TimeoutError), rival.acquire(timeout=0):
                        unguarded.append(statement)

        @sa.event.listens_for(ledger.engine, "checkout")
        def watch(connection, *_):
            connection.set_trace_callback(trace)

        desk = Desk(ledger)
        batch_id = desk.submit([Pair("a", "One.", "Two.", "s"), *make_pairs(2)])
        desk.drain()
        erasure.erase_student(ledger, SCHOOL, "s")
        erasure.delete_batch(ledger, SCHOOL, batch_id)
        ledger.check_writable()
        assert (len(seen), unguarded) == (5, [])

        other = f"import filelock; filelock.FileLock({rival.lock_file!r}).acquire(timeout=0)"
        with ledger.write():
            blocked = subprocess.run([sys.executable, "-c", other], capture_output=True)
        assert b"Timeout" in blocked.stderr
