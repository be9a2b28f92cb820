"""Who may do what, and to which batches. Nothing else decides either.

However a caller proves who it is, by a key, a sign-in link or anything to come, the proof only
makes a `Caller`. `authorize` then lets an operation start, and `Caller.sees` bounds its queries.
"""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

import sqlalchemy as sa

from redraft_core.errors import InputError
from redraft_jobs.errors import Forbidden
from redraft_jobs.tables import batches

Scope = Literal["submit", "read", "erase"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
MAX_TEACHER_CHARACTERS = 200

# By a REST route's name, or a gRPC method's in snake case. One that is not here is refused to all.
NEEDS: Mapping[str, tuple[Scope, ...]] = {
    **dict.fromkeys(("get_session", "end_session", "reflection"), ()),
    **dict.fromkeys(("analyze", "submit_batch", "preview_upload", "submit_upload"), ("submit",)),
    **dict.fromkeys(("list_batches", "get_batch", "get_results", "stream_results"), ("read",)),
    **dict.fromkeys(("get_review", "get_report", "get_report_file", "find_pairs"), ("read",)),
    # Each changes a batch, and its answer tells of that batch.
    **dict.fromkeys(("rename_batch", "cancel_batch", "set_review"), ("submit", "read")),
    **dict.fromkeys(("delete_batch", "erase_pair", "erase_position", "erase_student"), ("erase",)),
}


@dataclass(frozen=True)
class Caller:
    tenant: str
    # None is the tenant itself.
    teacher: str | None = None
    scopes: tuple[Scope, ...] = SCOPES

    @property
    def sees(self) -> sa.ColumnElement[bool]:
        """Selects its batches. To the caller, no other exists."""
        tenants = batches.c.tenant == self.tenant
        return tenants if self.teacher is None else tenants & (batches.c.teacher == self.teacher)

    def own(self, idempotency_key: str) -> str:
        """The key, told apart from the same one of any colleague."""
        return idempotency_key if self.teacher is None else f"{idempotency_key}\0{self.teacher}"

    def limits(self, tenants: int, at_least: int = 1) -> "dict[Caller, int]":
        """Whose use counts against what. A teacher has half, so that her colleagues have room."""
        hers = {Caller(self.tenant, self.teacher): max(tenants // 2, at_least)}
        return hers | {Caller(self.tenant): tenants}


def authorize(caller: Caller, operation: str, for_teacher: str | None = None) -> Caller:
    """Who the operation is done as. The tenant itself may do it `for_teacher`."""
    if missing := [scope for scope in NEEDS[operation] if scope not in caller.scopes]:
        raise Forbidden(
            "forbidden",
            f"This key may not {' or '.join(missing)}: it may only {' and '.join(caller.scopes)}.",
        )
    if for_teacher is None:
        return caller
    teacher = teachers_name(for_teacher)
    if caller.teacher not in (None, teacher):
        raise Forbidden("forbidden", "A teacher's key cannot act for another teacher.")
    return replace(caller, teacher=teacher)


def teachers_name(given: str) -> str:
    """In one form, so that a name is the same however its accents were typed."""
    name = unicodedata.normalize("NFC", given)
    if not (0 < len(name) <= MAX_TEACHER_CHARACTERS and name.isprintable()) or name != name.strip():
        raise InputError(
            "bad_teacher",
            f"A teacher's name is 1 to {MAX_TEACHER_CHARACTERS} printable characters, with no "
            "space at either end.",
        )
    return name
