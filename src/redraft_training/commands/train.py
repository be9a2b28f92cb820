"""`redraft train`."""

from pathlib import Path
from typing import Any

import click

from redraft_core.bundle import SHIPPED, Bundle
from redraft_core.extras import needs_extra
from redraft_training.commands.options import (
    FILE,
    FOLDER,
    argrewrite_option,
    bundle_output_option,
    college_option,
    given,
    persuade_option,
    recipe_options,
    report,
    wordnet_option,
    work_option,
)


@click.command()
@click.option("--labels", type=FILE, multiple=True, help="A corrected sheet from `redraft labels`.")
@click.option("--auxiliary", type=FILE, multiple=True, help="Another group's sheet, as a help.")
@click.option("--from", "base", type=FOLDER, help="Adapt this bundle, not the shipped one.")
@click.option("--folds", type=click.IntRange(2), help="For the test of --labels. Default: 5.")
@argrewrite_option
@college_option()
@persuade_option()
@wordnet_option
@recipe_options
@click.option("--name", help="The bundle's name in results. Default: redraft, or school.")
@work_option()
@bundle_output_option
def train(
    labels: tuple[Path, ...],
    auxiliary: tuple[Path, ...],
    base: Path | None,
    folds: int | None,
    argrewrite: Path | None,
    college: Path | None,
    persuade: Path | None,
    wordnet: Path,
    name: str | None,
    work: Path | None,
    output: Path,
    **options: Any,
) -> None:
    """Train a model bundle, for use as REDRAFT_MODEL.

    With --labels, adapt the shipped bundle to a school's own labels; any other corpus is learnt
    alongside. With --argrewrite alone, build a bundle from the start; --persuade gives it roles.
    """
    options = given(options)
    from_the_start = given({"persuade": persuade, "work": work}) | options
    if labels and (fixed := from_the_start.keys() - {"epochs", "seed"}):
        raise click.UsageError(f"--{min(fixed).replace('_', '-')} does not go with --labels.")
    if not labels and (auxiliary or base or folds):
        raise click.UsageError("--auxiliary, --from and --folds need --labels.")
    with needs_extra("train"):
        from redraft_training.bundles.base import Recipe
        from redraft_training.bundles.whole import build_whole
        from redraft_training.cache import Cache
        from redraft_training.corpora.college import read_college
        from redraft_training.corpora.corpus import Corpus
        from redraft_training.corpora.persuade import read_persuade
        from redraft_training.desirability.head import add_head
        from redraft_training.school.adaptation import Adaptation
        from redraft_training.school.comparison import compare, summary
        from redraft_training.school.purposes import SCHEDULE
    from redraft_classifier.desirability import judge

    if labels:
        # Not REDRAFT_MODEL: that may have learnt these very rows, and would flatter both figures.
        start, schedule = Bundle(base or SHIPPED), SCHEDULE._replace(**options)
        adaptation = Adaptation.read(
            start, labels, auxiliary, argrewrite, college, schedule, report
        )
        figures = compare(start, adaptation, folds or 5, report)
        click.echo(summary(figures))
        report("Training on all students")
        contents = adaptation.apply(start)
        contents.scores = {
            f"{f.task} {f.measure}": {"before": round(f.before, 3), "after": round(f.after, 3)}
            for f in figures
        }
    elif argrewrite:
        judged, recipe = [read_college(college)] if college else [], Recipe(**options)
        corpus, essays = (
            Corpus.read(argrewrite, wordnet),
            read_persuade(persuade) if persuade else [],
        )
        contents, _ = build_whole(corpus, essays, recipe, report, Cache(work and work / "cache"))
        if judged:
            add_head(contents, judged)
    else:
        raise click.UsageError("Give --labels or --argrewrite.")
    if contents.files.keys().isdisjoint(judge.FILES):
        report("Desirability is off in this bundle: it needs --college or labels of your own.")
    click.echo(contents.write(output, name or ("school" if labels else "redraft")).id)
