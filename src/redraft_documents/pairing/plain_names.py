"""Whose file is whose where no LMS named it: the name, ignoring case and extension."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from redraft_documents.pairing.downloads import Entry
from redraft_documents.pairing.layouts import Submission

_DRAFT_MARK = re.compile(
    r"(?<![^\W_])(?:(?:first|second|third|rough|final|revised)(?:[ _-]?draft)?"
    r"|(?:draft|revision)(?:[ _-]?\d)?|[dv]\d)(?![^\W_])",
    re.IGNORECASE,
)


def by_file_name(drafts: Sequence[Sequence[Entry]]) -> list[list[Submission]]:
    """One list for each draft. All are needed at once to see which part of a path is a student."""
    paths = [_without_shared_folders(entries) for entries in drafts]
    everywhere = set.intersection(*({path.stem.casefold() for path in draft} for draft in paths))
    stems = [[_stem(path, everywhere) for path in draft] for draft in paths]
    folders: dict[str, set[str]] = defaultdict(set)
    for draft, draft_stems in zip(paths, stems, strict=True):
        for path, stem in zip(draft, draft_stems, strict=True):
            folders[stem.casefold()].update({str(path.parent).casefold()} - {"."})

    def submission(entry: Entry, path: PurePosixPath, stem: str) -> Submission:
        # A name that turns up in several folders, as in Ana/essay.docx, is nobody's by itself.
        needs_folder = not stem or len(folders[stem.casefold()]) > 1
        name = str(path.parent / stem) if needs_folder else stem
        return Submission(entry, name, name, name.casefold(), is_from_lms=False)

    return [list(map(submission, *draft)) for draft in zip(drafts, paths, stems, strict=True)]


def _without_shared_folders(entries: Sequence[Entry]) -> list[PurePosixPath]:
    """Zipping a folder puts its name, which differs by draft, before every file."""
    paths = [PurePosixPath(entry.name.lstrip("/")).parts for entry in entries]
    folders = zip(*(parts[:-1] for parts in paths), strict=False)
    shared = 0
    while len(set(next(folders, ()))) == 1:
        shared += 1
    return [PurePosixPath(*parts[shared:]) for parts in paths]


def _stem(path: PurePosixPath, everywhere: set[str]) -> str:
    """Without words like "draft 2", unless every draft has a file of exactly this name."""
    if path.stem.casefold() in everywhere:
        return path.stem
    stem = re.sub(r"[ _-]{2,}", " ", _DRAFT_MARK.sub("", path.stem)).strip(" _-()")
    return stem if stem or path.parent.name else path.stem
