"""A bundle from the start: its permissively licensed files, then its model of the argument."""

from collections.abc import Callable, Sequence

from redraft_training.bundles.base import Recipe, build
from redraft_training.bundles.contents import Contents
from redraft_training.bundles.with_roles import ArgumentRecipe, add_argument
from redraft_training.cache import Cache
from redraft_training.corpora.corpus import Corpus
from redraft_training.corpora.role_essays import RoleEssay
from redraft_training.purposes.trials import Trial


def build_whole(
    corpus: Corpus,
    essays: Sequence[RoleEssay],
    recipe: Recipe,
    report: Callable[[str], None],
    cache: Cache,
) -> tuple[Contents, list[Trial]]:
    """With the trials that its join was fitted on. Without `essays` it has no roles."""
    files, trials = build(corpus, recipe, report, cache)
    contents = Contents(files, recipe.sources())
    if essays:
        roles = ArgumentRecipe(essays, recipe.role_schedule())
        trials = add_argument(contents, corpus.pairs, trials, roles, report, cache)
    return contents, trials
