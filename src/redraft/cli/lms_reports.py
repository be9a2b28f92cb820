"""An assignment's report on a server, where the teacher reviews it before slips are posted."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec.structs import replace

from redraft.client import Client
from redraft_core.errors import InputError, RedraftError
from redraft_core.records import Failure, Outcome, Pair, Result, Review
from redraft_lms.addresses import Address

_LONGEST_REFERENCE = _LONGEST_TITLE = 200


def keep_report(
    client: Client, address: Address, pairs: Sequence[Pair | Failure], title: str, *, renames: bool
) -> tuple[str, Iterator[Outcome]]:
    """The batch's id and its outcomes. The same work as last time is the same report."""
    digest = hashlib.sha256(msgspec.json.encode(pairs)).hexdigest()
    earlier = newest_report(client, address)
    is_same = earlier and (earlier["metadata"] or {}).get("fetched") == digest
    if earlier and is_same and earlier["status"] != "cancelled":
        batch_id = earlier["id"]
        # A run that was cut short has not carried the reviews over yet.
        reviewed_in = earlier["metadata"].get("follows")
        if renames:
            client.rename(batch_id, title[:_LONGEST_TITLE])
    else:
        reviewed_in = earlier["id"] if earlier else None
        metadata = {"title": title[:_LONGEST_TITLE], "fetched": digest, "follows": reviewed_in}
        batch_id = client.submit(pairs, metadata, reference=_reference(address))["id"]
    return batch_id, _with_earlier_reviews(client, batch_id, reviewed_in)


def find_report(client: Client, address: Address, batch_id: str | None) -> dict[str, Any]:
    batch = client.batch(batch_id) if batch_id else newest_report(client, address)
    if batch is None:
        raise InputError(
            "batch_not_found",
            f"{client.url} has no report of yours for {address}. "
            "Make one with `redraft lms fetch --server`.",
        )
    return batch


def newest_report(client: Client, address: Address) -> dict[str, Any] | None:
    return next(client.batches(reference=_reference(address)), None)


def report_url(client: Client, batch_id: str) -> str:
    return f"{client.url.rstrip('/')}/#{batch_id}/index.html"


def _reference(address: Address) -> str:
    return str(address)[-_LONGEST_REFERENCE:]


def _with_earlier_reviews(client: Client, batch_id: str, earlier: str | None) -> Iterator[Outcome]:
    """One late essay makes a new report, which must not cost her the reviews of the others."""
    reviewed: dict[str, Result] = {}
    with _ignoring("batch_not_found"):
        before = (record.typed() for record in client.results(earlier)) if earlier else ()
        reviewed = {each.id: each for each in before if isinstance(each, Result) and each.review}
    for position, record in enumerate(client.results(batch_id)):
        outcome = record.typed()
        if isinstance(outcome, Result) and (review := _review_for(outcome, reviewed)):
            with _ignoring("review_changed"):
                client.set_review(batch_id, position, review)
                outcome.review = review
        yield outcome


def _review_for(result: Result, reviewed: dict[str, Result]) -> Review | None:
    """A review points into its result, and so fits only the very same one."""
    if result.review or not (before := reviewed.get(result.id)):
        return None
    is_same = replace(before, review=None, metadata=None) == replace(result, metadata=None)
    return before.review if is_same else None


@contextmanager
def _ignoring(code: str) -> Iterator[None]:
    try:
        yield
    except RedraftError as error:
        if error.code != code:
            raise
