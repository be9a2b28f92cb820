"""The three stages, run in this process."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from redraft_core.bundle import Bundle, Model
from redraft_core.records import Failure, Outcome, Pair
from redraft_core.stage import STAGE_NAMES, Stage, StageName, run_stage


def load_stage(name: StageName, bundle: Model) -> Stage:
    """Imports and loads one stage alone, so that its worker carries no other's weight."""
    if name == "aligner":
        from redraft_aligner.stage import Aligner

        return Aligner(bundle)
    if name == "labeler":
        from redraft_labeler.stage import Labeler

        return Labeler(bundle)
    from redraft_classifier.stage import Classifier

    return Classifier(bundle)


class Pipeline:
    def __init__(self, stages: Sequence[Stage]) -> None:
        self.stages = stages

    @classmethod
    def load(cls, bundle: Model) -> "Pipeline":
        return cls([load_stage(name, bundle) for name in STAGE_NAMES])

    def __call__(self, pairs: Sequence[Pair | Failure]) -> list[Outcome]:
        items: list[Any] = list(pairs)
        for stage in self.stages:
            items = run_stage(stage, items)
        return items


def shared_pipeline(model: str | Path | None = None) -> Pipeline:
    """The pipeline for `model`, else `REDRAFT_MODEL`, else the shipped bundle; loaded once."""
    bundle = Bundle(model)
    return _loaded(bundle.folder, bundle.id)


@lru_cache(maxsize=2)
def _loaded(folder: Path, _content: str) -> Pipeline:
    return Pipeline.load(Bundle(folder))
