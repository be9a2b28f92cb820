"""Seed sequences sampled from the LSTM, which reads the CRF's features."""

import json
import zlib

import numpy as np

from redraft_core.onnx_session import open_session
from redraft_labeler.features import Features, Lattice
from redraft_labeler.sequence import Cursors, advance, step_of

UNITS = 100


def attribute_rows(rows: dict[str, int], features: Features) -> list[int]:
    """Row 0 is padding."""
    return [*filter(None, map(rows.get, features.old + features.new + features.both))]


class Sampler:
    def __init__(self, graph: bytes) -> None:
        self.session = open_session(graph)
        notes = self.session.get_modelmeta().custom_metadata_map
        self.rows = {name: row for row, name in enumerate(json.loads(notes["attributes"]), 1)}
        self.steps = [step_of(label) for label in json.loads(notes["labels"])]

    def sample(self, lattice: Lattice, start: Cursors, end: Cursors, count: int) -> list[str]:
        """`count` paths from `start` to `end`. The draws are seeded from the block's own text."""
        text = lattice.old.spelled[start[0] : end[0]] + lattice.new.spelled[start[1] : end[1]]
        rng = np.random.default_rng(zlib.crc32("\n".join(text).encode()))
        paths, places = [""] * count, [start] * count
        hidden = cell = np.zeros((1, count, UNITS), np.float32)
        seen: dict[Cursors, tuple[list[int], np.ndarray]] = {}
        while any(i < end[0] and j < end[1] for i, j in places):
            for at in {*places} - seen.keys():
                features = lattice.features(at, end)
                seen[at] = attribute_rows(self.rows, features), features.measures
            attributes = np.zeros((count, max(len(seen[at][0]) for at in places)), np.int64)
            for row, at in zip(attributes, places, strict=True):
                row[: len(seen[at][0])] = seen[at][0]
            measures = np.array([seen[at][1] for at in places], np.float32)
            feed = {"attributes": attributes, "measures": measures, "hidden": hidden, "cell": cell}
            logits, hidden, cell = self.session.run(None, feed)
            # The Gumbel trick: the largest noisy logit is a sample of the softmax.
            drawn = (logits + rng.gumbel(size=logits.shape)).argmax(1)
            for k, (i, j) in enumerate(places):
                if i < end[0] and j < end[1]:
                    paths[k] += self.steps[drawn[k]]
                    places[k] = advance(places[k], self.steps[drawn[k]])
        return [
            path + "D" * (end[0] - i) + "A" * (end[1] - j)
            for path, (i, j) in zip(paths, places, strict=True)
        ]
