"""Stages that do nothing, to time the queue alone.

Run as a module with `STAGE SECONDS`, it is a worker that sleeps so long a pair.
"""

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from msgspec import Struct

from redraft_core.records import Pair, Result
from redraft_core.stage import STAGE_NAMES, StageName
from redraft_core.summary import summarize
from redraft_jobs.logs import start_process
from redraft_jobs.worker import Worker

_NO_CHANGES = summarize([])


class Carried(Struct):
    pair: Pair


@dataclass
class NoOpStage:
    name: StageName
    model: str = "no-op"
    batch_size: int = 1
    seconds: float = 0

    @property
    def takes(self) -> type:
        return Pair if self.name == STAGE_NAMES[0] else Carried

    def __call__(self, items: Sequence[Any]) -> list[Any]:
        if self.seconds:
            time.sleep(self.seconds * len(items))
        if self.name == STAGE_NAMES[0]:
            return [Carried(pair) for pair in items]
        if self.name == STAGE_NAMES[-1]:
            return [self._result(item.pair) for item in items]
        return list(items)

    def _result(self, pair: Pair) -> Result:
        drafts = (pair.old, pair.new)
        return Result(
            pair.id, self.model, *drafts, [], _NO_CHANGES, [], pair.student_id, pair.metadata
        )


if __name__ == "__main__":
    stage = NoOpStage(cast(StageName, sys.argv[1]), seconds=float(sys.argv[2]))
    Worker([stage], start_process()).run()
