"""The classifier stage: the role of each sentence and the purpose of each change, as a result."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from redraft_classifier.argument.model import Argument, ArgumentModel, with_reversals_as_claims
from redraft_classifier.argument.runners import RoleRunner
from redraft_classifier.cascade import Estimate, load_cascade
from redraft_classifier.changes import Changes
from redraft_classifier.desirability.judge import judge_reasoning, load_judge, reasoning_revisions
from redraft_classifier.encoded import Encoded, Encoder
from redraft_classifier.encoders import ENCODER_FILE, open_encoder
from redraft_classifier.join import Opinions, choose, opinions
from redraft_classifier.results import Judgement, write_result
from redraft_classifier.word_table import WordTable
from redraft_core.bundle import Model
from redraft_core.description import cue_columns, describe
from redraft_core.handoff import Labelled
from redraft_core.net import Floats, Net
from redraft_core.purposes import PURPOSES
from redraft_core.records import Result
from redraft_core.role_files import has_roles, join_in_use
from redraft_core.stage import StageName

CUES_FILE = "cues.net"


class Classifier:
    name: StageName = "classifier"
    takes = Labelled

    def __init__(
        self, bundle: Model, encoder: Encoder | None = None, runner: RoleRunner | None = None
    ) -> None:
        self.model = bundle.id
        graph = bundle.read(ENCODER_FILE)
        self.encoder = encoder or open_encoder(graph)
        self.batch_size = self.encoder.batch_size
        self.cue_columns = cue_columns(bundle, describe(bundle).cues)
        self.cue_net = Net.decode(bundle.read(CUES_FILE))
        self.argument = ArgumentModel(bundle, runner) if has_roles(bundle) else None
        self.join = join_in_use(bundle)
        table_at = cache(partial(WordTable, graph))
        self.judge = load_judge(bundle, table_at)
        self.cascade = load_cascade(bundle, table_at, self.join)

    def __call__(self, items: Sequence[Labelled]) -> list[Result]:
        arguments = self.argument(items) if self.argument else []
        if arguments:
            items = [*map(with_reversals_as_claims, items, arguments)]
        judgements = self._judge(items, arguments)
        return [
            write_result(self.model, item, judgements, arguments[k] if arguments else None)
            for k, item in enumerate(items)
        ]

    def encode(self, items: Sequence[Labelled]) -> Encoded:
        """A row for each changed revision. Each of `items` has one."""
        return self.encoder(item.tagged for item in items)

    def opinions(self, changes: Changes, logits: Floats) -> Opinions:
        """All but that of the roles."""
        return opinions(changes, logits, self.cue_net(changes.cues[:, self.cue_columns]))

    def _judge(self, items: Sequence[Labelled], arguments: list[Argument]) -> Iterator[Judgement]:
        revised = [item for item in items if item.tagged]
        if not revised:
            return iter([])
        changes, estimate = Changes(revised), None
        heard: Opinions = {}
        if self.argument:
            heard["roles"] = self.argument.opinion(items, changes, arguments)
        if self.cascade:
            readings = [argument.readings for argument in arguments]
            estimate = self.cascade.estimate(items, readings, changes, heard["roles"])
        encoded = self._encode_doubtful(revised, estimate) if estimate else self.encode(revised)
        choices = choose(self.join, changes, heard | self.opinions(changes, encoded.logits))
        purposes = [PURPOSES[index] for index in choices.purposes.tolist()]
        verdicts = judge_reasoning(self.judge, revised, purposes, encoded.pooled)
        return zip(purposes, choices.confidence.round(3).tolist(), verdicts, strict=True)

    def _encode_doubtful(self, items: Sequence[Labelled], estimate: Estimate) -> Encoded:
        """The estimate, overwritten where the encoder has to read the change itself."""
        is_read = estimate.is_doubtful.copy()
        if self.judge:
            purposes = [PURPOSES[index] for index in estimate.purposes.tolist()]
            for row, subject in reasoning_revisions(items, purposes):
                is_read[row] = is_read[row] or self.judge.needs_pooled(subject)
        wanted = iter(is_read.tolist())
        essays = [[tagged for tagged in item.tagged if next(wanted)] for item in items]
        pooled, logits = estimate.encoded
        if any(essays):
            read = self.encoder(filter(None, essays))
            pooled[is_read] = read.pooled
            # Not the judge's rows too: that would question reasoning alone, and so make it rarer.
            logits[estimate.is_doubtful] = read.logits[estimate.is_doubtful[is_read]]
        return estimate.encoded
