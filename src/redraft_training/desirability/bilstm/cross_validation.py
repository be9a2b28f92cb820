"""Out-of-fold predictions of the paper's model."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.special import expit
from tqdm import tqdm

from redraft_training.corpora.judged import JudgedCorpus
from redraft_training.desirability.bilstm.regimes import Corpora, Trainer
from redraft_training.desirability.bilstm.settings import Regime
from redraft_training.folds import FoldsBy, OutOfFold, stratified_folds


def training_examples(
    corpora: Sequence[JudgedCorpus], target: str, held_out: Collection[int], by: FoldsBy
) -> Corpora:
    """All corpora less the target's `held_out` revisions, or their writers, wherever they recur."""
    revisions = next(corpus for corpus in corpora if corpus.name == target).revisions
    texts = {revisions[place].texts for place in held_out}
    writers = {revisions[place].writer for place in held_out if by == "writer"}
    return {
        corpus.name: [
            (revision.texts, revision.desirable)
            for revision in corpus.revisions
            if revision.texts not in texts and revision.writer not in writers
        ]
        for corpus in corpora
    }


def cross_validate(
    trainer: Trainer,
    regime: Regime,
    corpora: Sequence[JudgedCorpus],
    target: JudgedCorpus,
    by: FoldsBy,
    fold_count: int,
) -> OutOfFold:
    folds = stratified_folds(target.labels, target.writers, by, fold_count, trainer.seed)
    probabilities = np.zeros(len(folds))
    title = f"{target.name}, {regime}, by {by}, seed {trainer.seed}"
    for fold in tqdm(np.unique(folds), title, disable=None, leave=False):
        held_out = np.flatnonzero(folds == fold).tolist()
        examples = training_examples(corpora, target.name, held_out, by)
        model = trainer.train(regime, examples, target.name)
        texts = [target.revisions[place].texts for place in held_out]
        probabilities[held_out] = expit(model.logits(texts))
    return OutOfFold(folds, probabilities)
