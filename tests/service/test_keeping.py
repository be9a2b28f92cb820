"""What an operator does to keep essays as long as promised and no longer: expiry and backups."""

import json
import stat
import subprocess
from contextlib import closing

import pytest

from redraft_core.records import Pair
from redraft_jobs import erasure
from redraft_jobs.batches import DAY_SECONDS, BatchFilter, list_batches
from redraft_jobs.ledger import Ledger
from redraft_jobs.retention import delete_expired
from redraft_jobs.settings import Settings
from redraft_jobs.tables import batches
from tests.service.desk import SCHOOL, Desk
from tests.service.harness import redraft, stored_bytes


def ended_long_ago(site, days):
    batch_id = site.client.submit([Pair("a", "", "")])["id"]
    with site.ledger.write() as db:
        earlier = batches.c.finished_at - days * DAY_SECONDS
        db.execute(batches.update().filter_by(id=batch_id).values(finished_at=earlier))
    return site.client.batch(batch_id)


def test_no_gateways_setting_changes_a_stored_batchs_expiry(database_url, open_site):
    endless = ended_long_ago(open_site(database_url=database_url, retention_days=0), 400)
    yearly = ended_long_ago(open_site(database_url=database_url, retention_days=365), 40)
    assert endless["expires_at"] is None and yearly["expires_at"]
    forgetful = open_site(database_url=database_url)
    delete_expired(forgetful.ledger)
    assert list(forgetful.client.batches()) == [yearly, endless]


def test_the_operator_changes_expiry_and_is_asked_before_anything_is_lost(database_url, open_site):
    site = open_site(database_url=database_url, retention_days=0)
    _, spared, recent = (ended_long_ago(site, days)["id"] for days in (40, 40, 1))
    other = site.client_of("other")
    theirs = other.submit([Pair("a", "", "")])["id"]

    def retain(*arguments, **options):
        return redraft(database_url, "ledger", "retain", *arguments, **options)

    declined = retain(30, input="n\n")
    assert declined.exit_code == 1 and "erased at once: 2 of 4" in declined.stderr
    assert not any(batch["expires_at"] for batch in site.client.batches())
    assert retain(30, "--tenant", "nobody").exit_code == 2
    assert retain(30, "--tenant", "school", "--yes").exit_code == 0
    assert retain(0, "--batch", spared).exit_code == 0
    delete_expired(site.ledger)
    assert [batch["id"] for batch in site.client.batches()] == [recent, spared]
    assert site.client.batch(recent)["expires_at"] and not other.batch(theirs)["expires_at"]


def essay(word, student):
    return Pair("same id", f"{word} one.", f"{word} two.", student, {"student": f"Name{word}"})


def fill(ledger):
    """Returns what erases three of the five pairs."""
    desk = Desk(ledger)
    done = desk.submit([essay("Aardvark", "s1"), essay("Kept", "s2")])
    desk.drain()
    queued = desk.submit([essay("Bandicoot", "s1"), essay("Kept", "s2")])
    doomed = desk.submit([essay("Capybara", "s3")])

    def erase():
        erasure.erase_student(ledger, SCHOOL, "s1")
        erasure.delete_batch(ledger, SCHOOL, doomed)
        return [queued, done]

    return erase


def assert_erased_again(url, kept, folder):
    with closing(Ledger.open(Settings(database_url=url))) as ledger:
        stored = stored_bytes(ledger, folder)
        assert [word for word in (b"Aardvark", b"Bandicoot", b"Capybara") if word in stored] == []
        assert [
            batch.id for batch in list_batches(ledger, SCHOOL, BatchFilter(), 9, None).batches
        ] == kept
        desk = Desk(ledger)
        desk.drain()
        for batch_id in kept:
            erased, other = desk.records(batch_id)
            assert (erased["error"]["code"], other["old"]) == ("erased", "Kept one.")


