"""A ledger that the release at revision 0001 wrote, with what that release answered from it."""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from redraft import Client
from redraft_jobs import migrations
from redraft_jobs.erasure import delete_batch
from redraft_jobs.ledger import Ledger, ledger_url
from redraft_jobs.retention import delete_expired
from redraft_jobs.settings import Settings
from redraft_jobs.tables import metadata, tenants
from redraft_jobs.tenants import authenticate, create_key
from tests.service.desk import SCHOOL
from tests.service.harness import problem, redraft, stored_bytes

DATA = Path(__file__).with_name("data")
THEN = json.loads((DATA / "ledger_0001.json").read_text())
IDS = THEN["ids"]


@pytest.fixture
def old_url(database_url, tmp_path):
    """The stored file itself, or its rows in PostgreSQL."""
    file = tmp_path / "ledger.sqlite3"
    file.write_bytes(lzma.decompress((DATA / "ledger_0001.sqlite3.xz").read_bytes()))
    if database_url.startswith("sqlite"):
        return database_url
    ledger = Ledger(ledger_url(Settings(database_url=database_url)))
    with closing(ledger), closing(sqlite3.connect(file)) as source, ledger.write() as db:
        migrations.upgrade(db, "0001")
        db.exec_driver_sql("DELETE FROM deployment")
        schema = sa.MetaData()
        schema.reflect(db, only=lambda name, _: name != "alembic_version")
        source.row_factory = sqlite3.Row
        for table in schema.sorted_tables:
            for row in source.execute(f"SELECT * FROM {table.name}"):
                db.execute(table.insert(), dict(row))
        db.exec_driver_sql("SELECT setval('chunks_id_seq', 100)")
    file.unlink()
    return database_url


@pytest.fixture
def upgraded(old_url, open_site):
    site = open_site(database_url=old_url, retention_days=1e-6)
    site.http = site.http_with(THEN["key"])
    site.client = site.enter_context(Client(site.url, THEN["key"], retry_seconds=0))
    return site


def test_it_opens_whole_and_its_queued_work_is_finished(upgraded):
    delete_expired(upgraded.ledger)
    assert list(upgraded.client.batches()) == THEN["batches"]
    for name, batch_id in IDS.items():
        # Only the name of the student who had already been erased is gone.
        expected = THEN["results"][name].replace("Vex Marlowe-1-2", "erased-5")
        expected = expected.replace("Vex Marlowe-2-3", "erased-6")
        assert upgraded.http.get(f"/v1/batches/{batch_id}/results?partial=true").text == expected
    assert upgraded.http_with(THEN["revoked_key"]).get("/v1/batches").status_code == 401
    with upgraded.ledger.read() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []
        assert THEN["webhook_secret"] in db.scalars(sa.select(tenants.c.webhook_secret)).all()
    page = upgraded.http.get(f"/v1/batches/{IDS['history']}/report/index.html").text
    assert "How 2 students revised" in page
    assert (
        "Ferries"
        in upgraded.http.get(f"/v1/batches/{IDS['history']}/report/students/003.html").text
    )

    sent = [json.loads(line) for line in THEN["results"]["sent"].splitlines()]
    fields = ("id", "old", "new", "student_id", "metadata")
    again = [{key: each[key] for key in fields} for each in sent[:2]]
    again.append({"id": "empty", "old": "", "new": ""})
    assert upgraded.client.submit(again, idempotency_key="once")["id"] == IDS["sent"]

    upgraded.work()
    for name, codes in (("aligned", [None] * 2), ("queued", [None])):
        assert upgraded.codes(IDS[name]) == codes
        assert upgraded.client.batch(IDS[name])["expires_at"] is None


@pytest.mark.parametrize("revision", ["0001", "0002"])
def test_earlier_keys_and_batches_are_the_tenants_own_and_take_reviews(
    old_url, open_site, revision
):
    with (
        closing(Ledger(ledger_url(Settings(database_url=old_url)))) as ledger,
        ledger.write() as db,
    ):
        migrations.upgrade(db, revision)
        assert migrations.revision_of(db) == revision
    site = open_site(database_url=old_url)
    with site.ledger.read() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []
    assert authenticate(site.ledger, THEN["key"]) == SCHOOL
    client = site.enter_context(Client(site.url, THEN["key"]))
    teacher = site.enter_context(Client(site.url, create_key(site.ledger, "school", "ana")))
    assert list(client.batches()) == THEN["batches"] and list(teacher.batches()) == []
    assert IDS["sent"] in [batch["id"] for batch in client.batches(student_id="s0")]

    before = next(client.results(IDS["history"]))
    assert not {"comments", "review"} & before.keys()
    review = {"note": "Quokka", "thesis": {"old": [], "new": []}}
    client.set_review(IDS["history"], 0, review)
    assert next(client.results(IDS["history"])) == before | {"review": review}
    assert "Quokka" in client.slip_text(IDS["history"], 0)


def test_ids_that_were_made_from_names_erase_nobody_and_leave_with_their_pairs(upgraded, tmp_path):
    client = upgraded.client
    assert b"Marlowe" not in stored_bytes(upgraded.ledger, tmp_path)
    refused = upgraded.http.delete("/v1/students/Jo Quillfeather")
    assert problem(refused) == (409, "ambiguous_student")
    assert list(client.batches()) == THEN["batches"]

    found = list(client.find_pairs("quillfeather"))
    assert [each["title"] for each in found] == ["Queued", "Civics", "History", "History"]
    assert client.erase_pair(IDS["civics"], "Jo Quillfeather-1-2") == 1
    assert upgraded.codes(IDS["history"])[2:4] == [None, None]
    for each in found:
        client.erase_position(each["batch_id"], each["position"])
    assert [client.erase_student(user) for user in ("4100", "zed.yarrow", "s0")] == [1, 1, 3]
    assert client.erase_student("Jo Quillfeather") == 0
    stored = stored_bytes(upgraded.ledger, tmp_path)
    assert b"Bo Ng" in stored
    assert [name for name in (b"Quillfeather", b"yarrow", b"leeana") if name in stored] == []


def test_the_command_migrates_once_and_says_what_never_expires(old_url):
    for _ in range(2):
        said = redraft(old_url, "ledger", "migrate").stdout
        assert "revision 0003" in said and f"never expire: {len(IDS)}." in said


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_backup_from_before_the_upgrade_is_unchanged_and_restores(old_url, tmp_path, open_site):
    backup = tmp_path / "backup"
    assert redraft(old_url, "ledger", "backup", backup).exit_code == 0
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]
    with closing(Ledger.open(Settings(database_url=old_url))) as ledger:
        delete_batch(ledger, SCHOOL, IDS["queued"])
    assert redraft(old_url, "ledger", "restore", backup, "--yes").exit_code == 0
    listed = open_site(database_url=old_url).http_with(THEN["key"]).get("/v1/batches").json()
    assert listed["batches"] == THEN["batches"][1:]


def test_a_migration_that_fails_changes_nothing(old_url):
    with closing(Ledger(ledger_url(Settings(database_url=old_url)))) as ledger:

        @sa.event.listens_for(ledger.engine, "before_cursor_execute")
        def die(_db, _cursor, statement, *_):
            if statement.startswith("UPDATE alembic_version"):
                raise RuntimeError

        with pytest.raises(RuntimeError):
            ledger.migrate()
        with ledger.read() as db:
            assert migrations.revision_of(db) == "0001" and not sa.inspect(db).has_table("names")
    assert redraft(old_url, "ledger", "migrate").exit_code == 0
