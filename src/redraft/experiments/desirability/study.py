"""The corpora, encoder and settings that one experiment shares."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch

from redraft.corpora.argrewrite import read_argrewrite
from redraft.corpora.auxiliary import model_labelled, purpose_task
from redraft.corpora.college import read_college
from redraft.corpora.judged import JudgedCorpus
from redraft.corpora.wordnet import synonyms
from redraft.experiments.desirability.augmentation import Augmenter
from redraft.experiments.desirability.cross_validation import cross_validate
from redraft.experiments.desirability.encodings import FrozenEncoder
from redraft.experiments.desirability.regimes import Trainer
from redraft.experiments.desirability.scores import Run
from redraft.experiments.desirability.settings import Regime, Settings
from redraft_classifier.desirability.folds import FoldsBy


@dataclass
class Study:
    corpora: list[JudgedCorpus]
    encoder: FrozenEncoder
    augmenter: Augmenter
    settings: Settings
    folds: int
    _trainers: dict[int, Trainer] = field(default_factory=dict)

    @classmethod
    def prepare(
        cls,
        college: Path | None,
        argrewrite: Path | None,
        wordnet: Path,
        encoder: str,
        folds: int,
        bfloat16: bool,
        **settings: int,
    ) -> "Study":
        corpora = [read_college(college)] if college else []
        if argrewrite:
            pairs = read_argrewrite(argrewrite)
            corpora += [model_labelled(pairs), purpose_task(pairs)]
        augmenter = Augmenter(synonyms(wordnet))
        frozen = FrozenEncoder(encoder, torch.device("cpu"), bfloat16)
        return cls(corpora, frozen, augmenter, Settings(**settings), folds)

    @property
    def tests(self) -> list[JudgedCorpus]:
        return [corpus for corpus in self.corpora if corpus.is_test]

    def others(self, target: JudgedCorpus) -> list[str]:
        return [corpus.name for corpus in self.corpora if corpus is not target]

    def trainer(self, seed: int) -> Trainer:
        fresh = Trainer(self.encoder, self.augmenter, self.settings, seed)
        return self._trainers.setdefault(seed, fresh)

    def run(self, target: JudgedCorpus, regime: Regime, by: FoldsBy, seed: int) -> Run:
        return cross_validate(self.trainer(seed), regime, self.corpora, target, by, self.folds)

    def results(
        self, target: JudgedCorpus, regimes: Sequence[Regime], by: Sequence[FoldsBy], seeds: int
    ) -> dict[str, dict[str, list[Run]]]:
        return {
            kind: {
                str(regime): [self.run(target, regime, kind, seed) for seed in range(seeds)]
                for regime in regimes
            }
            for kind in by
        }
