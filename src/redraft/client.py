"""A client of the REST API. Every call is safe to repeat, and is repeated through an outage."""

import json
import os
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain
from ssl import SSLContext
from typing import Any, Self
from urllib.parse import quote

import httpx2
import msgspec
import tenacity

from redraft.record import Record
from redraft_core.decoding import outcome_from_json
from redraft_core.errors import InputError, RedraftError, SetupError
from redraft_core.records import Failure, Outcome, Pair, Review

Progress = Callable[[int], object]

# A stream goes as several small batches, so that results flow while input is still being read.
STREAM_BATCH_PAIRS = 500
STREAM_BATCH_CHARACTERS = 8_000_000
STREAM_BATCHES_IN_FLIGHT = 8
# A server that has never answered is more likely a wrong address than an outage.
FIRST_CONTACT_SECONDS = 3
_WORTH_RETRYING = {408, 429, 502, 503, 504}
_BACKOFF = tenacity.wait_random_exponential(0.1, max=3)


class _Transient(Exception):
    def __init__(self, error: RedraftError, retry_after: float = 0) -> None:
        self.error = error
        self.retry_after = retry_after


@dataclass
class _Sent:
    """A stretch of a stream: a `Failure` that passes through, or None for a pair in the batch."""

    places: list[Failure | None]
    batch_id: str | None = None


