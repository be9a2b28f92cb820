"""The classifier stage: one encoder pass for each changed revision, then the result."""

from collections.abc import Iterator, Sequence

import msgspec

from redraft_classifier.changes import Changes
from redraft_classifier.desirability.judge import judge_reasoning, load_judge
from redraft_classifier.encoders import Encoded, Encoder, open_encoder
from redraft_classifier.join import Join, choose, opinions
from redraft_classifier.tagging import Tagger
from redraft_core.bundle import Model
from redraft_core.description import cue_columns, describe
from redraft_core.handoff import Labelled
from redraft_core.net import Floats, Net
from redraft_core.purposes import CATEGORY, PURPOSES, Purpose
from redraft_core.records import Desirability, Quote, Result, Revision
from redraft_core.stage import StageName
from redraft_core.summary import summarize

ENCODER_FILE = "encoder.onnx"
TOKENIZER_FILE = "tokenizer.json"
CUES_FILE = "cues.net"
JOIN_FILE = "join.json"

Judgement = tuple[Purpose | None, float | None, Desirability | None]
_UNCHANGED: Judgement = (None, None, None)


class Classifier:
    name: StageName = "classifier"
    takes = Labelled

    def __init__(self, bundle: Model, encoder: Encoder | None = None) -> None:
        self.model = bundle.id
        graph = bundle.read(ENCODER_FILE)
        self.encoder = encoder or open_encoder(graph)
        self.appetite = self.encoder.appetite
        self.tagger = Tagger(bundle.read(TOKENIZER_FILE))
        self.cue_columns = cue_columns(bundle, describe(bundle).cues)
        self.cue_net = Net.decode(bundle.read(CUES_FILE))
        self.join = msgspec.json.decode(bundle.read(JOIN_FILE), type=Join)
        self.judge = load_judge(bundle, graph, self.tagger)

    def __call__(self, items: Sequence[Labelled]) -> list[Result]:
        revised = [item for item in items if item.marginals]
        judgements = iter(self._judge(revised) if revised else [])
        return [self._result(item, judgements) for item in items]

    def encode(self, items: Sequence[Labelled]) -> Encoded:
        """A row for each changed revision. `items` hold at least one."""
        return self.encoder(map(self.tagger.changes, items))

    def opinions(self, changes: Changes, logits: Floats) -> Floats:
        return opinions(changes, logits, self.cue_net(changes.cues[:, self.cue_columns]))

    def _judge(self, items: Sequence[Labelled]) -> list[Judgement]:
        encoded = self.encode(items)
        changes = Changes(items)
        choices = choose(self.join, changes, self.opinions(changes, encoded.logits))
        purposes = [PURPOSES[index] for index in choices.purposes.tolist()]
        verdicts = judge_reasoning(self.judge, items, purposes, encoded.pooled)
        return list(zip(purposes, choices.confidence.round(3).tolist(), verdicts, strict=True))

    def _result(self, item: Labelled, judgements: Iterator[Judgement]) -> Result:
        pair, revisions = item.pair, []
        for unit in item.units:
            changed = unit.operation != "nochange"
            purpose, confidence, desirability = next(judgements) if changed else _UNCHANGED
            revisions.append(
                Revision(
                    unit.operation,
                    [Quote(s.start, s.end, pair.old[s.start : s.end]) for s in unit.old],
                    [Quote(s.start, s.end, pair.new[s.start : s.end]) for s in unit.new],
                    unit.part,
                    purpose,
                    CATEGORY[purpose] if purpose else None,
                    confidence,
                    unit.edits,
                    desirability,
                )
            )
        return Result(
            pair.id,
            self.model,
            pair.old,
            pair.new,
            revisions,
            summarize(revisions, item.paragraph_breaks),
            item.warnings,
            pair.student_id,
            pair.metadata,
        )
