"""The corpora, encoder and settings that one experiment shares."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scipy.special import logit

from redraft_classifier.desirability import judge
from redraft_core.bundle import Bundle, Source
from redraft_core.errors import InputError
from redraft_training.bundles.contents import Contents
from redraft_training.calibration import calibrate
from redraft_training.corpora.argrewrite import read_argrewrite
from redraft_training.corpora.auxiliary import effectiveness, model_labelled, purpose_task
from redraft_training.corpora.college import read_college
from redraft_training.corpora.judged import JudgedCorpus
from redraft_training.corpora.persuade import read_persuade
from redraft_training.corpora.wordnet import synonyms
from redraft_training.desirability.bilstm.augmentation import Augmenter
from redraft_training.desirability.bilstm.cross_validation import cross_validate, training_examples
from redraft_training.desirability.bilstm.encodings import FrozenEncoder
from redraft_training.desirability.bilstm.export import export_files
from redraft_training.desirability.bilstm.regimes import Trainer
from redraft_training.desirability.bilstm.settings import Regime, StudySettings
from redraft_training.folds import FoldsBy, OutOfFold
from redraft_training.school.corrections import Matcher, Report, judged
from redraft_training.school.sufficiency import require_judgements
from redraft_training.torch_tools import training_device


@dataclass
class Study:
    corpora: list[JudgedCorpus]
    encoder: FrozenEncoder
    augmenter: Augmenter
    settings: StudySettings
    folds: int
    _trainers: dict[int, Trainer] = field(default_factory=dict)

    @classmethod
    def prepare(
        cls,
        report: Report,
        labels: Sequence[Path],
        college: Path | None,
        argrewrite: Path | None,
        persuade: Path | None,
        wordnet: Path,
        encoder: str,
        folds: int,
        bfloat16: bool,
        **settings: Any,
    ) -> "Study":
        corpora = [_read_sheet(path, report) for path in dict.fromkeys(labels)]
        corpora += [read_college(college)] if college else []
        if not corpora:
            raise InputError("no_corpus", "Give --college or --labels: only people's labels test.")
        if argrewrite:
            pairs = read_argrewrite(argrewrite)
            corpora += [model_labelled(pairs), purpose_task(pairs)]
        corpora += [effectiveness(read_persuade(persuade))] if persuade else []
        augmenter = Augmenter(synonyms(wordnet))
        frozen = FrozenEncoder(encoder, training_device(), bfloat16)
        return cls(corpora, frozen, augmenter, StudySettings(**settings), folds)

    @property
    def tests(self) -> list[JudgedCorpus]:
        return [corpus for corpus in self.corpora if corpus.is_test]

    def others(self, target: JudgedCorpus) -> list[str]:
        return [corpus.name for corpus in self.corpora if corpus is not target]

    def trainer(self, seed: int) -> Trainer:
        fresh = Trainer(self.encoder, self.augmenter, self.settings, seed)
        return self._trainers.setdefault(seed, fresh)

    def run(self, target: JudgedCorpus, regime: Regime, by: FoldsBy, seed: int) -> OutOfFold:
        return cross_validate(self.trainer(seed), regime, self.corpora, target, by, self.folds)

    def results(
        self, target: JudgedCorpus, regimes: Sequence[Regime], by: Sequence[FoldsBy], seeds: int
    ) -> dict[str, dict[str, list[OutOfFold]]]:
        return {
            kind: {
                str(regime): [self.run(target, regime, kind, seed) for seed in range(seeds)]
                for regime in regimes
            }
            for kind in by
        }

    def install(self, target: JudgedCorpus, regime: Regime, contents: Contents) -> None:
        """Trains on everything, calibrated by what folds by writer predicted."""
        held_out = self.run(target, regime, "writer", seed=0).probabilities.clip(1e-12, 1 - 1e-12)
        examples = training_examples(self.corpora, target.name, [], "writer")
        model = self.trainer(0).train(regime, examples, target.name)
        files = export_files(model, calibrate(logit(held_out), target.labels))
        trained_on = [
            corpus.source
            for corpus in self.corpora
            if regime.kind in ("union", "mtl") or corpus.name in (target.name, regime.source)
        ]
        contents.remove(judge.FILES)
        contents.add(
            files, [*trained_on, Source(self.encoder.name, "Pretrained encoder", "its own")]
        )
        contents.optional += files


def _read_sheet(path: Path, report: Report) -> JudgedCorpus:
    corpus = judged(str(path), Matcher(Bundle(), report).sheets([path]))
    require_judgements(corpus)
    return corpus