class Client:
    """`key` defaults to `REDRAFT_API_KEY`. An outage is waited out for `retry_seconds`.

    With `teacher`, a tenant's own key submits that teacher's batches and sees no others.
    """

    def __init__(
        self,
        url: str,
        key: str | None = None,
        *,
        teacher: str | None = None,
        retry_seconds: float = 300,
        verify: SSLContext | bool = True,
    ) -> None:
        key = (key or os.environ.get("REDRAFT_API_KEY", "")).strip()
        if not (key and key.isascii() and key.isprintable()):
            raise SetupError(
                "unauthorized", "Set REDRAFT_API_KEY to a key from `redraft keys create TENANT`."
            )
        try:
            base = httpx2.URL(url.rstrip("/") + "/v1")
        except httpx2.InvalidURL:
            base = httpx2.URL()
        if base.scheme not in ("http", "https") or not base.host:
            raise SetupError("bad_url", f"{url!r} is not a URL such as http://127.0.0.1:8000.")
        self.url = url
        self._retry_seconds = retry_seconds
        self._has_answered = False
        self._http = httpx2.Client(
            base_url=base,
            headers={"authorization": f"Bearer {key}", "content-type": "application/json"},
            timeout=httpx2.Timeout(120, connect=5),
            verify=verify,
        )
        if teacher is not None:
            self._http.headers["redraft-teacher"] = quote(teacher, errors="surrogatepass")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def analyze(self, old: str, new: str, **fields: Any) -> Record:
        """One result, at once. `fields` may give `id`, `student_id`, `metadata`, `comments`."""
        return Record(self._call("POST", "analyze", {"old": old, "new": new, **fields}))

    def submit(
        self,
        pairs: Iterable[Pair | Failure | Mapping[str, Any]],
        metadata: Mapping[str, Any] | None = None,
        idempotency_key: str | None = None,
        reference: str | None = None,
    ) -> dict[str, Any]:
        """Queues one batch and returns it. Give a key to be safe across your own restarts too."""
        headers = {"idempotency-key": idempotency_key or str(uuid.uuid4())}
        body = {"pairs": list(pairs), "metadata": metadata, **_given(reference=reference)}
        return self._call("POST", "batches", body, headers=headers)

    def batch(self, batch_id: str) -> dict[str, Any]:
        return self._call("GET", _path("batches", batch_id))

    def batches(
        self, reference: str | None = None, status: str | None = None, student_id: str | None = None
    ) -> Iterator[dict[str, Any]]:
        """The key's batches that have each of these that is given, newest first."""
        wanted = _given(reference=reference, status=status, student_id=student_id)
        page = self._call("GET", "batches", params=wanted)
        yield from page["batches"]
        while cursor := page["next_cursor"]:
            page = self._call("GET", "batches", params=wanted | {"cursor": cursor})
            yield from page["batches"]

    def wait(
        self, batch_id: str, progress: Progress | None = None, timeout: float | None = None
    ) -> dict[str, Any]:
        """The batch, once it has ended. `progress` is told how many more pairs are done."""
        began, reported = time.monotonic(), 0
        while True:
            batch = self.batch(batch_id)
            done = batch["counts"]["succeeded"] + batch["counts"]["failed"]
            if progress and done > reported:
                progress(done - reported)
            reported = done
            if batch["finished_at"]:
                return batch
            if timeout is not None and time.monotonic() - began > timeout:
                raise TimeoutError(f"Batch {batch_id} has not ended after {timeout} seconds.")
            _pause(time.monotonic() - began)

    def results(self, batch_id: str) -> Iterator[Record]:
        """Every record in input order, while the batch runs."""
        return (Record(msgspec.json.decode(line)) for line in self._result_lines(batch_id))

    def review(self, batch_id: str, position: int) -> dict[str, Any]:
        """The teacher's `review` of one result, empty if she has made none, and its `version`."""
        return self._versioned(self._send("GET", _path("batches", batch_id, "reviews", position)))

    def set_review(
        self,
        batch_id: str,
        position: int,
        review: Review | Mapping[str, Any],
        version: str | None = None,
    ) -> dict[str, Any]:
        """`version` is that of the review to replace, if there is one, or `*` for any."""
        path = _path("batches", batch_id, "reviews", position)
        headers = {"if-match": version if version == "*" else f'"{version}"'} if version else {}
        return self._versioned(self._send("PUT", path, content=_json(review), headers=headers))

    def slip_text(self, batch_id: str, position: int) -> str:
        """The slip of one pair of a finished batch, as reviewed and by the server's own rules."""
        return self._send(
            "GET", f"{_path('batches', batch_id)}/report/slips/{position + 1:03}.txt"
        ).text

    def rename(self, batch_id: str, title: str) -> dict[str, Any]:
        """Sets `metadata.title`, the name of the batch's report."""
        return self._call("PATCH", _path("batches", batch_id), {"title": title})

    def cancel(self, batch_id: str) -> dict[str, Any]:
        return self._call("POST", _path("batches", batch_id, "cancel"))

    def delete(self, batch_id: str) -> int:
        """This and the next three erase essays and results, and return how many pairs."""
        return self._call("DELETE", _path("batches", batch_id))["erased"]

    def erase_pair(self, batch_id: str, pair_id: str) -> int:
        return self._call("DELETE", _path("batches", batch_id, "pairs", pair_id))["erased"]

    def erase_position(self, batch_id: str, position: int) -> int:
        return self._call("DELETE", _path("batches", batch_id, "positions", position))["erased"]

    def erase_student(self, student_id: str) -> int:
        return self._call("DELETE", _path("students", student_id))["erased"]

    def find_pairs(self, name: str) -> Iterator[dict[str, Any]]:
        """The pairs of every student whose name holds these words, newest batch first."""
        page: dict[str, Any] = {"next_cursor": ""}
        while (cursor := page["next_cursor"]) is not None:
            page = self._call("POST", "pairs/search", {"name": name, "cursor": cursor})
            yield from page["pairs"]

    def analyze_stream(
        self, pairs: Iterable[Pair | Failure], progress: Progress | None = None
    ) -> Iterator[Outcome]:
        """Any number of pairs' outcomes, in input order; a `Failure` passes through in its place.

        `progress` is told how many more are done. Stopping early cancels what is left.
        """
        stretches = chain.from_iterable(map(self._submit_in_parts, _stretches(pairs)))
        in_flight: deque[_Sent] = deque()
        try:
            for sent in stretches:
                in_flight.append(sent)
                if len(in_flight) == STREAM_BATCHES_IN_FLIGHT:
                    yield from self._collect(in_flight, progress)
            while in_flight:
                yield from self._collect(in_flight, progress)
        finally:
            with suppress(httpx2.TransportError):
                for batch_id in filter(None, (sent.batch_id for sent in in_flight)):
                    self._http.post(_path("batches", batch_id, "cancel"), timeout=5)

    def _submit_in_parts(self, items: list[Pair | Failure]) -> Iterator[_Sent]:
        """Halves whatever the server refuses, down to the one pair that is at fault."""
        pairs = [item for item in items if isinstance(item, Pair)]
        try:
            batch_id = self.submit(pairs)["id"] if pairs else None
        except InputError as error:
            if len(items) == 1:
                yield _Sent([Failure.of(pairs[0], error)])
            else:
                yield from self._submit_in_parts(items[: len(items) // 2])
                yield from self._submit_in_parts(items[len(items) // 2 :])
        else:
            yield _Sent([item if isinstance(item, Failure) else None for item in items], batch_id)

    def _collect(self, in_flight: deque[_Sent], progress: Progress | None) -> Iterator[Outcome]:
        lines = self._result_lines(in_flight[0].batch_id or "")
        for failure in in_flight[0].places:
            outcome = failure or outcome_from_json(next(lines))
            if progress:
                progress(1)
            yield outcome
        in_flight.popleft()

    def _result_lines(self, batch_id: str) -> Iterator[bytes]:
        total = self.batch(batch_id)["counts"]["total"]
        path, read = _path("batches", batch_id, "results"), 0
        began = last_news = time.monotonic()
        while read < total:
            reply = self._send("GET", path, stream=True, params={"offset": read, "partial": True})
            # A stream that breaks is taken up again at its first missing line.
            with closing(reply), suppress(httpx2.TransportError):
                for line in _whole_lines(reply.iter_bytes()):
                    yield line
                    read, last_news = read + 1, time.monotonic()
            if read < total:
                left_at_this_pace = (last_news - began) / max(read, 1) * (total - read)
                _pause(max(left_at_this_pace, time.monotonic() - last_news))

    def _call(self, method: str, path: str, body: object = None, **options: Any) -> Any:
        content = None if body is None else _json(body)
        return self._decoded(self._send(method, path, content=content, **options))

    def _versioned(self, reply: httpx2.Response) -> dict[str, Any]:
        review = self._decoded(reply)
        return {"review": review, "version": reply.headers["etag"].removeprefix("W/").strip('"')}

    def _decoded(self, reply: httpx2.Response) -> Any:
        try:
            return msgspec.json.decode(reply.content)
        except msgspec.DecodeError:
            raise SetupError("bad_url", f"{self.url} is not a Redraft gateway.") from None

    def _send(
        self, method: str, path: str, stream: bool = False, **options: Any
    ) -> httpx2.Response:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_Transient),
            wait=lambda state: _transient(state).retry_after + _BACKOFF(state),
            stop=self._should_give_up,
            reraise=True,
        )
        try:
            return retrying(self._try, self._http.build_request(method, path, **options), stream)
        except _Transient as last:
            raise last.error from None

    def _should_give_up(self, state: tenacity.RetryCallState) -> bool:
        patience = self._retry_seconds
        if not self._has_answered:
            patience = min(patience, FIRST_CONTACT_SECONDS)
        # Sent again and again, a pair that crashes or hangs its worker would stop them all.
        if _transient(state).error.code in ("worker_lost", "deadline_exceeded"):
            return state.attempt_number > 1 or not patience
        return (state.seconds_since_start or 0) >= patience

    def _try(self, request: httpx2.Request, stream: bool) -> httpx2.Response:
        try:
            reply = self._http.send(request, stream=stream)
            self._has_answered = True
            if reply.is_success:
                return reply
            reply.read()
        except httpx2.TransportError as error:
            cause = str(error) or type(error).__name__
            unreachable = SetupError("unreachable", f"{self.url} cannot be reached: {cause}")
            raise _Transient(unreachable) from None
        if reply.status_code in _WORTH_RETRYING:
            asked = reply.headers.get("retry-after", "")
            raise _Transient(self._refusal(reply), int(asked) if asked.isdecimal() else 0)
        raise self._refusal(reply)

    def _refusal(self, reply: httpx2.Response) -> RedraftError:
        kind = {401: SetupError, 403: SetupError, 413: InputError, 422: InputError}.get(
            reply.status_code, RedraftError
        )
        try:
            problem = reply.json()
            return kind(problem["code"], problem["detail"])
        except (ValueError, KeyError, TypeError):
            return kind("http_error", f"{self.url} answered with HTTP {reply.status_code}.")


def _transient(state: Any) -> _Transient:
    return state.outcome.exception()


def _given(**fields: str | None) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value is not None}


def _json(body: object) -> str:
    # The standard encoder escapes half a surrogate pair, so that only its pair fails.
    return json.dumps(body, default=msgspec.to_builtins)


def _path(*segments: str | int) -> str:
    # Dots too, or an id of ".." would name the batch above it.
    return "/".join(quote(str(segment), safe="").replace(".", "%2E") for segment in segments)


def _whole_lines(pieces: Iterable[bytes]) -> Iterator[bytes]:
    begun: list[bytes] = []
    for piece in pieces:
        *ends, rest = piece.split(b"\n")
        for end in ends:
            yield b"".join([*begun, end])
            begun.clear()
        begun.append(rest)


def _pause(likely_wait: float) -> None:
    """Asks often about what may be quick, and seldom about what is slow."""
    time.sleep(min(2, 0.1 + likely_wait / 10))


def _stretches(items: Iterable[Pair | Failure]) -> Iterator[list[Pair | Failure]]:
    stretch: list[Pair | Failure] = []
    characters = 0
    for item in items:
        stretch.append(item)
        if isinstance(item, Pair):
            characters += len(item.old) + len(item.new) + sum(len(c.text) for c in item.comments)
        if len(stretch) == STREAM_BATCH_PAIRS or characters >= STREAM_BATCH_CHARACTERS:
            yield stretch
            stretch, characters = [], 0
    if stretch:
        yield stretch
