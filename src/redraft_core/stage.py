"""What a stage is, and how any driver runs one so that a bad pair fails alone."""

import logging
import traceback
from collections.abc import Sequence
from typing import Any, Literal, Protocol, get_args

from redraft_core.errors import InputError, RedraftError, SetupError
from redraft_core.records import Failure, Pair

StageName = Literal["aligner", "labeler", "classifier"]
STAGE_NAMES: tuple[StageName, ...] = get_args(StageName)

logger = logging.getLogger(__name__)


class Stage(Protocol):
    """A function from msgspec structs to msgspec structs that knows no transport.

    The aligner takes `Pair`s and the classifier gives `Result`s. The structs between them carry
    their `pair`. A stage may be called from several threads.
    """

    @property
    def name(self) -> StageName: ...

    @property
    def model(self) -> str:
        """The bundle's name and content hash."""

    @property
    def takes(self) -> type:
        """The type to decode this stage's input as."""

    @property
    def batch_size(self) -> int:
        """How many waiting pairs are worth gathering into one call: many on a GPU, else one."""

    def __call__(self, items: Sequence[Any]) -> list[Any]:
        """One output for each item, in order."""


def run_stage(stage: Stage, items: Sequence[Any]) -> list[Any]:
    """Each item's output or `Failure`. An item that has already failed passes through."""
    outputs = iter(_isolate(stage, [item for item in items if not isinstance(item, Failure)]))
    return [item if isinstance(item, Failure) else next(outputs) for item in items]


def _isolate(stage: Stage, items: Sequence[Any]) -> list[Any]:
    if not items:
        return []
    try:
        return stage(items)
    except SetupError:
        raise
    except Exception as error:
        if len(items) == 1:
            pair = items[0] if isinstance(items[0], Pair) else items[0].pair
            return [Failure.of(pair, _explain(stage, error))]
    middle = len(items) // 2
    return _isolate(stage, items[:middle]) + _isolate(stage, items[middle:])


def _explain(stage: Stage, error: Exception) -> RedraftError:
    if isinstance(error, InputError):
        return error
    # An exception's own message may quote the essay, so only its type and frames are logged.
    kind = type(error).__name__
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("The %s failed with %s\n%s", stage.name, kind, frames)
    return RedraftError("internal_error", f"The {stage.name} failed on this pair ({kind}).")
