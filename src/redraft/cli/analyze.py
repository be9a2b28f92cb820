"""`redraft analyze`: one pair of drafts."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click
import msgspec

from redraft.cli.output import (
    choose_format,
    comments_option,
    feedback_option,
    protect_inputs,
    tell,
    write_text,
)
from redraft.pipeline import Pipeline, shared_pipeline
from redraft_core.errors import InputError
from redraft_core.records import Failure, Pair, Result
from redraft_documents.comments.beside import compared_with_files
from redraft_documents.origin import Origin
from redraft_documents.readers import read_file
from redraft_documents.reports.feedback import Rule, load_rules
from redraft_documents.text import printable

FORMATS = ("text", "json", "html", "slip")


@click.command()
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@click.option("--format", "form", type=click.Choice(FORMATS), help="Default: as -o ends, or text.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write to this file.")
@comments_option
@feedback_option
def analyze(
    old: Path,
    new: Path,
    form: str | None,
    output: Path | None,
    comments: tuple[Path, ...],
    feedback: Path | None,
) -> None:
    """Show what changed from draft OLD to draft NEW, and why.

    A draft is a docx, PDF, odt, rtf, HTML, Markdown or text file. Your comments are read from
    either draft, and from --comments. A slip is one page to hand back.
    """
    protect_inputs(output, [old, new, *comments, feedback])
    rules = load_rules(feedback)
    step = compared_with_files(read_file(old), read_file(new), comments, new.stem)
    (result,) = _load_pipeline()([Pair("pair", step.old, step.new, comments=step.comments)])
    if isinstance(result, Failure):
        raise InputError(result.error.code, result.error.message)
    result.warnings += step.warnings
    for warning in result.warnings:
        tell(f"Warning: {warning.message}")
    form = choose_format(form, output, FORMATS)
    if form == "json":
        text = msgspec.json.format(msgspec.json.encode(result)).decode() + "\n"
    elif form in ("html", "slip"):
        text = _page(result, new, rules, is_slip=form == "slip")
    else:
        text = _diff(result, rules, coloured=not output and _wants_colour())
    write_text([text], output)


def _load_pipeline() -> Pipeline:
    """What is loaded lives until the exit, and searching it for garbage took a tenth of the run."""
    gc.disable()
    try:
        return shared_pipeline()
    finally:
        gc.freeze()
        gc.enable()


def _wants_colour() -> bool:
    is_forced = bool(os.environ.get("FORCE_COLOR"))
    return not os.environ.get("NO_COLOR") and (is_forced or sys.stdout.isatty())


def _diff(result: Result, rules: Sequence[Rule], coloured: bool) -> str:
    from redraft_documents.reports.terminal import diff_lines

    text = "\n".join(diff_lines(result, rules)) + "\n"
    return text if coloured else click.unstyle(text)


def _page(result: Result, new: Path, rules: Sequence[Rule], is_slip: bool) -> str:
    from redraft_documents.reports.student import pair_page, pair_slip

    result.metadata = msgspec.to_builtins(Origin(printable(new.stem)))
    return (pair_slip if is_slip else pair_page)(result, rules)
