"""The analysis in process: by stage, and as drafts grow."""

from collections.abc import Sequence
from time import process_time
from typing import Any

import msgspec
from msgspec.structs import replace

from redraft.pipeline import Pipeline
from redraft_core.bundle import Bundle
from redraft_core.records import Comment, Pair

_TIMES_AS_LONG = 10
_ANCHORED = ("Why does this matter?", "Good point, but cite it.", "awkward", "Nice example!") * 2
_GENERAL = ("Needs a counterargument.", "Clarify your thesis, and proofread.")


def with_comments(pair: Pair) -> Pair:
    """Ten, most of them spread over the draft."""
    step = len(pair.old) // len(_ANCHORED)
    anchored = [Comment(text, k * step, k * step + step // 5) for k, text in enumerate(_ANCHORED)]
    return replace(pair, comments=[*anchored, *map(Comment, _GENERAL)])


def measure_job(pairs: Sequence[Pair], warm_up: Sequence[Pair]) -> dict[str, float]:
    """CPU a pair from raw text to JSON, the first time that a fresh pipeline meets `pairs`."""
    pipeline = Pipeline.load(Bundle())
    pipeline(warm_up)
    figures = dict.fromkeys((f"{stage.name}_ms" for stage in pipeline.stages), 0.0)
    start = process_time()
    for pair in pairs:
        items: list[Any] = [pair]
        for stage in pipeline.stages:
            began = process_time()
            items = stage(items)
            figures[f"{stage.name}_ms"] += process_time() - began
        msgspec.json.encode(items)
    figures["whole_job_ms"] = process_time() - start
    return {name: 1000 * seconds / len(pairs) for name, seconds in figures.items()}


def measure_length(pairs: Sequence[Pair], others: Sequence[Pair] = ()) -> dict[str, float]:
    """The time a word for essays joined ten at a time, with comments, or of another corpus.

    Each is over that for the plain essays one by one.
    """
    pipeline = Pipeline.load(Bundle())
    pairs = pairs[: 3 * _TIMES_AS_LONG]
    # Another writer's essay with its words reversed, so that nothing answers to the old draft.
    rewritten = [
        Pair(pair.id, pair.old, _backwards(other.new))
        for pair, other in zip(pairs, [*pairs[2:], *pairs[:2]], strict=True)
    ]

    def seconds(some: Sequence[Pair]) -> float:
        began = process_time()
        items: Any = some
        for stage in pipeline.stages:
            items = stage(items)
        return process_time() - began

    def a_word(some: Sequence[Pair]) -> float:
        return seconds(some) / sum(len(f"{pair.old} {pair.new}".split()) for pair in some)

    seconds([*map(with_comments, pairs)])
    return {
        **({"other_corpus": a_word(others) / a_word(pairs)} if others else {}),
        "with_ten_comments": seconds([*map(with_comments, pairs)]) / seconds(pairs),
        "ten_times_as_long": seconds(_joined(pairs, "\n")) / seconds(pairs),
        "as_one_paragraph": seconds(_joined(pairs, " ")) / seconds(pairs),
        "wholly_rewritten": seconds(_joined(rewritten, "\n")) / seconds(rewritten),
    }


def _backwards(text: str) -> str:
    return "\n".join(
        " ".join(
            f"{' '.join(part.lower().split()[::-1]).capitalize()}." for part in line.split(". ")
        )
        for line in text.replace(".\n", "\n").splitlines()
        if line.strip()
    )


def _joined(pairs: Sequence[Pair], line_end: str) -> list[Pair]:
    def draft(texts: list[str]) -> str:
        return line_end.join(line for text in texts for line in text.splitlines() if line.strip())

    groups = [pairs[k : k + _TIMES_AS_LONG] for k in range(0, len(pairs), _TIMES_AS_LONG)]
    return [Pair("long", draft([p.old for p in g]), draft([p.new for p in g])) for g in groups]
