"""Rendering the templates, which escape everything that they are given."""

from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from redraft_core.purposes import CATEGORY
from redraft_core.review import MAX_REVIEW_CHARACTERS
from redraft_documents.reports import (
    changes,
    depth,
    outline,
    passages,
    rows,
    slip,
    thesis_reading,
    wording,
)

TEMPLATES = Path(__file__).with_name("templates")
# In the head of every page, so that a later run knows which files are its own to replace.
SIGNATURE = '<meta name="generator" content="Redraft">'


def render(template: str, **values: object) -> Iterator[str]:
    """Nothing is rendered until the pieces are asked for."""
    return _environment().get_template(template).generate(**values)


@cache
def asset(name: str) -> Markup:
    return Markup((TEMPLATES / name).read_text(encoding="utf-8"))


def script_source() -> str:
    """How a content security policy allows the reports' one script and no other."""
    return f"'sha256-{b64encode(sha256(asset('controls.js').encode()).digest()).decode()}'"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        asset=asset,
        BAND_NAMES=depth.BAND_NAMES,
        body_sentences=thesis_reading.body_sentences,
        CATEGORY=CATEGORY,
        MAX_REVIEW_CHARACTERS=MAX_REVIEW_CHARACTERS,
        marked=rows.marked,
        outline=outline,
        passages=passages,
        read_thesis=thesis_reading.read_thesis,
        script_source=Markup(script_source()),
        sentences=changes.sentences,
        signature=Markup(SIGNATURE),
        TICKS=slip.TICKS,
        wording=wording,
    )
    return environment
