import pytest

from redraft.pipeline import shared_pipeline
from redraft_core.records import Pair
from redraft_training.corpora.gold import many_topics


@pytest.fixture(scope="session")
def pipeline():
    return shared_pipeline()


@pytest.fixture(scope="session")
def pairs():
    return [Pair(pair.id, pair.old, pair.new) for pair in many_topics()[::6]]
