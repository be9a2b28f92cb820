"""`redraft gateway`."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

import click

from redraft_core.extras import needs_extra

PORT = click.IntRange(0, 65535)


def listening_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option("--grpc-port", type=PORT, default=0, help="gRPC port.  [default: a free one]"),
        click.option("--port", type=PORT, default=8000, show_default=True, help="HTTP port."),
        click.option("--host", default="127.0.0.1", show_default=True, help="Where to listen."),
    ):
        command = option(command)
    return command


@click.command()
@listening_options
def gateway(host: str, port: int, grpc_port: int) -> None:
    """Run the REST and gRPC API of a deployment, without workers."""
    with needs_extra("serve"):
        from redraft_gateway.process import tune_process
        from redraft_gateway.server import GatewayServer
        from redraft_jobs.logs import start_process

    tune_process()
    with closing(GatewayServer(start_process(), host, port, grpc_port)) as server:
        server.stop_on_signals()
        server.run()
