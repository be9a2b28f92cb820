"""`redraft serve`."""

import os
import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

import click

from redraft.cli import main
from redraft.cli.gateway import listening_options
from redraft_core.errors import SetupError
from redraft_core.extras import needs_extra
from redraft_core.stage import STAGE_NAMES, StageName

if TYPE_CHECKING:
    from redraft_gateway.server import GatewayServer
    from redraft_jobs.supervisor import Supervisor

# Each holds its own copy of the models.
MOST_DEFAULT_WORKERS = 8


@click.command()
@listening_options
@click.option(
    "--workers",
    type=click.IntRange(1),
    help=f"Worker processes.  [default: one a core, up to {MOST_DEFAULT_WORKERS}]",
)
def serve(host: str, port: int, grpc_port: int, workers: int | None) -> None:
    """Run the gateway and all three stages on this machine, with no set-up."""
    with needs_extra("serve"):
        from redraft_gateway.process import tune_process
        from redraft_gateway.server import GatewayServer
        from redraft_jobs.logs import start_process
        from redraft_jobs.supervisor import Supervisor
    from redraft.cli.greeting import greet
    from redraft.parallel import usable_cores

    tune_process()
    settings = start_process()
    # A worker with a broker must be told where the ledger is.
    os.environ["REDRAFT_DATA_DIR"] = str(settings.data_dir)
    crew = plan_workers(workers or min(usable_cores(), MOST_DEFAULT_WORKERS), settings.device)
    with (
        closing(GatewayServer(settings, host, port, grpc_port)) as server,
        closing(Supervisor([partial(_work, stages) for stages in crew])) as supervisor,
    ):
        server.stop_on_signals()
        _wait_for_workers(server, supervisor)
        greet(server)
        with supervisor.restarting():
            server.run()


def plan_workers(count: int, device: str) -> list[Sequence[StageName]]:
    """Every process runs every stage, so no core waits for the slowest; a GPU gets its own."""
    if "cuda" not in device.lower():
        return [STAGE_NAMES] * count
    return [*[STAGE_NAMES[:-1]] * count, STAGE_NAMES[-1:]]


def _work(stages: Sequence[StageName]) -> None:
    main(["worker", *stages], prog_name="redraft")


def _wait_for_workers(server: "GatewayServer", supervisor: "Supervisor") -> None:
    from redraft_jobs.roster import read_roster

    while not server.is_stopping:
        with server.ledger.read() as db:
            if supervisor.pids <= {replica.pid for replica in read_roster(db).replicas}:
                return
        if supervisor.any_exited():
            raise SetupError("no_workers", "A worker could not start; its error is above.")
        time.sleep(0.1)
