"""`redraft worker`."""

import click

from redraft.cli.gateway import PORT
from redraft_core.extras import needs_extra
from redraft_core.stage import STAGE_NAMES, StageName


@click.command()
@click.argument("stages", nargs=-1, required=True, type=click.Choice(STAGE_NAMES))
@click.option("--host", default="127.0.0.1", show_default=True, help="Where gRPC listens.")
@click.option("--port", type=PORT, default=0, help="gRPC port.  [default: a free one]")
@click.option("--advertise", help="This host as the gateway reaches it.  [default: from --host]")
def worker(stages: tuple[StageName, ...], host: str, port: int, advertise: str | None) -> None:
    """Run one stage of a deployment, or several."""
    with needs_extra("serve"):
        from redraft_jobs.logs import start_process
        from redraft_jobs.worker import Worker
    from redraft.pipeline import load_stage
    from redraft_core.bundle import Bundle

    settings = start_process()
    bundle = Bundle()
    loaded = [load_stage(name, bundle) for name in dict.fromkeys(stages)]
    Worker(loaded, settings).run(host, port, advertise)
