import msgspec
import pytest
import torch

from redraft.pipeline import Pipeline
from redraft_classifier.encoders import ENCODER_FILE
from redraft_classifier.graph import write_graph
from redraft_classifier.network import EncoderNetwork
from redraft_classifier.weights import Shape
from redraft_core.bundle import Bundle
from redraft_training.bundles.contents import Contents
from redraft_training.desirability.head import add_head
from tests.training.desirability import toy
from tests.training.school import classroom


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    """The shipped bundle with a tiny random encoder, which trains in a moment."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    contents = Contents.of(Bundle())
    contents.files[ENCODER_FILE] = write_graph(
        EncoderNetwork(Shape(30522, 64, 64, 2, 1)).weights(), "int8"
    )
    add_head(contents, [toy.corpus("college", 16)])
    return contents.write(tmp_path_factory.mktemp("base"), "tiny")


@pytest.fixture(scope="session")
def results(base, tmp_path_factory):
    path = tmp_path_factory.mktemp("results") / "results.jsonl"
    outcomes = Pipeline.load(base)([*map(classroom.pair, classroom.TOPICS)])
    path.write_bytes(msgspec.json.Encoder().encode_lines(outcomes))
    return path


@pytest.fixture(scope="session")
def exported(results):
    """The sheet's rows, untouched."""
    sheet = results.with_suffix(".csv")
    assert classroom.redraft("labels", results, "-o", sheet).exit_code == 0
    return classroom.read_csv(sheet)
