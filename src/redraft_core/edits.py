"""What a revision's edits amount to."""

from collections.abc import Iterable

from redraft_core.records import Edit


def change_only_spaces(edits: Iterable[Edit], old: str, new: str) -> bool:
    """False where there is no edit. `old` and `new` are the whole drafts."""
    return "".join(
        old[edit.old.start : edit.old.end] + new[edit.new.start : edit.new.end] for edit in edits
    ).isspace()
