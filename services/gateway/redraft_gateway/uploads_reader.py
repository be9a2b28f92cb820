"""The child process that reads an upload. It keeps everything in memory, and may be killed.

Its argument is a `Job` and its standard input the request's body. It writes a line that names each
document before it reads it, and last a line with its `Answer`.
"""

import faulthandler
import sys
from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
from python_multipart import create_form_parser

from redraft_core.errors import InputError
from redraft_core.records import Failure, Notice, Pair
from redraft_documents.files import Upload
from redraft_documents.origin import Origin, failure_status
from redraft_documents.pair_files import read_pairs
from redraft_documents.pairing.classmates import without_classmates
from redraft_documents.pairing.downloads import (
    Download,
    Entry,
    is_download,
    loose_files,
    open_download,
    with_added,
)
from redraft_documents.pairing.mapping import draft_columns
from redraft_documents.pairing.marked_files import hand_out_marked
from redraft_documents.pairing.pairs import roster_pairs
from redraft_documents.pairing.preview import Preview, StudentPreview, preview
from redraft_documents.pairing.roster import build_roster, one_student
from redraft_documents.text import printable

MOST_DRAFTS = 9
MEMORY_BYTES = 1_500_000_000


class Job(msgspec.Struct):
    content_type: str
    most_pairs: int
    most_characters: int
    file_seconds: float
    # Makes this upload's opaque ids its own.
    salt: str
    # The documents at which an earlier child died, each as its draft's number and its name.
    # The downloads of comments are numbered from -1 downward.
    stuck: list[tuple[int, str]] = []


class Answer(msgspec.Struct):
    refusal: Notice | None = None
    preview: Preview | None = None
    # Each place holds one of the two, which JSON could not otherwise tell apart.
    items: list[tuple[Pair | None, Failure | None]] = []


def main() -> None:
    job = msgspec.json.decode(sys.argv[1], type=Job)
    _limit_resources()
    _restart_clock(job)
    try:
        with ExitStack() as stack:
            answer = _answer(_read_form(job.content_type), job, stack)
    except InputError as error:
        answer = Answer(refusal=Notice(error.code, error.message))
    faulthandler.cancel_dump_traceback_later()
    _say(answer)


def _limit_resources() -> None:
    # Windows has no such limits, and macOS refuses the one on memory.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def _restart_clock(job: Job) -> None:
    # Unlike a signal handler, this watchdog also ends a process that is stuck in C.
    faulthandler.dump_traceback_later(job.file_seconds, exit=True)


def _say(message: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


def _read_form(content_type: str) -> dict[str, list[Upload]]:
    fields = defaultdict(list)
    ended = []

    def keep(file: Any) -> None:
        path = (file.file_name or b"").decode(errors="replace")
        if path:
            upload = Upload(printable(path.replace("\\", "/")), file.file_object.getvalue())
            fields[file.field_name.decode(errors="replace")].append(upload)

    def refuse_text(field: Any) -> None:
        name = printable(field.field_name.decode(errors="replace")[:100])
        raise _invalid(f"Field `{name}` must be a file, with a file name")

    try:
        headers = {"Content-Type": content_type.encode("latin-1")}
        parser = create_form_parser(headers, refuse_text, keep, {"MAX_MEMORY_FILE_SIZE": 1 << 40})
        parser.on_end = lambda: ended.append(True)
        while block := sys.stdin.buffer.read(1 << 20):
            parser.write(block)
    except ValueError:
        raise _invalid("The body is not well-formed multipart/form-data") from None
    if not ended:
        raise _invalid("The body ended before its last file did")
    return dict(fields)


def _answer(fields: dict[str, list[Upload]], job: Job, stack: ExitStack) -> Answer:
    if unknown := fields.keys() - {"pairs", "mapping", "comments", *draft_columns(MOST_DRAFTS)}:
        raise _invalid(f"Unknown field `{printable(min(unknown)[:100])}`")
    if list(fields) == ["pairs"] and len(fields["pairs"]) == 1:
        items = _bounded(read_pairs(fields["pairs"][0], job.salt), job)
        return _packed(Preview([], [_row_preview(item) for item in items]), items)
    mappings, marked = fields.pop("mapping", []), fields.pop("comments", [])
    names = draft_columns(min(max(len(fields), 2), MOST_DRAFTS))
    if set(fields) != set(names) or len(mappings) > 1:
        raise _invalid(
            f"Send files as draft1, draft2 and so on up to draft{MOST_DRAFTS}, with at most one "
            "mapping and any comments; or send one file as pairs"
        )
    drafts = [fields[name] for name in names]
    downloads = [_open(files, number, job, stack) for number, files in enumerate(drafts, 1)]
    is_one_student = not mappings and all(map(_is_one_document, drafts))
    if is_one_student:
        roster = one_student(downloads, job.salt)
    else:
        roster = build_roster(downloads, mappings[0] if mappings else None, job.salt)
    # Each zip is one download, and the other files together are one more.
    loose = [file for file in marked if not is_download(file)]
    parts = [[file] for file in marked if is_download(file)] + ([loose] if loose else [])
    hand_out_marked(
        roster,
        [_open(files, -number, job, stack) for number, files in enumerate(parts, 1)],
        is_sure=is_one_student and _is_one_document(marked),
    )
    items = _bounded(roster_pairs(roster), job)
    return _packed(preview(roster, items), list(without_classmates(roster, items)))


def _is_one_document(files: list[Upload]) -> bool:
    return len(files) == 1 and not is_download(files[0])


def _open(files: list[Upload], draft: int, job: Job, stack: ExitStack) -> Download:
    if is_download(files[0]) and not any(map(is_download, files[1:])):
        download = with_added(open_download(files[0], stack), files[1:])
    else:
        download = loose_files(files[0].name if len(files) == 1 else f"{len(files)} files", files)
    watched = [replace(each, read=partial(_watched, each, draft, job)) for each in download.entries]
    return replace(download, entries=watched)


def _watched(entry: Entry, draft: int, job: Job) -> bytes:
    if (draft, entry.name) in job.stuck:
        raise InputError(
            "unreadable_file",
            f"{entry.name} took too much time or memory to read. Save it again as docx.",
        )
    _say((draft, entry.name))
    _restart_clock(job)
    return entry.read()


def _bounded(items: Iterable[Pair | Failure], job: Job) -> list[Pair | Failure]:
    kept, characters = [], 0
    for item in items:
        kept.append(item)
        if isinstance(item, Pair):
            characters += len(item.old) + len(item.new) + sum(len(c.text) for c in item.comments)
        if len(kept) > job.most_pairs or characters > job.most_characters:
            raise InputError(
                "too_many_pairs",
                f"A batch may have {job.most_pairs:,} pairs and {job.most_characters:,} "
                "characters. Upload these files in parts.",
            )
    return kept


def _row_preview(item: Pair | Failure) -> StudentPreview:
    if isinstance(item, Pair):
        return StudentPreview(
            *(item.id, item.student_id or "", "paired", [], [], []),
            section=Origin.of(item).section,
            comments=len(item.comments),
        )
    problems = [item.error.message]
    return StudentPreview(item.id, item.student_id or "", failure_status(item), [], problems, [])


def _packed(pairing: Preview, items: list[Pair | Failure]) -> Answer:
    places = [(item, None) if isinstance(item, Pair) else (None, item) for item in items]
    return Answer(preview=pairing, items=list(places))


def _invalid(cause: str) -> InputError:
    return InputError("invalid_request", f"{cause}.")


if __name__ == "__main__":
    main()
