"""What the documentation names exists: pages, headings, commands, options and settings."""

import re
import shlex

import click
import pytest

from redraft.cli import main
from redraft_jobs.settings_page import settings_page
from tests.docs.pages import PAGES, ROOT, anchors, code_spans, links, shell_lines

_CALL = re.compile(r"(?:^|[ (/])redraft ([a-z].*?)(?= [&>#]|\)|$)")


def calls(lines):
    """The arguments of each `redraft` command, but not of `kubectl -n redraft`."""
    own = (line.replace("-n redraft", "") for line in lines)
    return [shlex.split(call) for line in own for call in _CALL.findall(line)]


def faults(arguments, is_whole):
    """A command in a sentence may leave out what it requires; one in a block may not."""
    command, context = main, click.Context(main)
    while isinstance(command, click.Group) and arguments:
        name, *arguments = arguments
        if not (command := command.get_command(context, name)):
            return [f"no command {name}"]
    options = {name: each for each in command.params for name in each.opts if name[0] == "-"}
    found = []
    for name, value in zip(arguments, [*arguments[1:], ""], strict=False):
        if name.startswith("-") and name not in options:
            found.append(f"no option {name}")
        elif name in options and value and isinstance(kind := options[name].type, click.Choice):
            found += [] if value in kind.choices else [f"no {name} {value}"]
    missing = {each.opts[-1] for each in options.values() if each.required} - {
        options[name].opts[-1] for name in arguments if name in options
    }
    return found + [f"lacks {name}" for name in sorted(missing) if is_whole]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pip install . && redraft keys mint", ["no command mint"]),
        ("export KEY=$(redraft keys create x --scopes read)", ["no option --scopes"]),
        (".venv/bin/redraft batch x --format pdf  # or --help", ["no --format pdf"]),
        ("redraft labels results.jsonl", ["lacks --output"]),
    ],
)
def test_a_wrong_command_would_be_noticed(line, expected):
    (arguments,) = calls([line])
    assert faults(arguments, is_whole=True) == expected


@pytest.mark.parametrize("page", PAGES)
def test_commands_and_their_options_exist(page):
    for lines, is_whole in (shell_lines(page), True), (code_spans(page), False):
        for arguments in calls(lines):
            assert faults(arguments, is_whole) == [], arguments


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_page_and_picture_is_linked_to():
    linked = {
        ((ROOT / page).parent / link.partition("#")[0]).resolve()
        for page in PAGES
        for link in links(page)
    }
    assert {path.resolve() for path in ROOT.glob("docs/**/*.*")} - linked == set()


def test_settings_exist():
    variables = re.compile(r"REDRAFT_[A-Z_]+").findall
    named = {name for page in PAGES for name in variables((ROOT / page).read_text())}
    assert named == set(variables(settings_page()))
