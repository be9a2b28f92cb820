"""What each part adds and costs: a fold's own models, with one part taken out or put in."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from redraft.pipeline import Pipeline
from redraft_aligner.stage import Aligner
from redraft_classifier.changes import Changes
from redraft_classifier.encoded import Encoded
from redraft_classifier.stage import Classifier
from redraft_core.handoff import Aligned, Block, Labelled
from redraft_core.purposes import PURPOSES, SCHEMES
from redraft_evaluation.purposes.folds import Fold, compare_all, raw_pairs
from redraft_evaluation.purposes.scoring import Compared
from redraft_evaluation.purposes.tables import HEADLINES, headlines
from redraft_labeler.features import Lattice
from redraft_labeler.regroup import Group
from redraft_labeler.search import BlockSearch, JointSearch
from redraft_labeler.seeds import Sampler
from redraft_labeler.stage import Labeler
from redraft_training.corpora.gold import REAL
from redraft_training.labeler.annotation import annotate
from redraft_training.labeler.seeds import train_sampler
from redraft_training.markdown import markdown
from redraft_training.purposes.join import fit_join
from redraft_training.purposes.trials import Trial

_OPINIONS = {
    "encoder": "the encoder",
    "cues": "the cue network",
    "crf": "the CRF's marginals",
    "roles": "the network of roles and cues",
}


class _NoMutation(Labeler):
    def _search(self, search: BlockSearch, block: Block) -> str:
        return block.path


class _PapersRule(Labeler):
    def _search(self, search: BlockSearch, block: Block) -> str:
        return JointSearch(self.crf, search.lattice, block).run([block.path]).path


class _OneToOne(Labeler):
    def _regroup(self, lattice: Lattice, groups: list[Group]) -> list[Group]:
        return groups


class _NoTurns(Labeler):
    def _label(self, aligned: Aligned, lattice: Lattice) -> Labelled:
        labelled = super()._label(aligned, lattice)
        for unit in labelled.units:
            unit.turn, unit.reverses, unit.purpose = 0, False, None
        return labelled


class _NoEncoder(Classifier):
    def encode(self, items: Sequence[Labelled]) -> Encoded:
        nothing = np.zeros((len(Changes(items).units), len(PURPOSES)))
        return Encoded(nothing, nothing)


def _variants(fold: Fold) -> Iterator[tuple[str, Pipeline]]:
    bundle = fold.bundle
    aligner, labeler, classifier = Aligner(bundle), Labeler(bundle), Classifier(bundle)
    yield "As shipped", Pipeline([aligner, labeler, classifier])

    sampling = Labeler(bundle)
    annotated = [annotate(aligner.scorer, labeler.lexicon, pair) for pair in fold.training.pairs]
    sampling.sampler = Sampler(
        train_sampler([w for t in annotated for w in t.walks(SCHEMES[9])], 0)
    )
    labelers = {
        "With ten LSTM seeds": sampling,
        "With the paper's rule of selection": _PapersRule(bundle),
        "Without mutation": _NoMutation(bundle),
        "Without splits, merges and moves": _OneToOne(bundle),
        "Without the rules for small edits": _NoTurns(bundle),
    }
    for name, other in labelers.items():
        yield name, Pipeline([aligner, other, classifier])

    changes, heard, gold = Trial.concatenate(fold.trials).tables()
    for opinion in heard:
        kind = _NoEncoder if opinion == "encoder" else Classifier
        without = kind(bundle, classifier.encoder)
        without.cascade = None
        without.join = fit_join(changes, {o: heard[o] for o in heard if o != opinion}, gold)
        yield f"Without {_OPINIONS[opinion]}", Pipeline([aligner, labeler, without])


def ablation_table(folds: Sequence[Fold]) -> str:
    compared, seconds = defaultdict[str, list[Compared]](list), defaultdict[str, float](float)
    for fold in folds:
        test = [pair for pair in fold.test if pair.corpus == REAL]
        for name, pipeline in _variants(fold):
            # Once untimed, so that no variant pays for filling the word caches.
            pipeline(raw_pairs(test))
            started = time.process_time()
            outcomes = pipeline(raw_pairs(test))
            seconds[name] += time.process_time() - started
            compared[name] += compare_all(test, outcomes)
    shipped = next(iter(seconds.values()))
    rows = [
        [name, *headlines(compared[name]), f"{seconds[name] / shipped:.2f}"] for name in compared
    ]
    return markdown(["Variant", *HEADLINES, "CPU time"], rows)
