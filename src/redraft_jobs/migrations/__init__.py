"""Alembic revisions of the ledger, applied by `Ledger.open`."""
