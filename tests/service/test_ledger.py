import os
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from redraft import SetupError
from redraft_evaluation.benchmarks.service_processes import REDRAFT, free_port
from redraft_jobs import ledger as ledgers
from redraft_jobs.ledger import Ledger
from redraft_jobs.settings import Settings
from redraft_jobs.tables import metadata
from redraft_jobs.tenants import authenticate, stage_secret
from tests.service.desk import SCHOOL
from tests.service.harness import stored_bytes


def test_the_migrations_give_the_schema_that_the_code_uses(ledger):
    with ledger.read() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []


def test_processes_that_start_together_share_one_new_ledger(database_url, tmp_path):
    variables = os.environ | {"REDRAFT_DATABASE_URL": database_url}

    def create(_):
        command = [*REDRAFT, "keys", "create", "school"]
        return subprocess.run(command, env=variables, capture_output=True, text=True, check=True)

    with ThreadPoolExecutor(3) as pool:
        keys = [done.stdout.removesuffix("\n") for done in pool.map(create, range(3))]
    with closing(Ledger.open(Settings(database_url=database_url))) as ledger:
        assert [authenticate(ledger, key) for key in keys] == [SCHOOL] * 3
        assert stage_secret(ledger)
        assert not any(key.encode() in stored_bytes(ledger, tmp_path) for key in keys)


def test_a_later_releases_ledger_is_left_alone(ledger, database_url):
    with ledger.write() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SetupError, match="later Redraft"):
        Ledger.open(Settings(database_url=database_url))


def test_only_its_owner_can_read_the_ledger(tmp_path):
    folder = tmp_path / "new"
    with closing(Ledger.open(Settings(data_dir=folder))):
        modes = {stat.S_IMODE(path.stat().st_mode) for path in [folder, *folder.iterdir()]}
    assert modes == {0o700, 0o600}


def test_an_unusable_database_is_explained_without_its_password(tmp_path, monkeypatch):
    monkeypatch.setattr(ledgers, "WAIT_AT_START_SECONDS", 0)
    (tmp_path / "essay.txt").write_text("Not a database. " * 100)
    for url, cause in [
        (f"postgres://me:hunter2@127.0.0.1:{free_port()}/x", "refused"),
        (f"sqlite:///{tmp_path}/essay.txt", "not a database"),
        (f"sqlite:///{tmp_path}/essay.txt/below", "cannot be created"),
        ("mysql://me:hunter2@127.0.0.1/x", "must look like"),
        ("sqlite://", "must look like"),
        ("hunter2", "must look like"),
    ]:
        with pytest.raises(SetupError, match=cause) as refused:
            Ledger.open(Settings(database_url=url))
        assert "hunter2" not in refused.value.message
