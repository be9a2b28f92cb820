"""The cascade's proxy, which learns what the encoder says of a whole sentence."""

from collections.abc import Sequence

import msgspec
import numpy as np

from redraft_classifier.argument.runners import RoleRunner
from redraft_classifier.cascade import ProxyFile, proxy_inputs
from redraft_classifier.encoders import ENCODER_FILE
from redraft_classifier.word_table import TablePlace, WordTable
from redraft_core.bundle import Model
from redraft_core.net import Floats, Net
from redraft_core.network_input.layout import Layout
from redraft_training.argument.sentences import read_bodies
from redraft_training.cache import Cache
from redraft_training.purposes.distillation import distil

# With these the encoder reads a third of the word pieces of real changes.
_LEAST_MARGINS = [(1.5, 0.25), (2.9, 0.75)]
# An estimate is seldom as sure as the encoder, and remarks that need confidence would grow rare.
_SHARPENING = 1.15


def proxy_file(
    model: Model, layout: Layout, runner: RoleRunner, drafts: Sequence[str], seed: int, cache: Cache
) -> bytes:
    """It needs no label. `runner` should meet most of `drafts` as new, as it will a user's."""
    graph, vectors = model.read(ENCODER_FILE), _role_vectors(layout, runner, drafts)
    place, sentences = TablePlace.find(graph), [*map(layout.tagger.sentence, vectors)]
    rows = proxy_inputs(WordTable(graph, place), sentences, [*vectors.values()])
    net = _sharpened(cache(distil, graph, sentences, np.float32(rows), seed))
    stored = ProxyFile(model.digest_of(ENCODER_FILE), place, net, _LEAST_MARGINS)
    return msgspec.msgpack.encode(stored)


def _sharpened(net: bytes) -> bytes:
    hidden, (weights, bias) = Net.decode(net).layers
    return Net([hidden, (_SHARPENING * weights, _SHARPENING * bias)]).encode()


def _role_vectors(layout: Layout, runner: RoleRunner, drafts: Sequence[str]) -> dict[str, Floats]:
    """For each distinct sentence of the drafts' bodies."""
    bodies = read_bodies(layout, runner, [("draft", draft) for draft in drafts])
    return {
        draft[sentence.start : sentence.end]: vector
        for draft, (body, output) in zip(drafts, bodies, strict=True)
        for sentence, vector in zip(body, output.pooled, strict=True)
    }
