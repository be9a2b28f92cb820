"""The documentation's examples run as they are typed, with the real model."""

import json
import re
import shlex
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from redraft.cli import main
from redraft.pipeline import shared_pipeline
from tests.docs.pages import PAGES, ROOT, blocks, code_spans, shell_lines
from tests.service.harness import Site

ON_THE_EXAMPLES = sorted(
    {
        call
        for page in PAGES
        for line in shell_lines(page) + code_spans(page)
        for call in re.findall(r"redraft ((?:analyze|batch) examples/.*)", line)
    }
)
PROGRAMS = {
    f"{page} {number}": program
    for page in PAGES
    for number, program in enumerate(blocks(page, "python"), 1)
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(data_dir=tmp_path_factory.mktemp("data")) as site:
        site.work(shared_pipeline().stages)
        yield site


@pytest.fixture
def at_the_site(site, monkeypatch):
    """Points an example at the tests' own gateway."""
    monkeypatch.setenv("REDRAFT_API_KEY", site.key)
    return lambda example: example.replace("http://127.0.0.1:8000", site.url).replace(
        "127.0.0.1:50051", f"127.0.0.1:{site.server.grpc_port}"
    )


@pytest.mark.parametrize("call", ON_THE_EXAMPLES)
def test_a_command_on_the_example_files_succeeds_without_a_warning(call, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, shlex.split(call), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    assert "Warning" not in result.output


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_prints_what_its_last_comments_show(name, at_the_site, capsys):
    exec(at_the_site(PROGRAMS[name]), {})
    printed = capsys.readouterr().out
    assert printed
    assert "".join(re.findall(r"^# (.*\n)", PROGRAMS[name], re.MULTILINE)) in printed


def test_the_curl_examples_take_a_batch_from_submission_to_erasure(site, at_the_site):
    def curl(line, batch_id=""):
        # Only the tests' own gateway may be called.
        line = at_the_site(line).replace("BATCH_ID", batch_id).replace("POSITION", "0")
        assert re.findall(r"https?://[^/]+", line) == [site.url]
        done = subprocess.run(f"{line} -sS --fail-with-body", shell=True, capture_output=True)
        assert done.returncode == 0, (line, done.stdout)
        return json.loads(done.stdout)

    commands = [
        command.strip()
        for block in blocks("docs/api.md", "sh") + blocks("docs/access.md", "sh")
        for command in re.split(r"^(?=curl )", block, flags=re.MULTILINE)[1:]
    ]
    analysis, submission, *others = commands
    assert curl(analysis)["summary"]["changes"] == 1
    batch = curl(submission)
    shown = json.loads(blocks("docs/api.md", "json")[0])
    assert batch == shown | {name: batch[name] for name in ("id", "created_at")}
    site.client.wait(batch["id"], timeout=120)
    replies = [curl(command, batch["id"]) for command in others]
    assert {"erased": 1} in replies
