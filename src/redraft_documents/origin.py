"""Where a pair came from. It travels as the pair's `metadata`, so a report needs only results."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec

from redraft_core.records import Failure, Notice, Outcome, Pair

# What a table or a pair's metadata may call the section, the surest first.
_SECTION_NAMES = ("section", "classsection", "classperiod", "period", "class")

Status = Literal["paired", "missing", "ambiguous", "unreadable", "failed"]

_STATUS_BY_CODE: dict[str, Status] = {
    "missing_draft": "missing",
    "ambiguous_student": "ambiguous",
    "ambiguous_file": "ambiguous",
    **dict.fromkeys(
        (
            *("damaged_file", "draft_too_long", "empty_draft", "file_too_large", "missing_file"),
            *("password_protected", "scanned_pdf", "unknown_encoding", "unreadable_file"),
            *("unsupported_format", "download_failed"),
        ),
        "unreadable",
    ),
}


class Origin(msgspec.Struct, omit_defaults=True):
    student: str = ""
    lms_id: str = ""
    section: str = ""
    drafts: Annotated[list[int], msgspec.Meta(max_length=2)] = []
    old_files: list[str] = []
    new_files: list[str] = []
    set_aside: list[str] = []
    matched_by_text: bool = False
    # What reading and pairing the files had to say.
    file_warnings: list[Notice] = []

    @classmethod
    def of(cls, item: Pair | Outcome) -> "Origin":
        """Metadata of another shape, which users are free to send, counts as none."""
        metadata = item.metadata or {}
        try:
            origin = msgspec.convert(metadata | {"section": section_in(metadata)}, cls)
        except msgspec.ValidationError:
            origin = cls()
        origin.student = origin.student or item.student_id or item.id
        return origin

    @property
    def draft_names(self) -> tuple[str, str]:
        if len(self.drafts) < 2:
            return "Earlier draft", "Later draft"
        return f"Draft {self.drafts[0]}", f"Draft {self.drafts[1]}"


def section_in(fields: Mapping[str, Any]) -> str:
    spelled = {re.sub(r"[\W_]", "", name.casefold()): value for name, value in fields.items()}
    given = (each for each in map(spelled.get, _SECTION_NAMES) if type(each) in (str, int, float))
    return next(filter(None, (str(each).strip().removesuffix(".0") for each in given)), "")


def bare_name(student: str) -> str:
    """Without the number that tells namesakes apart."""
    return re.sub(r" #\d+$", "", student)


def failure_status(failure: Failure) -> Status:
    return _STATUS_BY_CODE.get(failure.error.code, "failed")


def is_erased(outcome: Outcome) -> bool:
    return isinstance(outcome, Failure) and outcome.error.code == "erased"
