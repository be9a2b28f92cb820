"""A bundle from the start: its permissively licensed files, then its model of the argument."""

from collections.abc import Callable, Sequence

from redraft.corpora.role_essays import RoleEssay
from redraft.training.argument import ArgumentRecipe, add_argument
from redraft.training.build import Recipe, build
from redraft.training.cache import Cache
from redraft.training.contents import Contents
from redraft.training.corpus import Corpus
from redraft.training.trials import Trial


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
