"""The gateway's HTTP application."""

from fastapi import FastAPI

from redraft_gateway import operations, rest, web
from redraft_gateway.connections import StopWhenAbandoned
from redraft_gateway.metrics import Metrics
from redraft_gateway.openapi import complete_document
from redraft_gateway.problems import answer_errors_as_problems
from redraft_gateway.service import Service
from redraft_jobs.roster import RELEASE


def create_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="Redraft",
        version=RELEASE,
        description="What a student changed between drafts of an argumentative essay, and why.",
        # FastAPI's own viewers load their scripts from a third party.
        docs_url=None,
        redoc_url=None,
        # Spans would hold paths and exception messages, and so students' ids and words.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    app.state.metrics = Metrics(service.ledger, service.demand)
    app.state.grpc_port = None
    app.add_middleware(operations.ObserveRequests, metrics=app.state.metrics)
    app.add_middleware(StopWhenAbandoned)
    answer_errors_as_problems(app)
    app.include_router(rest.router)
    app.include_router(operations.router)
    web.mount(app)
    complete_document(app)
    return app
