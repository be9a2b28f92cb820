"""A stream of pairs analysed on several cores, in order and in constant memory."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from pathlib import Path

from redraft.pipeline import shared_pipeline
from redraft_core.records import Failure, Outcome, Pair

CHUNK_PAIRS = 8


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def analyze_stream(
    pairs: Iterable[Pair | Failure], workers: int | None = None, model: str | Path | None = None
) -> Iterator[Outcome]:
    """Each pair's outcome in input order; a `Failure` passes through in its place."""
    remaining = iter(pairs)
    chunks = iter(lambda: list(islice(remaining, CHUNK_PAIRS)), [])
    first = list(islice(chunks, workers or usable_cores()))
    if len(first) < 2:
        for chunk in chain(first, chunks):
            yield from _analyze_chunk(chunk, model)
        return
    with ProcessPoolExecutor(
        len(first),
        multiprocessing.get_context("spawn"),
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    ) as pool:
        running: deque[Future[list[Outcome]]] = deque()
        for chunk in chain(first, chunks):
            running.append(pool.submit(_analyze_chunk, chunk, model))
            if len(running) > 3 * len(first):
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()


def _analyze_chunk(chunk: list[Pair | Failure], model: str | Path | None) -> list[Outcome]:
    return shared_pipeline(model)(chunk)
