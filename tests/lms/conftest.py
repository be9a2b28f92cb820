import json
import shlex
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from redraft.cli import main
from redraft_core.records import Failure
from tests.lms.canvas import Canvas
from tests.lms.moodle import Moodle
from tests.lms.stand_in import TOKEN
from tests.service.toys import toys


@pytest.fixture(params=[Canvas, Moodle])
def lms(request):
    with closing(request.param()) as stand_in:
        yield stand_in


@pytest.fixture
def canvas():
    with closing(Canvas()) as stand_in:
        yield stand_in


@pytest.fixture
def moodle():
    with closing(Moodle()) as stand_in:
        yield stand_in


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds of each pause, none of which is really taken."""
    pauses = []
    for module in ("connection", "posting"):
        monkeypatch.setattr(f"redraft_lms.{module}.sleep", pauses.append)
    return pauses


@pytest.fixture
def cache(tmp_path, monkeypatch):
    folder = tmp_path / "cache"
    monkeypatch.setattr("redraft_lms.downloads.user_cache_path", lambda *_, **__: folder)
    return folder


@pytest.fixture
def redraft(tmp_path, monkeypatch, cache):
    """Runs a command with the real model, in an empty folder, and sees that it shows no token."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=None, typed=None, **environment):
        environment = {"CANVAS_TOKEN": TOKEN, "MOODLE_TOKEN": TOKEN, **environment}
        result = CliRunner().invoke(main, shlex.split(line), typed, environment, False)
        assert TOKEN not in result.output
        assert status in (None, result.exit_code), result.stderr
        return result

    return run


@pytest.fixture
def fetch(redraft, monkeypatch):
    """Fetches into results.jsonl, with toy stages. Gives the run, with its records by id."""

    def analyse(pairs, *_):
        for item in pairs:
            outcome = [item]
            for stage in () if isinstance(item, Failure) else toys():
                outcome = stage(outcome)
            sent[item.id] = item
            yield from outcome

    sent = {}
    monkeypatch.setattr("redraft.cli.lms.analyse", analyse)

    def run(lms, options="", status=0, tasks=(1,), **environment):
        sent.clear()
        addresses = " ".join(map(lms.address, tasks))
        result = redraft(f"lms fetch {addresses} -o results.jsonl {options}", status, **environment)
        lines = Path("results.jsonl").read_text().splitlines() if status < 2 else []
        result.records = {record["id"]: record for record in map(json.loads, lines)}
        result.pairs = dict(sent)
        return result

    return run
