"""From labelled pairs to a bundle's files. Each fold of an evaluation is built by this too."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from redraft_aligner.stage import SCORER_FILE
from redraft_classifier.changes import Changes
from redraft_classifier.encoders import ENCODER_FILE, CpuEncoder
from redraft_classifier.join import opinions
from redraft_classifier.stage import CUES_FILE
from redraft_core.bundle import Model, Source
from redraft_core.description import CURRENT, DESCRIPTION_FILE, JOIN_FILE
from redraft_core.edits import change_only_spaces
from redraft_core.handoff import Labelled
from redraft_core.net import Net
from redraft_core.network_input.tagging import TOKENIZER_FILE, Tagger
from redraft_core.purposes import SCHEMES
from redraft_labeler.crf import Crf
from redraft_labeler.lexicon import Lexicon
from redraft_labeler.stage import CRF_FILE, JOINER_FILE, LEXICON_FILE, SEEDS_FILE
from redraft_training.aligner import train_scorer
from redraft_training.argument.network import RoleSchedule
from redraft_training.bundles.contents import Contents
from redraft_training.cache import Cache
from redraft_training.corpora.corpus import CORPORA, SOURCES, Corpus
from redraft_training.corpora.gold import REAL, GoldPair, GoldRevision
from redraft_training.folds import halves
from redraft_training.labeler.annotation import annotate, labelled_as_gold
from redraft_training.labeler.crf import export_crf, fit_crf, train_joiner
from redraft_training.labeler.seeds import train_sampler
from redraft_training.purposes.encoder import Example, Schedule, train_encoder
from redraft_training.purposes.join import fit_join, train_cue_net
from redraft_training.purposes.pretrained import load_pretrained
from redraft_training.purposes.trials import Trial, label_gold

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
# How much a sentence counts as an example of its role, beside a real addition or deletion.
_ROLE_WEIGHT = 0.5


class Recipe(NamedTuple):
    encoder: str = MINILM
    layers: int | None = None
    epochs: int = 3
    lstm_seeds: bool = False
    seed: int = 0
    role_epochs: int = RoleSchedule().epochs

    def role_schedule(self) -> RoleSchedule:
        return RoleSchedule(self.role_epochs, seed=self.seed)

    def sources(self) -> list[Source]:
        licence = "Apache-2.0" if self.encoder.startswith("sentence-transformers/") else "its own"
        files = (ENCODER_FILE, TOKENIZER_FILE)
        return [*SOURCES, Source(self.encoder, "Pretrained encoder", licence, files=files)]


def build(
    corpus: Corpus, recipe: Recipe, report: Callable[[str], None], cache: Cache
) -> tuple[dict[str, bytes], list[Trial]]:
    """The bundle's files, and the trial of each half, on which its join was fitted.

    The join must see the models as they are on new essays. So they are first trained on each
    half of the real writers and tried on the other, and only then trained on all.
    """
    trials = []
    by_writer = halves(corpus.pairs, lambda pair: (pair.corpus, pair.writer))
    for number, (seen, unseen) in enumerate(by_writer, 1):
        report(f"Training on half {number} of the writers")
        files = train_models(corpus._replace(pairs=seen), recipe, cache)
        real = [pair for pair in unseen if pair.corpus == REAL]
        trials.append(_try(Contents(files, []), real))
    join = msgspec.json.encode(fit_join(*Trial.concatenate(trials).tables()))
    report("Training on all writers")
    files = train_models(corpus, recipe, cache) | {JOIN_FILE: join}
    return files, trials


def train_models(corpus: Corpus, recipe: Recipe, cache: Cache) -> dict[str, bytes]:
    """Every file but the join."""
    scorer, lexicon = train_scorer(corpus.pairs, recipe.seed), Lexicon(corpus.lexicon)
    annotated = [annotate(scorer, lexicon, pair) for pair in corpus.pairs]
    walks = [walk for pair in annotated for walk in pair.walks(SCHEMES[9])]
    files = {
        SCORER_FILE: scorer.encode(),
        LEXICON_FILE: corpus.lexicon,
        CRF_FILE: export_crf(fit_crf(walks)),
        JOINER_FILE: train_joiner(annotated).encode(),
    }
    if recipe.lstm_seeds:
        files[SEEDS_FILE] = train_sampler(walks, recipe.seed)
    crf = Crf(files[CRF_FILE])
    labelled = [(pair.gold, *labelled_as_gold(crf, pair)) for pair in annotated]
    return files | _train_classifier(labelled, recipe, cache)


def _train_classifier(
    labelled: Sequence[tuple[GoldPair, Labelled, list[GoldRevision]]], recipe: Recipe, cache: Cache
) -> dict[str, bytes]:
    start, tokenizer = load_pretrained(recipe.encoder, recipe.layers, recipe.seed)
    tagger = Tagger(tokenizer)
    examples, changed = [], []
    for pair, item, revisions in labelled:
        source = CORPORA.index(pair.corpus)
        for unit, revision in zip(item.units, revisions, strict=True):
            if unit.operation != "nochange":
                changed.append((revision.purposes, pair.weight))
                # The encoder cannot see a mended space.
                is_spacing = unit.purpose and change_only_spaces(unit.edits, pair.old, pair.new)
                if revision.purposes and not is_spacing:
                    tagged, second = tagger.unit(item.pair, unit), revision.second_purpose
                    examples.append(Example(tagged, revision.purposes, source, 1.0, second))
            # A sentence of known role shows what adding or deleting it would have been.
            if revision.role and unit.old and unit.new:
                sentence = tagger.sentence(pair.new[unit.new[0].start : unit.new[-1].end])
                examples.append(Example(sentence, [revision.role], source, _ROLE_WEIGHT))
    known = [k for k, (purposes, _) in enumerate(changed) if purposes]
    cue_net = train_cue_net(
        Changes([item for _, item, _ in labelled]).cues[known],
        [changed[k][0][0] for k in known],
        np.array([changed[k][1] for k in known]),
        recipe.seed,
    )
    schedule = Schedule(recipe.epochs, seed=recipe.seed)
    return {
        ENCODER_FILE: cache(train_encoder, start, examples, schedule, tagger.mask),
        TOKENIZER_FILE: tokenizer,
        CUES_FILE: cue_net.encode(),
        DESCRIPTION_FILE: CURRENT.encode(),
    }


def _try(files: Model, pairs: Sequence[GoldPair]) -> Trial:
    labelled = label_gold(files, pairs)
    items = [item for item, _ in labelled]
    encoder = CpuEncoder(files.read(ENCODER_FILE))
    changes, encoded = Changes(items), encoder(item.tagged for item in items)
    heard = opinions(changes, encoded.logits, Net.decode(files.read(CUES_FILE))(changes.cues))
    return Trial(items, heard, [r.purposes if r else [] for _, gold in labelled for r in gold])
