"""`redraft evaluate argument`."""

from pathlib import Path
from typing import Any

import click
import msgspec

from redraft_core.extras import needs_extra
from redraft_core.records import Result
from redraft_evaluation.commands.corpus import gold_option, read_corpus
from redraft_training.commands.options import (
    argrewrite_option,
    given,
    persuade_option,
    recipe_options,
    report,
    wordnet_option,
    work_option,
)

# The lesser tests take one essay in so many.
_SAMPLED = 10


@click.command("argument")
@persuade_option(required=True)
@argrewrite_option
@gold_option
@wordnet_option
@recipe_options
@work_option(required=True)
def evaluate_argument(
    persuade: Path,
    argrewrite: Path | None,
    gold: Path | None,
    wordnet: Path,
    work: Path,
    **options: Any,
) -> None:
    """Roles, theses and added sentences from raw text, with folds by topic."""
    with needs_extra("train"):
        from redraft_evaluation.argument import tables
        from redraft_evaluation.argument.folds import TopicFolds
        from redraft_evaluation.argument.reversals import reversal_table, reversed_pair
        from redraft_evaluation.argument.scoring import Scored, score
        from redraft_training.bundles.base import Recipe
    from redraft.pipeline import Pipeline
    from redraft_training.corpora.persuade import read_persuade
    from redraft_training.corpora.role_essays import RoleEssay
    from redraft_training.corpora.role_pairs import thinned

    essays = read_persuade(persuade)
    numbers = sorted({essay.fold for essay in essays})
    if len(numbers) < 2:
        raise click.UsageError(f"{persuade} names no topics: it needs a `prompt_name` column.")
    folds = TopicFolds(
        read_corpus(argrewrite, gold, wordnet), Recipe(**given(options)), work, report
    )

    def test(pipeline: Pipeline, chosen: list[RoleEssay], name: str) -> list[Scored]:
        scored = []
        with (work / f"{name}.jsonl").open("wb") as lines:
            for essay in chosen:
                (outcome,) = pipeline([thinned(essay)[0]])
                lines.write(msgspec.json.encode(outcome) + b"\n")
                scored.append(
                    score(essay, outcome.revisions if isinstance(outcome, Result) else [])
                )
        return scored

    scored, reversals = [], []
    for number in numbers:
        report(f"Fold {number}")
        pipeline = Pipeline.load(folds.without(number, essays))
        own = [essay for essay in essays if essay.fold == number]
        scored += test(pipeline, own, f"topics-{number}")
        reversals += pipeline([*filter(None, map(reversed_pair, own[::_SAMPLED]))])
    plain = test(Pipeline.load(folds.without_roles()), essays[::_SAMPLED], "no-roles")
    printed = [tables.by_group(scored), tables.by_family(scored), tables.without_roles(plain)]
    click.echo("\n\n".join([*printed, reversal_table(reversals)]))
