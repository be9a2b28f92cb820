import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from redraft.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def redraft(tmp_path, monkeypatch):
    """Runs the command in a folder that holds a copy of the examples."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for variable in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(variable, raising=False)

    def run(line, **environment):
        return CliRunner().invoke(main, line.split(), env=environment, catch_exceptions=False)

    return run
