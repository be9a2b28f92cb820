"""Fitting the model that tells a teacher's requests from her praise and asides.

It is fitted on words and on their pretrained vectors, which are then folded into a weight for each
word. So it knows words that no example has, and serving it needs no encoder.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from transformers import AutoModel, AutoTokenizer

from redraft_classifier.comments.requests import FIRST, WORD, clauses, features, log_odds
from redraft_core.net import Floats
from redraft_training.corpora.gold import DATA

_COMMON_WORDS = 8_000
# The length of a word's vector, beside the 1 of the word itself.
_VECTOR_LENGTH = 1.5
_STRENGTH = 4.0
_FAINTEST_WEIGHT = 0.05


class LabelledComment(NamedTuple):
    text: str
    asks: bool


def labelled_comments() -> list[LabelledComment]:
    """Model-written and model-labelled."""
    return [
        LabelledComment(line, name == "requests")
        for name in ("requests", "remarks")
        for line in (DATA / "comments" / f"{name}.txt").read_text("utf-8").splitlines()
    ]


@torch.inference_mode()
def word_vectors(encoder: str) -> dict[str, Floats]:
    """The encoder's reading of each of its commonest words, alone."""
    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    pieces = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    words = [piece for piece in pieces if piece.isascii() and piece.isalpha()]
    words = words[:_COMMON_WORDS] + [w for w in words[_COMMON_WORDS:] if _is_a_verdict(w)]
    batches = (words[start : start + 512] for start in range(0, len(words), 512))
    states = [model(**tokenizer(each, return_tensors="pt")).last_hidden_state for each in batches]
    vectors = torch.cat(states).mean(1)
    vectors = torch.nn.functional.normalize(vectors - vectors.mean(0))
    return dict(zip(words, vectors.numpy(), strict=True))


def _is_a_verdict(word: str) -> bool:
    """Adjectives, and verbs such as `clarify`, matter here even where they are rare."""
    return word.endswith(("ful", "ive", "ous", "ent", "ant", "ble", "ify", "ize", "ate", "less"))


def fit_requests(
    comments: Sequence[LabelledComment], vectors: dict[str, Floats]
) -> dict[str, float]:
    """Every clause of a remark asks nothing. Which clause of a request asks is learnt."""
    divided = [(clauses(comment.text), comment.asks) for comment in comments]
    known = [(c, asks) for own, asks in divided for c in own if not asks or len(own) == 1]
    weights = _fit(known, vectors)
    mixed = [own for own, asks in divided if asks and len(own) > 1]
    known += [(max(own, key=lambda clause: log_odds(weights, clause)), True) for own in mixed]
    return _fit(known, vectors)


def _fit(examples: list[tuple[str, bool]], vectors: dict[str, Floats]) -> dict[str, float]:
    vectorizer = DictVectorizer()
    unseen = {kind + word: 0.0 for kind in (WORD, FIRST) for word in vectors}
    rows = vectorizer.fit([unseen, *(features(clause) for clause, _ in examples)]).transform(
        [features(clause) for clause, _ in examples]
    )
    names = vectorizer.feature_names_
    nothing = np.zeros_like(next(iter(vectors.values())))
    meanings = _VECTOR_LENGTH * np.hstack(
        [
            [
                vectors.get(name[len(kind) :], nothing) if name.startswith(kind) else nothing
                for name in names
            ]
            for kind in (WORD, FIRST)
        ]
    )
    model = LogisticRegression(C=_STRENGTH, fit_intercept=False, max_iter=1000)
    model.fit(sparse.hstack([rows, rows @ meanings]), [asks for _, asks in examples])
    own, shared = np.split(model.coef_[0], [len(names)])
    folded = zip(names, (own + meanings @ shared).round(2).tolist(), strict=True)
    return {name: weight for name, weight in folded if abs(weight) >= _FAINTEST_WEIGHT}
