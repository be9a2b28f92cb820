"""The marked-up files that are given beside one pair of drafts."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from redraft_core.records import Notice
from redraft_documents.comments.copies import nearness
from redraft_documents.comments.steps import Step, compared
from redraft_documents.pairing.downloads import is_download, open_download
from redraft_documents.pairing.shelf import Shelf
from redraft_documents.readers import read_file
from redraft_documents.readers.document import Document

# With no classmates' drafts to compare, only a close copy is surely of this essay.
_CLOSE, _AS_CLOSE = 0.7, 0.05


def compared_with_files(old: Document, new: Document, paths: Sequence[Path], student: str) -> Step:
    """A path is the teacher's file about this essay, or a folder or zip with a class's."""
    marked, warnings = [], []
    for path in paths:
        if not is_download(path):
            marked.append(read_file(path))
        elif copies := _copies(path, [old.text, new.text]):
            marked += copies
        else:
            message = f"{path} has no copy of this essay, so no comments are taken from it."
            warnings.append(Notice("unmatched_comments", message))
    step = compared(old, new, marked, student=student)
    return step._replace(warnings=step.warnings + warnings)


def _copies(path: Path, drafts: Sequence[str]) -> list[Document]:
    with ExitStack() as stack:
        read = map(Shelf().read, open_download(path, stack).entries)
        scored = (
            (max(nearness(file.text, draft) for draft in drafts), file)
            for file in read
            if isinstance(file, Document)
        )
        close = [(score, file) for score, file in scored if score >= _CLOSE]
    best = max((score for score, _ in close), default=0)
    return [file for score, file in close if score >= best - _AS_CLOSE]
