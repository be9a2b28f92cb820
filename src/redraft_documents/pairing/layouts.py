"""Whose file is whose, by the names that each LMS gives its downloads."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from redraft_core.errors import InputError
from redraft_core.limits import MAX_DRAFT_CHARACTERS
from redraft_documents.pairing.downloads import Entry
from redraft_documents.text import decode, printable


@dataclass
class Submission:
    entry: Entry
    # What the same student is known by in another draft. It may be just a name.
    key: str
    name: str
    # What tells students apart inside this one download.
    lms_id: str
    attempt: tuple[int, ...] = ()
    is_typed: bool = False
    is_anonymous: bool = False
    is_from_lms: bool = True
    # The LMS's lasting id of this person, where the file's name holds one.
    user_id: str = ""


@dataclass
class Recognised:
    layout: str
    submissions: list[Submission] = field(default_factory=list)
    # Files that the LMS adds and that are nobody's essay.
    paperwork: list[Entry] = field(default_factory=list)


_CANVAS = re.compile(
    r"(?:LATE_)?anon_(?P<anonymous>[^\W_]+)_(?:\d+_.*|text\.html|link\.html)"
    r"|(?P<name>[^\s_]*)(?:_(?:LATE|late))?_(?P<user>\d+)_(?:\d+_.+|text\.html|link\.html)"
)
# As in essay_2025_10_final.docx or essay_10_14_2025.docx, which only look like Canvas's.
_DATE_FOR_IDS = re.compile(
    r"(?:19|20)\d\d_\d\d?_|\d\d?_\d\d?_(?:19|20)\d\d(?!\d)|20\d\d[01]\d[0-3]\d_\d{4,6}_"
)
_MOODLE = re.compile(r"(?:^|/)([^/]+?)_(\d+)_assignsubmission_([a-z]+)")
_BLACKBOARD = re.compile(r"(?:^|/)([^/]+?)_attempt_(\d{4}(?:-\d\d){5})(_.+|\.txt)$")
_BRIGHTSPACE = re.compile(
    r"(?:^|/)(?P<user>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<date>[^/]*?\d{4}[^/]*?)(?:/| - )"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = re.compile(
    rf"(?:(?P<before>\d\d?) )?(?P<month>{'|'.join(_MONTHS)})[a-z.]*,? (?:(?P<after>\d\d?),? )?"
    r"(?P<year>\d{4}),?\s(?P<hour>\d\d?)[_:.]?(?P<minute>\d\d)\s?(?P<half>[ap])?"
)
_RECEIPT_NAME = re.compile(r"^[^:\n]+: *(.+) \(([^()\n]+)\)\s*$", re.MULTILINE)
_RECEIPT_TEXT = re.compile(r"^Submission Field:(.*?)^Comments:", re.MULTILINE | re.DOTALL)


def recognise(entries: Sequence[Entry]) -> Recognised:
    """The layout of the LMS that most files follow. Other files are left out of the answer."""
    layouts: list[Callable[..., Recognised]] = [_moodle, _brightspace, _blackboard, _canvas]
    for layout in layouts:
        found = layout(entries)
        if (
            2 * (len(found.submissions) + len(found.paperwork)) >= len(entries)
            and found.submissions
        ):
            return found
    return Recognised("plain files")


def _base_name(entry: Entry) -> str:
    return entry.name.rpartition("/")[2]


def _canvas(entries: Sequence[Entry]) -> Recognised:
    found = Recognised("Canvas")
    names: dict[str, str] = {}
    for entry in entries:
        if match := _CANVAS.fullmatch(_base_name(entry)):
            user = match["user"] or f"anon_{match['anonymous']}"
            name = match["name"] or user
            if names.setdefault(user, name) != name:
                # As in ana_2025_10_essay.docx and ben_2025_10_essay.docx: that is no user id.
                return Recognised("Canvas")
            is_typed = entry.name.endswith("_text.html")
            is_user = match["user"] and not _DATE_FOR_IDS.match(match.string, match.start("user"))
            found.submissions.append(
                Submission(
                    entry, user, name, user, is_typed=is_typed, user_id=user if is_user else ""
                )
            )
    return found


def _moodle(entries: Sequence[Entry]) -> Recognised:
    found = Recognised("Moodle")
    for entry in entries:
        if match := _MOODLE.search(entry.name):
            name, number, kind = match.groups()
            is_anonymous = name.strip().casefold() in ("participant", f"participant {number}")
            name = f"Participant {number}" if is_anonymous else " ".join(name.split())
            is_typed = kind == "onlinetext"
            found.submissions.append(
                Submission(entry, name, name, number, (), is_typed, is_anonymous)
            )
    return found


def _brightspace(entries: Sequence[Entry]) -> Recognised:
    found = Recognised("Brightspace")
    for entry in entries:
        if match := _BRIGHTSPACE.search(entry.name):
            user, when = match["user"], _moment(match["date"])
            name = match["name"].strip()
            found.submissions.append(Submission(entry, user, name, user, when, user_id=user))
        elif _base_name(entry).lower() == "index.html":
            found.paperwork.append(entry)
    return found


def _moment(date: str) -> tuple[int, ...]:
    """A date that sorts, or nothing where it is in a form that is not known."""
    if not (match := _DATE.search(date.lower())) or not (day := match["before"] or match["after"]):
        return ()
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] == "p")
    return int(match["year"]), _MONTHS.index(match["month"]), int(day), hour, int(match["minute"])


def _blackboard(entries: Sequence[Entry]) -> Recognised:
    found = Recognised("Blackboard")
    matches = [(entry, match) for entry in entries if (match := _BLACKBOARD.search(entry.name))]
    receipts = {entry: _read_receipt(entry) for entry, match in matches if match[3] == ".txt"}
    # Both the assignment's name and a username may hold underscores. A receipt settles which.
    heads = {match[1] for _, match in matches}
    assignment = os.path.commonprefix(sorted(heads)).rpartition("_")[0]  # noqa: RUF071
    names = {}
    for entry, match in matches:
        who = _RECEIPT_NAME.search(receipts.get(entry, "")[:500])
        if who and match[1].endswith(f"_{who[2]}"):
            assignment = match[1].removesuffix(f"_{who[2]}")
            names[match[1]] = printable(who[1])
    for entry, match in matches:
        user = match[1].removeprefix(f"{assignment}_")
        attempt = tuple(map(int, match[2].split("-")))
        submission = Submission(entry, user, names.get(match[1], user), user, attempt, user_id=user)
        if entry in receipts:
            found.paperwork.append(entry)
            typed = _RECEIPT_TEXT.search(receipts[entry])
            if not typed or "There is no student submission text" in typed[1]:
                continue
            submission.is_typed = True
            submission.entry = Entry(f"{entry.name} (typed text).html", typed[1].encode)
        found.submissions.append(submission)
    return found


def _read_receipt(entry: Entry) -> str:
    try:
        return decode(entry.read(), entry.name)[: 2 * MAX_DRAFT_CHARACTERS]
    except InputError:
        return ""
