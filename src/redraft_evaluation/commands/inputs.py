"""`redraft evaluate sentences` and `redraft evaluate pairing`: what comes before the analysis."""

from pathlib import Path

import click

from redraft_training.commands.options import FILE, argrewrite_option


@click.command("sentences")
@argrewrite_option
@click.option("--golden-rules", type=FILE, help="benchmarks/english_golden_rules.py of pySBD.")
def evaluate_sentences(argrewrite: Path | None, golden_rules: Path | None) -> None:
    """Sentence ends, beside those of pysbd, sentencex, blingfire and syntok if they are installed.

    Without --argrewrite it uses the model-written pairs.
    """
    from redraft_evaluation.sentences import read_golden_rules, sentences_report
    from redraft_training.corpora.argrewrite import read_argrewrite
    from redraft_training.corpora.gold import many_topics

    rules = read_golden_rules(golden_rules) if golden_rules else {}
    click.echo(
        sentences_report(read_argrewrite(argrewrite) if argrewrite else many_topics(), rules)
    )


@click.command("pairing")
@argrewrite_option
@click.option("--pairs", type=FILE, help="JSON Lines, or .gz, with `writer`, `old` and `new`.")
@click.option("--scaling", is_flag=True, help="Time large invented classes instead.")
def evaluate_pairing(argrewrite: Path | None, pairs: Path | None, scaling: bool) -> None:
    """Pairing by text, with names scrambled and a tenth of the drafts missing.

    Without a corpus it uses the model-written pairs.
    """
    from redraft_evaluation.pairing import Drafts, pairing_report, read_drafts, scaling_report
    from redraft_training.corpora.argrewrite import read_argrewrite
    from redraft_training.corpora.gold import many_topics

    if pairs and argrewrite:
        raise click.UsageError("Give --pairs or --argrewrite, not both.")
    if pairs:
        corpus = read_drafts(pairs)
    else:
        gold = read_argrewrite(argrewrite) if argrewrite else many_topics()
        corpus = [Drafts(pair.writer, pair.old, pair.new) for pair in gold]
    click.echo((scaling_report if scaling else pairing_report)(corpus))
