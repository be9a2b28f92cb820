"""No fold learns from its test writers, and none is scored with a stale model."""

import copy
import importlib

import numpy as np
import pytest

from redraft_evaluation.purposes.folds import build_fold
from redraft_training.bundles.base import Recipe
from redraft_training.cache import Cache, code_fingerprint
from redraft_training.corpora.corpus import Corpus

pytestmark = pytest.mark.usefixtures("few_invented_essays")


def spoilt(corpus, chosen):
    """With other words and other labels in the chosen pairs."""
    corpus = copy.deepcopy(corpus)
    for pair in filter(chosen, corpus.pairs):
        pair.old, pair.new = (text.replace("e", "o") for text in (pair.old, pair.new))
        for revision in pair.revisions:
            revision.purposes = ["precision"] * len(revision.purposes)
    return corpus


def test_a_fold_depends_on_a_training_writer_and_on_no_test_writer(
    argrewrite, wordnet, tiny_bert, tmp_path
):
    def files(corpus):
        # Each in a folder of its own, so that no cache can make them equal.
        work = tmp_path / str(len([*tmp_path.iterdir()]))
        recipe = Recipe(str(tiny_bert), epochs=1)
        return build_fold(corpus, [], recipe, 0, 2, work, print).bundle.files

    corpus = Corpus.read(argrewrite, wordnet)
    built, trained_on = files(corpus), next(p.id for p in corpus.pairs if p.fold % 2)
    assert files(spoilt(corpus, lambda pair: pair.fold % 2 == 0)) == built
    other = files(spoilt(corpus, lambda pair: pair.id == trained_on))
    assert {"encoder.onnx", "crf.msgpack", "cues.net"} <= {n for n in built if built[n] != other[n]}


def test_the_cache_trains_again_for_other_data_or_other_code(tmp_path, monkeypatch):
    helper, recipe = tmp_path / "redraft_helper.py", tmp_path / "redraft_recipe.py"
    helper.write_text("CALLS = []\n")
    recipe.write_text("from redraft_helper import CALLS\ndef train(x): CALLS.append(1); return b''")
    monkeypatch.syspath_prepend(tmp_path)
    module, cache = importlib.import_module("redraft_recipe"), Cache(tmp_path / "cache")
    for labels in ([0, 1], [0, 1], [1, 1]):
        cache(module.train, np.array(labels))
    assert len(module.CALLS) == 2
    helper.write_text("CALLS = []\nRATE = 2\n")
    code_fingerprint.cache_clear()
    cache(module.train, np.array([1, 1]))
    assert len(module.CALLS) == 3
