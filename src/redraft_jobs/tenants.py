"""Tenants, their API keys and their webhook endpoints: what the operator manages."""

import base64
import re
import secrets
from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from pydantic import HttpUrl, ValidationError

from redraft_core.errors import InputError
from redraft_jobs.access import SCOPES, Caller, Scope, teachers_name
from redraft_jobs.errors import NotFound, Unauthenticated
from redraft_jobs.ledger import Ledger, digest, insert_new
from redraft_jobs.tables import Now, api_keys, batches, deliveries, deployment, tenants

_NAME = re.compile(r"\w[\w.@ -]{0,99}")
_HOLDER_OF_KEY = sa.select(*api_keys.c["tenant", "teacher", "scopes"]).where(
    api_keys.c.digest == sa.bindparam("digest"), api_keys.c.revoked_at.is_(None)
)


def add_tenant(ledger: Ledger, tenant: str) -> None:
    """Changes nothing if it exists."""
    if not _NAME.fullmatch(tenant):
        raise InputError(
            "bad_tenant", "A tenant's name is 1 to 100 letters, digits, spaces or . @ - _"
        )
    with ledger.read() as db:
        if db.scalar(sa.select(tenants.c.name).filter_by(name=tenant)):
            return
    with ledger.write() as db:
        db.execute(insert_new(db, tenants).values(name=tenant))


def tenants_with_batches(ledger: Ledger) -> Sequence[str]:
    with ledger.read() as db:
        return db.scalars(sa.select(batches.c.tenant).distinct().order_by(batches.c.tenant)).all()


def create_key(
    ledger: Ledger, tenant: str, teacher: str | None = None, scopes: Collection[Scope] = SCOPES
) -> str:
    """A new key, and the tenant too if it is new. The key cannot be read again."""
    holder = {
        "tenant": tenant,
        "teacher": None if teacher is None else teachers_name(teacher),
        "scopes": " ".join(scope for scope in SCOPES if scope in scopes),
    }
    add_tenant(ledger, tenant)
    key_id = f"rdk_{secrets.token_hex(6)}"
    # 256 random bits cannot be guessed, so a slow hash would add nothing.
    key = f"{key_id}_{secrets.token_hex(32)}"
    with ledger.write() as db:
        db.execute(
            api_keys.insert().values(id=key_id, digest=digest(key), created_at=Now(), **holder)
        )
    return key


def list_keys(ledger: Ledger) -> Sequence[Any]:
    listed = sa.select(*api_keys.c["id", "tenant", "created_at", "revoked_at", "teacher", "scopes"])
    with ledger.read() as db:
        return db.execute(listed.order_by(api_keys.c.tenant, api_keys.c.created_at)).all()


def revoke_key(ledger: Ledger, key_or_id: str) -> None:
    named = (api_keys.c.id == key_or_id) | (api_keys.c.digest == digest(key_or_id))
    when = sa.func.coalesce(api_keys.c.revoked_at, Now())
    with ledger.write() as db:
        if not db.execute(api_keys.update().where(named).values(revoked_at=when)).rowcount:
            raise NotFound(
                "key_not_found", "There is no such key. `redraft keys list` has the ids."
            )


def authenticate(ledger: Ledger, key: str | None) -> Caller:
    if key:
        with ledger.read() as db:
            if holder := db.execute(_HOLDER_OF_KEY, {"digest": digest(key)}).first():
                return Caller(holder.tenant, holder.teacher, tuple(holder.scopes.split()))
    raise Unauthenticated("unauthorized", "Send a valid API key as `Authorization: Bearer KEY`.")


def set_webhook(ledger: Ledger, tenant: str, url: str) -> str:
    """Returns the new signing secret."""
    try:
        checked = str(HttpUrl(url))
    except ValidationError:
        raise InputError("bad_url", "The webhook's URL must be an http or https address.") from None
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    with ledger.write() as db:
        _store_webhook(db, tenant, checked, secret)
    return secret


def remove_webhook(ledger: Ledger, tenant: str) -> None:
    with ledger.write() as db:
        end_webhook(db, tenant)


def end_webhook(db: sa.Connection, tenant: str) -> None:
    _store_webhook(db, tenant, None, None)
    db.execute(deliveries.delete().where(deliveries.c.tenant == tenant))


def _store_webhook(db: sa.Connection, tenant: str, url: str | None, secret: str | None) -> None:
    change = tenants.update().where(tenants.c.name == tenant)
    change = change.values(webhook_url=url, webhook_secret=secret, webhook_paused_until=None)
    if not db.execute(change).rowcount:
        raise NotFound("tenant_not_found", f"There is no tenant {tenant!r}. Create a key first.")


def stage_secret(ledger: Ledger) -> str:
    """What the gateway shows to the stages. Whoever can read the ledger has the essays anyway."""
    with ledger.read() as db:
        return db.execute(sa.select(deployment.c.stage_secret)).scalar_one()
