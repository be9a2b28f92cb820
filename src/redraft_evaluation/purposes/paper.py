"""Zhang and Litman's experiment: Base, 1Best and +NCandidate, with their features alone."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import ttest_rel
from sklearn_crfsuite import CRF

from redraft_aligner.stage import align
from redraft_core.handoff import Aligned, Block
from redraft_core.net import Net
from redraft_core.purposes import SCHEMES
from redraft_core.records import Pair
from redraft_evaluation.purposes.scoring import (
    NOCHANGE,
    Compared,
    Guess,
    Place,
    Tally,
    alignment,
    compare,
)
from redraft_labeler import sequence
from redraft_labeler.crf import Crf
from redraft_labeler.features import Features, Lattice
from redraft_labeler.lexicon import Lexicon
from redraft_labeler.search import JointSearch
from redraft_labeler.seeds import Sampler
from redraft_labeler.stage import SAMPLED_SEEDS
from redraft_training.aligner import gold_sentences, train_levenshtein_scorer
from redraft_training.corpora.corpus import Corpus
from redraft_training.corpora.gold import GoldPair
from redraft_training.labeler.annotation import annotate
from redraft_training.labeler.crf import Walk, as_items, export_crf, fit_crf
from redraft_training.labeler.seeds import train_sampler
from redraft_training.markdown import markdown

SYSTEMS = ("Base", "1Best", "+NCandidate")
# Alignment, precision and recall on the paper's corpora A / B, by purposes and system.
_PUBLISHED = {
    2: (
        ".940/.928, .780/.780, .830/.834",
        ".948/.930, .801/.782, .859/.840",
        ".957/.934, .815/.788, .875/.848",
    ),
    3: (
        ".940/.928, .647/.595, .685/.627",
        ".937/.935, .648/.620, .703/.654",
        ".940/.944, .652/.647, .723/.702",
    ),
    5: (
        ".940/.928, .397/.400, .376/.344",
        ".940/.930, .411/.393, .390/.339",
        ".948/.936, .427/.390, .406/.338",
    ),
}


class _Models(NamedTuple):
    purposes: CRF
    joint: Crf
    sampler: Sampler


def _told(features: Sequence[Features], path: str) -> list[Features]:
    """Base's CRF labels an alignment that is already fixed, so it is told each operation."""
    return [f._replace(both=[*f.both, step]) for f, step in zip(features, path, strict=True)]


def _train(walks: list[Walk]) -> _Models:
    plain = [
        Walk(
            _told(walk.features, "".join(map(sequence.step_of, walk.labels))),
            [*map(sequence.purpose_of, walk.labels)],
        )
        for walk in walks
    ]
    return _Models(
        fit_crf(plain), Crf(export_crf(fit_crf(walks))), Sampler(train_sampler(walks, 0))
    )


def _label(models: _Models, system: str, lattice: Lattice, block: Block) -> tuple[list[str], int]:
    """A block's EditSequence, and how many generations it took."""
    search = JointSearch(models.joint, lattice, block)
    if system == "Base":
        places = sequence.cursors(block.path, search.start)
        features = _told([lattice.features(at, search.end) for at in places], block.path)
        purposes = models.purposes.predict_single(as_items(features))
        return [*map(sequence.label, block.path, purposes)], 0
    seeds = [block.path]
    if system == "+NCandidate":
        seeds += models.sampler.sample(lattice, search.start, search.end, SAMPLED_SEEDS)
    settled = search.run(seeds)
    labels, _ = models.joint.viterbi(search.held_to(settled.path))
    return [models.joint.labels[label] for label in labels], settled.generations


def _guesses(aligned: Aligned, block: Block, labels: list[str], size: int) -> Iterator[Guess]:
    # Scoring starts from the nine purposes: any one of a class stands for it.
    stands_for = {name: purpose for purpose, name in SCHEMES[size].items()}
    for i, j, name in sequence.to_revisions(labels, (block.old, block.new)):
        sides = ("old", aligned.old, i), ("new", aligned.new, j)
        places = [Place(side, s[k].start, s[k].end) for side, s, k in sides if k is not None]
        yield Guess(places, stands_for.get(name, NOCHANGE))


def _test(
    models: _Models, system: str, size: int, scorer: Net, lexicon: Lexicon, pair: GoldPair
) -> tuple[Compared, list[int]]:
    aligned = align(scorer, Pair(pair.id, pair.old, pair.new), *gold_sentences(pair))
    lattice, generations = Lattice(lexicon, aligned, scored=False), []
    guessed: list[Guess] = []
    for block in aligned.blocks:
        labels, taken = _label(models, system, lattice, block)
        guessed += _guesses(aligned, block, labels, size)
        generations.append(taken)
    return compare(pair, guessed), generations


def paper_table(corpus: Corpus, folds: int, report: Callable[[str], None]) -> str:
    lexicon = Lexicon(corpus.lexicon)
    figures, generations = defaultdict(list), defaultdict[tuple[int, str], list[int]](list)
    for fold in range(folds):
        report(f"Fold {fold + 1} of {folds}")
        training = [pair for pair in corpus.pairs if pair.fold % folds != fold]
        test = [pair for pair in corpus.pairs if pair.fold % folds == fold]
        scorer = train_levenshtein_scorer(training)
        annotated = [annotate(scorer, lexicon, pair, scored=False) for pair in training]
        for size in _PUBLISHED:
            models = _train([walk for pair in annotated for walk in pair.walks(SCHEMES[size])])
            for system in SYSTEMS:
                tested = [_test(models, system, size, scorer, lexicon, pair) for pair in test]
                compared = [found for found, _ in tested]
                precision, recall, _ = np.nanmean(Tally(compared, size).by_class(), 0)
                figures[size, system].append((alignment(compared), precision, recall))
                generations[size, system] += [count for _, counts in tested for count in counts]
    rows = [
        [
            size + 1,
            system,
            *_against_base(np.array(figures[size, system]), np.array(figures[size, "Base"])),
            f"{np.mean(generations[size, system]):.2f}" if system != "Base" else "",
            published,
        ]
        for size, theirs in _PUBLISHED.items()
        for system, published in zip(SYSTEMS, theirs, strict=True)
    ]
    header = ["Classes", "System", "Alignment", "Precision", "Recall", "Generations"]
    return markdown([*header, "Published, on other essays (A/B)"], rows)


def _against_base(figures: np.ndarray, base: np.ndarray) -> list[str]:
    """Means over the folds, each with the p of a paired t-test."""
    return [
        f"{ours.mean():.3f}"
        + (f" (p = {ttest_rel(ours, its).pvalue:.3f})" if (ours != its).any() else "")
        for ours, its in zip(figures.T, base.T, strict=True)
    ]
