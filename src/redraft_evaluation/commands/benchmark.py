"""`redraft benchmark`."""

import platform
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from redraft_core.extras import needs_extra
from redraft_core.records import Pair
from redraft_training.commands.options import FILE

if TYPE_CHECKING:
    from redraft_training.corpora.gold import GoldPair

PARTS = ("job", "length", "cold", "batch", "documents", "host", "fp16", "service", "review", "gpu")


@click.command()
@click.option(
    "--gold", type=FILE, help="Labelled pairs with folds. Default: the model-written ones."
)
@click.option(
    "--part", "parts", type=click.Choice(PARTS), multiple=True, help="Default: all but gpu."
)
@click.option(
    "--even", is_flag=True, help="Use the even folds, for profiling; reports use the odd."
)
@click.option("--sefora", type=FILE, help="Its long, rewritten drafts join the part `length`.")
def benchmark(gold: Path | None, sefora: Path | None, parts: tuple[str, ...], even: bool) -> None:
    """Measure speed and memory, against a bare BERT pass in the same run.

    All parts together need Linux, the serve and train extras, redis-server and 15 quiet minutes.
    """
    from redraft.parallel import usable_cores
    from redraft_core.bundle import Bundle
    from redraft_evaluation.comments import CommentedPair, read_json_lines
    from redraft_training.corpora.gold import many_topics, read_gold

    corpus = read_gold(gold, "given") if gold else many_topics()
    parity = 0 if even else 1
    chosen = [pair for pair in corpus if pair.fold % 2 == parity]
    others = [pair for pair in corpus if pair.fold % 2 != parity]
    if not chosen:
        raise click.UsageError(f"{gold} has no pair with an {'even' if even else 'odd'} `fold`.")
    click.echo(f"{Bundle().id}, {len(chosen)} pairs, {usable_cores()} cores, {platform.machine()}")
    long = [each.pair() for each in read_json_lines(sefora, CommentedPair)] if sefora else []
    for name, figures in _measure(parts or PARTS[:-1], chosen, others, long):
        click.echo(name)
        for measure, value in figures.items():
            click.echo(f"  {measure:44}{value:10.2f}")


def _measure(
    parts: tuple[str, ...], chosen: "list[GoldPair]", others: "list[GoldPair]", long: list[Pair]
) -> Iterator[tuple[str, dict[str, float]]]:
    from redraft.parallel import usable_cores
    from redraft_evaluation.benchmarks import analysis, commands, documents

    pairs, warm_up = ([Pair(p.id, p.old, p.new) for p in some] for some in (chosen, others))
    # Before torch is imported, whose objects would slow every garbage collection.
    job = analysis.measure_job(pairs, warm_up) if "job" in parts else {}
    if {"job", "service"} & {*parts}:
        with needs_extra("train"):
            from redraft_evaluation.benchmarks.yardstick import yardstick_ms
        yardstick = yardstick_ms(chosen)
        yield "yardstick", {"cpu_ms_a_pair": yardstick}
    if job:
        yield "job", job | {"times_the_yardstick": yardstick / job["whole_job_ms"]}
    if "length" in parts:
        yield "length", analysis.measure_length(pairs, long)
    if "cold" in parts:
        yield "cold", commands.measure_cold_start(pairs[0])
    if "batch" in parts:
        yield "batch", commands.measure_batch_command(pairs)
    if "documents" in parts:
        yield "documents", documents.measure_documents(pairs)
    if "host" in parts:
        with needs_extra("gpu"):
            from redraft_evaluation.benchmarks.gpu import measure_host

            yield "host", measure_host(pairs, usable_cores())
    if "fp16" in parts:
        with needs_extra("train"):
            from redraft_evaluation.benchmarks.gpu import measure_fp16

            yield "fp16", measure_fp16(pairs)
    if "service" in parts:
        with needs_extra("serve"):
            from redraft_evaluation.benchmarks import service
        yield "service batch", service.measure_batch(pairs)
        queue, bare = service.measure_queue(pairs), usable_cores() * 1000 / yardstick
        yield "service queue", queue | {"times_the_yardstick": queue["pairs_per_second"] / bare}
        yield "service latency", service.measure_latency(pairs)
        yield "service latency, redraft serve", service.measure_latency(pairs, serve=True)
        yield "service scaling", service.measure_scaling(pairs)
    if "review" in parts:
        with needs_extra("serve"):
            from redraft_evaluation.benchmarks.service import measure_review
        yield "review", measure_review(pairs)
    if "gpu" in parts:
        with needs_extra("train"):
            from redraft_evaluation.benchmarks.gpu import measure_gpu

            yield "gpu", measure_gpu(pairs)
