"""`redraft evaluate accuracy` and `redraft evaluate joint`."""

from pathlib import Path
from typing import Any

import click
import msgspec

from redraft_core.extras import needs_extra
from redraft_evaluation.commands.corpus import gold_option, read_corpus
from redraft_training.commands.options import (
    FILE,
    argrewrite_option,
    college_option,
    given,
    persuade_option,
    recipe_options,
    report,
    wordnet_option,
    work_option,
)
from redraft_training.corpora.gold import REAL


@click.command()
@argrewrite_option
@gold_option
@persuade_option()
@wordnet_option
@recipe_options
@click.option(
    "--scores", type=FILE, help="Rubric scores (writer, draft, avg_total), for results by level."
)
@click.option("--folds", type=click.IntRange(2, 10), default=5, show_default=True)
@click.option(
    "--only", type=click.IntRange(0, 9), multiple=True, help="Build these folds and stop."
)
@click.option("--ablate", is_flag=True, help="Also measure what each part adds and costs.")
@work_option(required=True)
def accuracy(
    argrewrite: Path | None,
    gold: Path | None,
    persuade: Path | None,
    wordnet: Path,
    scores: Path | None,
    folds: int,
    only: tuple[int, ...],
    ablate: bool,
    work: Path,
    **options: Any,
) -> None:
    """Alignment and purposes from raw text, with folds by writer."""
    with needs_extra("train"):
        from redraft_evaluation.purposes import tables
        from redraft_evaluation.purposes.ablation import ablation_table
        from redraft_evaluation.purposes.folds import (
            build_fold,
            compare_all,
            raw_pairs,
            without_proxy,
        )
        from redraft_evaluation.purposes.small_edits import small_edit_table
        from redraft_training.bundles.base import Recipe
    from redraft.pipeline import Pipeline
    from redraft_labeler.lexicon import Lexicon
    from redraft_training.bundles.permissive import permissive_contents
    from redraft_training.corpora.argrewrite import set_levels
    from redraft_training.corpora.corpus import CORPORA
    from redraft_training.corpora.persuade import read_persuade

    corpus, recipe = read_corpus(argrewrite, gold, wordnet), Recipe(**given(options))
    if scores:
        set_levels([pair for pair in corpus.pairs if pair.corpus == REAL], scores)
    essays = read_persuade(persuade) if persuade else []
    built = [
        build_fold(corpus, essays, recipe, k, folds, work, report) for k in only or range(folds)
    ]
    if only:
        return
    pairs = [pair for fold in built for pair in fold.test]
    outcomes = [o for fold in built for o in Pipeline.load(fold.bundle)(raw_pairs(fold.test))]
    for name in CORPORA:
        own = [o for pair, o in zip(pairs, outcomes, strict=True) if pair.corpus == name]
        (work / f"{name}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(own))
    compared = compare_all(pairs, outcomes)
    real = [found for found in compared if found.pair.corpus == REAL]
    printed = [tables.by_corpus(compared), tables.by_class(real, 5), tables.by_class(real, 9)]
    printed += [tables.confusion(real), tables.by_level(compared)]
    printed += [small_edit_table(Lexicon(corpus.lexicon), [found.pair for found in real])]
    if essays:
        variants = {
            "With the encoder reading every change": without_proxy,
            "Permissively licensed files alone": permissive_contents,
        }
        for name, variant in variants.items():
            others = [o for f in built for o in Pipeline.load(variant(f.bundle))(raw_pairs(f.test))]
            printed += [name, tables.by_corpus(compare_all(pairs, others))]
    click.echo("\n\n".join(printed + ([ablation_table(built)] if ablate else [])))


@click.command()
@argrewrite_option
@gold_option
@wordnet_option
@click.option("--folds", type=click.IntRange(2, 10), default=10, show_default=True)
def joint(argrewrite: Path | None, gold: Path | None, wordnet: Path, folds: int) -> None:
    """The first paper's table: Base, 1Best and +NCandidate on ArgRewrite."""
    with needs_extra("train"):
        from redraft_evaluation.purposes.paper import paper_table

    corpus = read_corpus(argrewrite, gold, wordnet)
    real = [pair for pair in corpus.pairs if pair.corpus == REAL]
    click.echo(paper_table(corpus._replace(pairs=real), folds, report))


@click.command("other-topic")
@college_option(required=True)
def other_topic(college: Path) -> None:
    """The bundle's recall of reasoning and evidence in the college corpus."""
    from redraft.pipeline import shared_pipeline
    from redraft_evaluation.purposes.other_topic import other_topic_table
    from redraft_training.corpora.college import EVIDENCE, REVISIONS, read_revisions

    workbooks = {"reasoning": REVISIONS, "evidence": EVIDENCE}
    labelled = {purpose: read_revisions(college, name) for purpose, name in workbooks.items()}
    click.echo(other_topic_table(shared_pipeline(), labelled))
