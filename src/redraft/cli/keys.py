"""`redraft keys`."""

from typing import Any

import click

from redraft.cli.ledger import open_ledger


@click.group()
def keys() -> None:
    """Manage tenants' API keys and webhooks, before or while the service runs."""


@keys.command()
@click.argument("tenant")
@click.option(
    "--teacher", metavar="NAME", help="The key sees only this teacher's batches.  [default: all]"
)
@click.option(
    "--scope",
    "scopes",
    type=click.Choice(["submit", "read", "erase"]),
    multiple=True,
    help="What the key may do. Give it once for each.  [default: all three]",
)
def create(tenant: str, teacher: str | None, scopes: tuple[Any, ...]) -> None:
    """Print a new key for TENANT, and add the tenant if it is new."""
    ledger = open_ledger()
    from redraft_jobs.access import SCOPES
    from redraft_jobs.tenants import create_key

    click.echo(create_key(ledger, tenant, teacher, scopes or SCOPES))


@keys.command("list")
def list_() -> None:
    """Print each key's id, tenant, date, state and scopes, and its teacher if it has one."""
    ledger = open_ledger()
    from redraft_jobs.batches import moment
    from redraft_jobs.tenants import list_keys

    for key in list_keys(ledger):
        state = "revoked" if key.revoked_at else "active"
        date, scopes = f"{moment(key.created_at):%Y-%m-%d}", key.scopes.replace(" ", ",")
        click.echo("\t".join(filter(None, (key.id, key.tenant, date, state, scopes, key.teacher))))


@keys.command()
@click.argument("key")
def revoke(key: str) -> None:
    """End a key at once. KEY is the key itself or its id."""
    ledger = open_ledger()
    from redraft_jobs.tenants import revoke_key

    revoke_key(ledger, key)


@keys.command()
@click.argument("tenant")
@click.argument("url", required=False)
@click.option("--remove", is_flag=True, help="Send TENANT no more webhooks.")
def webhook(tenant: str, url: str | None, remove: bool) -> None:
    """Tell URL whenever a batch of TENANT ends, and print the new signing secret."""
    if bool(url) == remove:
        raise click.UsageError("Give either a URL or --remove.")
    ledger = open_ledger()
    from redraft_jobs.tenants import remove_webhook, set_webhook

    if url:
        click.echo(set_webhook(ledger, tenant, url))
    else:
        remove_webhook(ledger, tenant)
