"""Bundles whose model of the argument never saw one fold of topics."""

from collections.abc import Callable, Sequence
from pathlib import Path

from redraft_core.bundle import Bundle
from redraft_training.bundles.base import Recipe, build
from redraft_training.bundles.contents import Contents
from redraft_training.bundles.with_roles import ArgumentRecipe, add_argument
from redraft_training.cache import Cache
from redraft_training.corpora.corpus import Corpus
from redraft_training.corpora.role_essays import RoleEssay


class TopicFolds:
    def __init__(
        self, corpus: Corpus, recipe: Recipe, work: Path, report: Callable[[str], None]
    ) -> None:
        self.corpus, self.recipe, self.work, self.report = corpus, recipe, work, report
        self.cache = Cache(work / "cache")
        self.files, self.trials = build(corpus, recipe, report, self.cache)

    def without_roles(self) -> Bundle:
        return self._contents().write(self.work / "no-roles", "no-roles")

    def without(self, number: int, essays: Sequence[RoleEssay]) -> Bundle:
        contents, name = self._contents(), f"topics-{number}"
        recipe = ArgumentRecipe(
            [e for e in essays if e.fold != number], self.recipe.role_schedule()
        )
        add_argument(contents, self.corpus.pairs, self.trials, recipe, self.report, self.cache)
        return contents.write(self.work / name, name)

    def _contents(self) -> Contents:
        return Contents(dict(self.files), self.recipe.sources())
