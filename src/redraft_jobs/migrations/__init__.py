"""The ledger's Alembic revisions, and bringing a database up to one."""

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError

from redraft_core.errors import SetupError

_LOCK = 0x7265_6472


def _config(db: sa.Connection | None = None) -> Config:
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", "redraft_jobs:migrations")
    return config


def latest_revision() -> str | None:
    return ScriptDirectory.from_config(_config()).get_current_head()


def revision_of(db: sa.Connection) -> str | None:
    return MigrationContext.configure(db).get_current_revision()


def upgrade(db: sa.Connection, revision: str = "head") -> None:
    """`db` is in a transaction, so a migration that fails or is killed changes nothing."""
    if db.dialect.name == "postgresql":
        db.execute(sa.select(sa.func.pg_advisory_xact_lock(_LOCK)))
    try:
        command.upgrade(_config(db), revision)
    except CommandError as error:
        raise SetupError(
            "ledger_too_new", f"A later Redraft made this ledger: upgrade. ({error})"
        ) from None