def export_journal(url, path):
    path.write_text(redraft(url, "ledger", "erasures").stdout)
    entries = [json.loads(line) for line in path.read_text().splitlines()]
    assert [list(entry) for entry in entries] == [["erased_at", "batch_id", "position"]] * 3
    return path


@pytest.mark.parametrize("ledger_is", ["there", "lost"])
def test_a_sqlite_backup_is_restored_without_what_was_erased_since(tmp_path, ledger_is):
    folder, backup = tmp_path / "data", tmp_path / "backup.sqlite3"
    url = f"sqlite:///{folder}/ledger.sqlite3"
    assert redraft(url, "ledger", "backup", backup).exit_code == 2
    with closing(Ledger.open(Settings(database_url=url))) as ledger:
        erase = fill(ledger)
        assert redraft(url, "ledger", "backup", backup).exit_code == 0
        assert redraft(url, "ledger", "backup", backup).exit_code == 2
        kept = erase()
        Desk(ledger).submit([essay("Later", "s4")])
    assert b"Aardvark" in backup.read_bytes() and stat.S_IMODE(backup.stat().st_mode) == 0o600
    journal = export_journal(url, tmp_path / "erasures.jsonl")
    if ledger_is == "lost":
        folder.rename(tmp_path / "damaged")
    journals = [journal] * (ledger_is == "lost")
    restored = redraft(url, "ledger", "restore", backup, *journals, "--yes")
    assert restored.stdout == "Pairs erased again: 3.\n"
    assert_erased_again(url, kept, folder)
    assert redraft(url, "ledger", "erasures").stdout == journal.read_text()


def test_restoring_a_backup_revives_no_revoked_key(tmp_path):
    url, backup = f"sqlite:///{tmp_path}/ledger.sqlite3", tmp_path / "backup"
    left, _ = (redraft(url, "keys", "create", "school", "--teacher", name).stdout for name in "ab")
    redraft(url, "ledger", "backup", backup)
    redraft(url, "keys", "revoke", left.strip())
    assert redraft(url, "ledger", "restore", backup, "--yes").exit_code == 0
    listed = redraft(url, "keys", "list").stdout.splitlines()
    assert [line.split()[3] for line in listed] == ["revoked", "active"]


def test_what_is_no_backup_or_no_journal_is_refused_and_harms_nothing(tmp_path):
    url = f"sqlite:///{tmp_path}/ledger.sqlite3"
    with closing(Ledger.open(Settings(database_url=url))) as ledger:
        kept = fill(ledger)()
        entry = {"erased_at": "2027-01-01T00:00:00Z", "batch_id": kept[0], "position": None}
        for content in ("", "Not a database. " * 100, json.dumps(entry) + '\n{"batch_id": "x"}'):
            (tmp_path / "file").write_text(content)
            assert redraft(url, "ledger", "restore", tmp_path / "file", "--yes").exit_code == 2
        refused = redraft(url, "ledger", "replay", tmp_path / "file")
        assert refused.exit_code == 2 and "Line 2" in refused.stderr
    assert_erased_again(url, kept, tmp_path)


def test_a_postgresql_dump_is_restored_and_the_journal_replayed(postgres, tmp_path):
    url, dump = postgres.create_database(), tmp_path / "ledger.dump"
    schema = url.rpartition("%3D")[2]
    with closing(Ledger.open(Settings(database_url=url))) as ledger:
        erase = fill(ledger)
        subprocess.run(
            [postgres.programs / "pg_dump", "-Fc", "-n", schema, "-f", dump, url], check=True
        )
        kept = erase()
    journal = export_journal(url, tmp_path / "erasures.jsonl")
    subprocess.run([postgres.programs / "pg_restore", "--clean", "-d", url, dump], check=True)
    assert redraft(url, "ledger", "backup", tmp_path / "other").exit_code == 2
    for erased in (3, 0):
        assert (
            redraft(url, "ledger", "replay", journal).stdout == f"Pairs erased again: {erased}.\n"
        )
    dump.unlink()
    assert_erased_again(url, kept, tmp_path)
