"""Redraft: what a student changed between drafts of an argumentative essay, and why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from redraft_core.errors import InputError, RedraftError, SetupError

if TYPE_CHECKING:
    from redraft.api import analyze, analyze_many
    from redraft.client import Client
    from redraft.record import Record

__all__ = [
    "Client",
    "InputError",
    "Record",
    "RedraftError",
    "SetupError",
    "analyze",
    "analyze_many",
]

# Imported on first use, so that each command pays only for what it needs.
_HOMES = {"analyze": "api", "analyze_many": "api", "Client": "client", "Record": "record"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'redraft' has no attribute {name!r}")
    return getattr(import_module(f"redraft.{_HOMES[name]}"), name)
