"""What `redraft serve` prints: how to get in."""

import click

from redraft_gateway.server import GatewayServer
from redraft_jobs.tenants import create_key, list_keys, tenants_with_batches

OWN_TENANT = "local"
# With more, this is a school's server and not one person's computer.
_MOST_OTHER_LINKS = 5
# The sign-in page gives the same advice.
_KEYS = (
    "To give a colleague a key that shows her own reports alone, run:\n"
    "    redraft keys create SCHOOL --teacher HER-NAME"
)


def greet(server: GatewayServer) -> None:
    paragraphs = [
        f"Redraft is at {server.url} (gRPC on port {server.grpc_port}). Ctrl-C stops it.",
        *(_links(server) if server.is_on_loopback else []),
    ]
    if not list_keys(server.ledger):
        use = "The page needs no key. A program needs" if server.is_on_loopback else "Sign in with"
        paragraphs.append(
            f'{use} this API key, of the name "{OWN_TENANT}". It is shown only once:\n'
            f"    {create_key(server.ledger, OWN_TENANT)}"
        )
    elif not server.is_on_loopback:
        paragraphs.append("Other computers can reach this server, so everyone signs in with a key.")
    _say(*paragraphs, _KEYS)


def _links(server: GatewayServer) -> list[str]:
    def renew(tenant: str) -> None:
        _say(f'"{tenant}" signed out, which ended the link. The new one:\n{link(tenant)}')

    def link(tenant: str) -> str:
        return f"    {server.sign_in_link(tenant)}"

    server.service.links.on_end = lambda holder: renew(holder.tenant)
    paragraphs = [f"Open this secret link. It works until you stop Redraft:\n{link(OWN_TENANT)}"]
    others = [name for name in tenants_with_batches(server.ledger) if name != OWN_TENANT]
    if server.ledger.is_sqlite and len(others) <= _MOST_OTHER_LINKS:
        paragraphs += [f'The reports of the name "{name}" are at:\n{link(name)}' for name in others]
    return paragraphs


def _say(*paragraphs: str) -> None:
    click.echo("\n" + "\n\n".join(paragraphs) + "\n", err=True)
