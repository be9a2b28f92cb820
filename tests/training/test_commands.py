import json

import pytest
from click.testing import CliRunner

import redraft
from redraft.cli import main
from redraft_core.bundle import Bundle
from redraft_core.onnx_session import open_session
from redraft_training.corpora.argrewrite import read_argrewrite

pytestmark = pytest.mark.usefixtures("few_invented_essays")


def run(*arguments, status=0):
    result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture
def corpora(argrewrite, wordnet):
    return "--argrewrite", argrewrite, "--wordnet", wordnet


def test_training_is_seeded_and_its_bundle_analyses(corpora, tiny_bert, essays, tmp_path):
    command = ("train", *corpora, "--encoder", tiny_bert, "--epochs", 1, "--lstm-seeds", "-o")
    for name in ("first", "second"):
        run(*command, tmp_path / name)
    assert Bundle(tmp_path / "first").id == Bundle(tmp_path / "second").id
    result = redraft.analyze(essays[0].old, essays[0].new, model=tmp_path / "first")
    assert result["model"] == Bundle(tmp_path / "first").id
    assert result["summary"]["operations"]["modify"] > 3
    assert "not empty" in run(*command, tmp_path / "first", status=2).output


def test_every_pair_is_scored_by_some_fold(corpora, argrewrite, tiny_bert, tmp_path):
    command = (
        "evaluate",
        "accuracy",
        *corpora,
        "--encoder",
        tiny_bert,
        "--folds",
        2,
        "--work",
        tmp_path,
    )
    assert "| Without mutation | 0." in run(*command, "--epochs", 1, "--ablate").stdout
    results = [*map(json.loads, (tmp_path / "argrewrite.jsonl").read_text("utf-8").splitlines())]
    assert {r["id"] for r in results} == {pair.id for pair in read_argrewrite(argrewrite)}


def test_the_papers_table_has_each_system_for_each_scheme(corpora):
    table = run("evaluate", "joint", *corpora, "--folds", 2).stdout.splitlines()[2:]
    rows = [line.strip("| ").split(" | ") for line in table]
    assert [row[:2] for row in rows] == [
        [n, s] for n in "346" for s in ("Base", "1Best", "+NCandidate")
    ]
    assert all(0.5 < float(row[2].split()[0]) <= 1 for row in rows)


def test_the_shipped_model_is_described_and_exported(tmp_path):
    assert json.loads(run("model", "info").stdout)["id"] == Bundle().id
    run("model", "export", "-o", tmp_path / "half.onnx")
    outputs = open_session((tmp_path / "half.onnx").read_bytes()).get_outputs()
    assert [output.name for output in outputs] == ["pooled", "logits"]
