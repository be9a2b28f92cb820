"""Sparing the encoder the changes whose purpose it would hardly alter.

The encoder costs more than all the rest of the job. So its opinion is first estimated from what
the role network has already computed, and it reads only the changes that are then in doubt.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from redraft_classifier.argument.reading import Readings
from redraft_classifier.changes import Changes
from redraft_classifier.encoded import Encoded
from redraft_classifier.encoders import ENCODER_FILE
from redraft_classifier.join import margins, pick, probabilities
from redraft_classifier.word_table import TablePlace, WordTable
from redraft_core.bundle import Model
from redraft_core.description import Join
from redraft_core.handoff import Labelled, Tagged, changed_units
from redraft_core.net import Floats, Net, log_softmax
from redraft_core.role_files import PROXY_FILE, has_roles


class ProxyFile(msgspec.Struct):
    # The SHA-256 of the encoder whose logits `net` estimates.
    encoder: str
    table: TablePlace
    net: bytes
    # A change is in doubt if its purpose leads by less than a - b ln(word pieces), in log-odds,
    # since a long one costs more to read. These are a and b: for whole sentences, then for edits.
    least_margins: list[tuple[float, float]]


class Estimate(NamedTuple):
    """A row for each change."""

    # In the place of the encoder's: estimated logits, and vectors of NaN.
    encoded: Encoded
    purposes: NDArray[np.intp]
    is_doubtful: NDArray[np.bool_]


def proxy_inputs(
    table: WordTable, sentences: Sequence[Tagged], role_vectors: Sequence[Floats]
) -> Floats:
    return np.hstack([role_vectors, [table.mean(sentence.ids) for sentence in sentences]])


class Cascade:
    def __init__(self, stored: ProxyFile, table: WordTable, join: Join) -> None:
        self.proxy, self.table, self.join = Net.decode(stored.net), table, join
        self.least_margins = np.array(stored.least_margins)

    def estimate(
        self,
        items: Sequence[Labelled],
        readings: Sequence[Readings],
        changes: Changes,
        roles: Floats,
    ) -> Estimate:
        """`roles` is their opinion of each change. It stands in where the proxy has none."""
        tagged = [sequence for item in items for sequence in item.tagged]
        logits = roles.copy()
        if vectors := _whole_sentences(items, readings):
            rows = proxy_inputs(self.table, [tagged[k] for k in vectors], [*vectors.values()])
            logits[[*vectors]] = log_softmax(self.proxy(rows))
        found = probabilities(self.join.weights, changes, [logits, roles])
        purposes = pick(self.join.class_biases, found)
        base, discount = self.least_margins[changes.edited.astype(int)].T
        least = base - discount * np.log([len(sequence.ids) for sequence in tagged])
        leads = margins(self.join.class_biases, found, purposes)
        unknown = np.full((len(tagged), self.table.rows.shape[1]), np.nan, np.float32)
        return Estimate(Encoded(unknown, logits), purposes, leads < least)


def _whole_sentences(items: Sequence[Labelled], readings: Sequence[Readings]) -> dict[int, Floats]:
    """The role network's vector for each sentence added to the body or deleted from it, by row."""
    changes = (
        (unit, drafts)
        for item, drafts in zip(items, readings, strict=True)
        for unit in changed_units(item)
    )
    return {
        row: new.vector(unit.new[0]) if unit.new else old.vector(unit.old[0])
        for row, (unit, (old, new)) in enumerate(changes)
        if unit.part == "body" and not (unit.old and unit.new)
    }


def load_cascade(
    bundle: Model, table_at: Callable[[TablePlace], WordTable], join: Join
) -> Cascade | None:
    """Without a proxy for this very encoder, the encoder reads every change."""
    if not (has_roles(bundle) and PROXY_FILE in bundle.files):
        return None
    stored = msgspec.msgpack.decode(bundle.read(PROXY_FILE), type=ProxyFile)
    if stored.encoder != bundle.digest_of(ENCODER_FILE):
        return None
    return Cascade(stored, table_at(stored.table), join)
