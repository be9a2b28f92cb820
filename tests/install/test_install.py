"""The base install, in a new environment outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROBE = """
import json, os, sys

def refuse(event, details):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        os._exit(9)

sys.addaudithook(refuse)
import redraft

result = redraft.analyze("Buses are bad.", "Buses are bad as they come late.")
telemetry_off = os.environ["ORT_DISABLE_TELEMETRY"]
print(json.dumps([result, telemetry_off, redraft.__file__, list(sys.modules)]))

import nltk

assert nltk.wordpunct_tokenize("It works.") == ["It", "works", "."]
"""


def run(*command, cwd=None, check=True):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert not (check and done.returncode), done.stderr
    return done


def uv(*arguments):
    return run(sys.executable, "-m", "uv", *arguments)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files that git would keep, committed afresh, so that uncommitted work is tested too."""
    copy = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "--cached", "--others", "--exclude-standard", "-z", cwd=ROOT)
    for name in filter(None, listed.stdout.split("\0")):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    author = (
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    )
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Copy"]):
        run("git", *arguments, cwd=copy)
    return copy


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, repository, tmp_path_factory):
    home = tmp_path_factory.mktemp(request.param)
    source = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        uv("build", "--wheel", "--out-dir", home, repository)
        source = next(home.glob("*.whl"))
    uv("venv", "--python", sys.executable, home / "venv")
    uv("pip", "install", "--python", home / "venv", source)
    return home / "venv/bin"


def test_it_analyses_with_no_network_and_no_telemetry(installed):
    output = run(installed / "python", "-c", PROBE, cwd=installed).stdout
    result, telemetry_off, module, _ = json.loads(output)
    assert [revision["operation"] for revision in result["revisions"]] == ["modify"]
    assert telemetry_off == "1"
    assert Path(module).is_relative_to(installed.parent)


def test_its_command_writes_a_report_and_names_a_missing_extra(installed, tmp_path):
    drafts = ROOT / "examples/draft1.txt", ROOT / "examples/draft2.txt"
    assert "<html" in run(installed / "redraft", "analyze", *drafts, "--format", "html").stdout
    assert "benchmark" in run(installed / "redraft", "--help").stdout
    for extra, command in {"serve": ["serve"], "train": ["model", "export", "-o", "x"]}.items():
        refused = run(installed / "redraft", *command, cwd=tmp_path, check=False)
        assert refused.returncode == 2
        assert f"`{extra}` extra" in refused.stderr
        assert f"{installed / 'python'} -m pip install 'redraft[{extra}]'" in refused.stderr


def test_analysing_imports_no_heavy_library_even_where_all_are_installed(tmp_path):
    imported = json.loads(run(sys.executable, "-c", PROBE, cwd=tmp_path).stdout)[-1]
    assert not {"torch", "transformers", "celery", "grpc", "sqlalchemy", "sklearn"} & {*imported}
