"""The web page's own files. They hold no data, so they need no key."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

from redraft_documents.reports.pages import TEMPLATES, script_source

_STATIC = Path(__file__).with_name("static")
_SHARED_WITH_REPORTS = (TEMPLATES / "base.css", TEMPLATES / "controls.js")
_FILES = {path.name: path for path in (*_STATIC.iterdir(), *_SHARED_WITH_REPORTS)}
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}

# Reports are sent with these too, hence their script and styles.
HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self' {script_source()}; "
        "style-src 'self' 'unsafe-inline'; img-src data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}

router = APIRouter(include_in_schema=False)


@router.get("/")
async def home() -> Response:
    return await static("index.html")


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in _FILES:
        raise HTTPException(404)
    path = _FILES[name]
    return Response(path.read_bytes(), headers=HEADERS, media_type=_TYPES[path.suffix])
