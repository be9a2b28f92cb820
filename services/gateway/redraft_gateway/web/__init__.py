"""What a teacher uses without a terminal: the web page, uploads and reports."""

from fastapi import FastAPI

from redraft_gateway import uploads
from redraft_gateway.web import page, reports, session


def mount(app: FastAPI) -> None:
    for router in (uploads.router, reports.router, session.router, page.router):
        app.include_router(router)
