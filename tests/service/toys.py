"""Stages that misbehave on request, and pairs for them.

`python toys.py STAGE [SECONDS]` is a worker that sleeps that long for each pair.
"""

import os
import signal
import sys
import threading
import time
from dataclasses import dataclass, field

from redraft_core.errors import InputError, SetupError
from redraft_core.records import Pair
from redraft_core.stage import STAGE_NAMES
from redraft_evaluation.benchmarks.service_noop import NoOpStage
from redraft_jobs.logs import start_process
from redraft_jobs.worker import Worker


def _opened():
    gate = threading.Event()
    gate.set()
    return gate


@dataclass
class Toy(NoOpStage):
    """Obeys an old draft that starts with an order such as "kill the labeler"."""

    calls: list = field(default_factory=list)
    gate: threading.Event = field(default_factory=_opened)

    def __call__(self, items):
        pairs = [getattr(item, "pair", item) for item in items]
        self.calls.append([pair.id for pair in pairs])
        assert self.gate.wait(120)
        for pair in pairs:
            self._obey(pair)
        return super().__call__(items)

    def _obey(self, pair):
        order, found, _ = pair.old.partition(f" the {self.name}")
        match order if found else None:
            case "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            case "hang":
                time.sleep(3600)
            case "break":
                raise ValueError(pair.old)
            case "displease":
                raise InputError("too_odd", "This draft is too odd.")
            case "unplug":
                raise SetupError("no_gpu", "The GPU is gone.")

    @property
    def seen(self):
        return [pair_id for call in self.calls for pair_id in call]


def toys(**options):
    return [Toy(name, **options) for name in STAGE_NAMES]


def command(stage, seconds=0):
    return [sys.executable, "-P", __file__, stage, seconds]


def make_pairs(count, prefix="p", text="Buses are bad."):
    return [Pair(f"{prefix}{n}", f"{text} {n}", f"{text} They are late.") for n in range(count)]


if __name__ == "__main__":
    Worker([Toy(sys.argv[1], seconds=float(sys.argv[2]))], start_process()).run()
