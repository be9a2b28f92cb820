"""The shipped encoder in each runtime. The CUDA code runs here on the CPU, in fp16."""

import numpy as np
import pytest
import torch

from redraft_classifier.encoded import Encoded
from redraft_classifier.encoders import ENCODER_FILE
from redraft_classifier.gpu import GpuEncoder, through_onnx, through_torch
from redraft_classifier.graph import write_graph
from redraft_classifier.packing import pack
from redraft_classifier.stage import Classifier
from redraft_classifier.weights import dequantise
from redraft_core.bundle import Bundle
from redraft_core.errors import SetupError
from redraft_core.handoff import Tagged
from redraft_core.net import log_softmax
from redraft_core.onnx_session import open_session
from tests.training.torch_encoder import predict


@pytest.fixture(scope="module")
def weights():
    return dequantise(Bundle().read(ENCODER_FILE))


@pytest.fixture(scope="module")
def labelled(pipeline, pairs):
    aligner, labeler, _ = pipeline.stages
    return labeler(aligner(pairs[:6]))


@pytest.fixture(scope="module")
def sequences(labelled):
    return [tagged for item in labelled for tagged in item.tagged]


def gap(first, second):
    return abs(np.exp(log_softmax(first)) - np.exp(log_softmax(second))).max(1)


def test_the_torch_model_loaded_from_the_bundle_agrees_with_it(
    pipeline, weights, labelled, sequences
):
    gaps = gap(pipeline.stages[2].encode(labelled).logits, predict(weights, sequences)[1])
    assert gaps.mean() < 0.02
    assert gaps.max() < 0.1


def test_the_graph_computes_what_torch_does_whatever_shares_a_row(weights, sequences):
    _, logits = open_session(write_graph(weights, "fp32")).run(None, pack(sequences[:20])._asdict())
    alone = np.concatenate([predict(weights, [sequence])[1] for sequence in sequences[:20:4]])
    assert gap(logits[::4], alone).max() < 1e-4


@pytest.mark.parametrize(("runner", "device"), [(through_onnx, None), (through_torch, "cpu")])
def test_both_fp16_paths_give_the_cpus_purposes(pipeline, weights, labelled, runner, device):
    classifier = Classifier(Bundle(), GpuEncoder(runner(weights, device), batch=16))
    half, int8 = (
        [r.purpose for result in stage(labelled[:4]) for r in result.revisions if r.purpose]
        for stage in (classifier, pipeline.stages[2])
    )
    assert np.mean(np.array(half) == np.array(int8)) >= 0.95


def test_running_out_of_gpu_memory_halves_the_batch_and_loses_nothing():
    def small_gpu(batch):
        if len(batch.members) > 5:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        first_ids = batch.ids[batch.members[:, :1]]
        return Encoded(first_ids, first_ids)

    encoder = GpuEncoder(small_gpu, batch=32)
    essays = [[Tagged([10 * essay + k], [3]) for k in range(10)] for essay in range(7)]
    assert encoder(essays).pooled.ravel().tolist() == list(range(70))
    assert encoder.batches.size <= 5


def test_a_broken_gpu_is_no_pairs_fault():
    def broken(batch):
        raise RuntimeError("device lost")

    with pytest.raises(SetupError, match="device lost"):
        GpuEncoder(broken)([[Tagged([1], [3])]])
