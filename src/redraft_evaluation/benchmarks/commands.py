"""The command line, as whole processes: a cold start, two cores against one, and memory."""

import statistics
import subprocess
import sys
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import msgspec

from redraft_core.records import Pair

_REDRAFT = (sys.executable, "-m", "redraft")
# A child inherits its parent's peak, so the command's parent must be small.
_PRINT_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def _run(*command: object) -> tuple[float, str]:
    began = perf_counter()
    done = subprocess.run([*map(str, command)], check=True, capture_output=True, text=True)
    return perf_counter() - began, done.stdout


def measure_cold_start(pair: Pair, runs: int = 9) -> dict[str, float]:
    with TemporaryDirectory() as name:
        old, new = Path(name, "old.txt"), Path(name, "new.txt")
        old.write_text(pair.old, "utf-8")
        new.write_text(pair.new, "utf-8")
        bare = "import os; os.environ['ORT_DISABLE_TELEMETRY'] = '1'; import onnxruntime"
        commands = (sys.executable, "-c", bare), (*_REDRAFT, "analyze", old, new)
        times = [[_run(*command)[0] for command in commands] for _ in range(runs)]
    imported, analysed = (1000 * statistics.median(column) for column in zip(*times, strict=True))
    return {"import_onnxruntime_ms": imported, "analyze_ms": analysed, "ratio": analysed / imported}


def measure_batch_command(pairs: Sequence[Pair], count: int = 1000) -> dict[str, float]:
    """Start-up included. Memory is the largest process's peak."""

    def batch(size: int, workers: int) -> tuple[float, float]:
        with TemporaryDirectory() as name:
            given, results = Path(name, "pairs.jsonl"), Path(name, "results.jsonl")
            copies = [Pair(str(k), p.old, p.new) for k, p in enumerate(islice(cycle(pairs), size))]
            given.write_bytes(msgspec.json.Encoder().encode_lines(copies))
            command = (*_REDRAFT, "batch", given, "-o", results, "--workers", workers)
            seconds, kilobytes = _run(sys.executable, "-c", _PRINT_PEAK, *command)
        return size / seconds, int(kilobytes) / 1000

    (one, _), (two, peak), (_, peak_of_more) = (
        batch(count, 1),
        batch(count, 2),
        batch(10 * count, 2),
    )
    return {
        "one_core_pairs_per_second": one,
        "two_cores_pairs_per_second": two,
        "speed_up": two / one,
        f"peak_mb_for_{count}_pairs": peak,
        f"peak_mb_for_{10 * count}_pairs": peak_of_more,
    }
