"""Labelled essays put into the form in which the role network meets real ones."""

from collections.abc import Sequence

import numpy as np

from redraft_aligner.sentences import split_draft
from redraft_classifier.encoders import ENCODER_FILE
from redraft_classifier.weights import dequantise
from redraft_core.bundle import Model
from redraft_core.network_input.layout import Layout
from redraft_core.network_input.tagging import TOKENIZER_FILE, Tagger
from redraft_core.roles import ROLES, Role
from redraft_training.argument.network import ANY_SUPPORT, LabelledEssay, RoleSchedule, train_roles
from redraft_training.cache import Cache
from redraft_training.corpora.role_essays import RoleEssay, school_essays

# Of a sentence's target, what goes to its main label. The rest follows the labels of its parts.
_MAIN_LABEL = 0.7
# Only the invented essays tell evidence from reasoning, so the network meets them more often.
_REPEATS = 2


def role_graph(
    base: Model, essays: Sequence[RoleEssay], schedule: RoleSchedule, cache: Cache
) -> bytes:
    """The network, on the word vectors of `base`'s encoder."""
    tokenizer = base.read(TOKENIZER_FILE)
    layout = Layout(Tagger(tokenizer))
    labelled = [_labelled(layout, essay, essay.topic) for essay in essays]
    labelled += [_labelled(layout, essay, "invented") for essay in school_essays()] * _REPEATS
    words = dequantise(base.read(ENCODER_FILE)).arrays["words.weight"]
    return cache(train_roles, labelled, tokenizer, words, schedule)


def _labelled(layout: Layout, essay: RoleEssay, topic: str) -> LabelledEssay:
    body = [s for s in split_draft(essay.id, essay.text) if s.part == "body"]
    targets = np.zeros((len(body), len(ROLES) + 1), np.float32)
    for row, sentence in zip(targets, body, strict=True):
        for roles, share in essay.shares(sentence):
            row[_column(roles)] += share
        row[_column(("other",))] += max(1 - row.sum(), 0)
        main = essay.roles_of(sentence.start, sentence.end)
        column = _column(main) if main else row.argmax()
        row *= (1 - _MAIN_LABEL) / row.sum()
        row[column] += _MAIN_LABEL
    pieces = [layout.pieces(essay.text[s.start : s.end]) for s in body]
    return LabelledEssay(topic, pieces, [sentence.paragraph for sentence in body], targets)


def _column(roles: tuple[Role, ...]) -> int:
    return ROLES.index(roles[0]) if len(roles) == 1 else ANY_SUPPORT
