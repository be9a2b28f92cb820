"""`redraft evaluate feedback` and `redraft evaluate comments`."""

from collections.abc import Iterator
from pathlib import Path

import click

from redraft.cli.output import feedback_option
from redraft_core.bundle import Bundle
from redraft_evaluation.commands.corpus import gold_option, read_real_pairs
from redraft_training.commands.options import (
    FILE,
    FOLDER,
    argrewrite_option,
    persuade_option,
    report,
)

_folds_option = click.option(
    "--work",
    type=FOLDER,
    required=True,
    help="Where `evaluate accuracy` and `evaluate argument` left their folds' bundles.",
)


def _folds(work: Path, name: str, command: str) -> list[Bundle]:
    count = len([*work.glob(f"{name}-*/manifest.json")])
    if count < 2:
        raise click.UsageError(f"Run `redraft evaluate {command} --work {work}` first.")
    return [Bundle(work / f"{name}-{number}") for number in range(count)]


@click.command("feedback")
@argrewrite_option
@gold_option
@persuade_option(required=True)
@_folds_option
@feedback_option
def evaluate_feedback(
    argrewrite: Path | None, gold: Path | None, persuade: Path, work: Path, feedback: Path | None
) -> None:
    """How often each feedback rule speaks, and how often it is right."""
    from redraft.pipeline import Pipeline
    from redraft_documents.reports.feedback import load_rules
    from redraft_evaluation.feedback.class_page import class_table
    from redraft_evaluation.feedback.table import rule_table
    from redraft_evaluation.feedback.trials import (
        FeedbackTrial,
        essay_trials,
        long_paragraphs,
        revision_trials,
    )
    from redraft_training.corpora.persuade import read_persuade

    by_writer, by_topic = _folds(work, "fold", "accuracy"), _folds(work, "topics", "argument")
    pairs, essays = read_real_pairs(argrewrite, gold), read_persuade(persuade)

    def trials() -> Iterator[FeedbackTrial]:
        for number, bundle in enumerate(by_writer):
            report(bundle.manifest.name)
            unseen = [pair for pair in pairs if pair.fold % len(by_writer) == number]
            yield from revision_trials(unseen, Pipeline.load(bundle))
        for number, bundle in enumerate(by_topic):
            report(bundle.manifest.name)
            held_out = [essay for essay in essays if essay.fold == number]
            yield from essay_trials(held_out, long_paragraphs(pairs), Pipeline.load(bundle))

    rules, tried = load_rules(feedback), [*trials()]
    click.echo(f"{rule_table(tried, rules)}\n\n{class_table(tried)}")


@click.command("comments")
@click.option("--sefora", type=FILE, required=True, help="Its pairs, with labelled comments.")
@click.option("--instructor", type=FILE, required=True, help="ArgRewrite's feedback.jsonl.")
@argrewrite_option
@gold_option
@_folds_option
def evaluate_comments(
    sefora: Path, instructor: Path, argrewrite: Path | None, gold: Path | None, work: Path
) -> None:
    """Requests and responses: anchored comments on SEFORA, general ones on ArgRewrite."""
    from redraft.pipeline import Pipeline, shared_pipeline
    from redraft_evaluation import comments

    bundles, pairs = _folds(work, "fold", "accuracy"), read_real_pairs(argrewrite, gold)
    pipelines = [*map(Pipeline.load, bundles)]
    commented = comments.read_json_lines(sefora, comments.CommentedPair)
    click.echo(comments.anchored_table(commented, shared_pipeline()) + "\n")
    given = comments.read_json_lines(instructor, comments.InstructorFeedback)
    click.echo(comments.general_table(given, pairs, pipelines))
