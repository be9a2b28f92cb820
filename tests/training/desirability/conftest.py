import pytest
import torch

from redraft_training.desirability.bilstm.encodings import FrozenEncoder
from tests.training.desirability import toy


@pytest.fixture(scope="session")
def encoder_folder(tmp_path_factory):
    torch.set_num_threads(1)
    return toy.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def encoder(encoder_folder):
    return FrozenEncoder(str(encoder_folder), torch.device("cpu"))
