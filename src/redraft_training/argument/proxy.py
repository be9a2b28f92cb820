"""The cascade's proxy, which learns what the encoder says of a whole sentence."""

from collections.abc import Sequence

import msgspec
import numpy as np

from redraft_aligner.sentences import split_draft
from redraft_classifier.argument.runners import RoleRunner
from redraft_classifier.cascade import ProxyFile, proxy_inputs
from redraft_classifier.encoders import ENCODER_FILE
from redraft_classifier.word_table import TablePlace, WordTable
from redraft_core.bundle import Model
from redraft_core.net import Floats, Net
from redraft_core.network_input.layout import DraftInput, Layout
from redraft_core.network_input.preparation import lay_out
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
    sentences = [split_draft("draft", draft) for draft in drafts]
    outputs = runner([*map(DraftInput.of, lay_out(layout, drafts, sentences))])
    return {
        draft[s.start : s.end]: vector
        for draft, own, output in zip(drafts, sentences, outputs, strict=True)
        for s, vector in zip((s for s in own if s.part == "body"), output.pooled, strict=True)
    }
