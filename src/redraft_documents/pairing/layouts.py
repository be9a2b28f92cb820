"""Whose file is whose, by the names that each LMS gives its downloads."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from redraft_core.errors import InputError
from redraft_core.limits import MAX_DRAFT_CHARACTERS
from redraft_documents.files import extension
from redraft_documents.pairing.choice import ATTACHMENTS
from redraft_documents.pairing.downloads import Entry
from redraft_documents.pairing.submission import Submission
from redraft_documents.text import decode, printable


@dataclass
class Recognised:
    layout: str
    submissions: list[Submission] = field(default_factory=list)
    # Files that the LMS adds and that are nobody's essay.
    paperwork: list[Entry] = field(default_factory=list)
    # Whether the paperwork alone shows the layout.
    is_sure: bool = False


_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?(anon_[^\W_]+)_(?:\d+_.*|text\.html|link\.html)")
_CANVAS_IDS = re.compile(
    r"(?:_(?:LATE|late))?_(?P<user>\d+)(?=_(?:(?P<file>\d+)_.|text\.html$|link\.html$))"
)
# As in essay_2025_10_final.docx or essay_10_14_2025.docx, which only look like Canvas's.
_DATE_FOR_IDS = re.compile(
    r"_(?:(?:19|20)\d\d_\d\d?_|\d\d?_\d\d?_(?:19|20)\d\d(?!\d)|20\d\d[01]\d[0-3]\d_\d{4,6}_)"
)
_MOODLE = re.compile(r"(?:^|/)([^/]+?)(?:_(\d+))?_assignsubmission_([a-z]+)")
_BLACKBOARD = re.compile(r"(?:^|/)([^/]+?)_attempt_(\d{4}(?:-\d\d){5})(_.+|\.txt)$")
_BRIGHTSPACE = re.compile(
    r"(?:^|/)(?P<user>\d+)-\d+ - (?:[A-Za-z]{0,3}\d{3,}[A-Za-z]? - )?(?P<name>[^/]+?) ?- "
    r"(?P<date>[^/]*?\d{4}[^/]*?)(?:/| - )"
)
_SCHOOLOGY = re.compile(
    r"(?:^|/)(?P<name>[^/]+?)(?: - (?P<user>[^/ ]*))? ?/Revision (?P<attempt>\d+) - [^/]+/"
)
_TEAMS = re.compile(r"(?:^|/)(?P<name>[^/]+)/(?P<assignment>[^/]+)/Vers[^\W\d]+ (?P<attempt>\d+)/")
_TURNITIN = re.compile(r"(?P<paper>\d{6,})[ _]-[ _](?:(?P<name>.+?)[ _]-[ _])?.+")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = re.compile(
    rf"(?:(?P<before>\d\d?) )?(?P<month>{'|'.join(_MONTHS)})[a-z.]*,? (?:(?P<after>\d\d?),? )?"
    r"(?P<year>\d{4}),?\s(?P<hour>\d\d?)[_:.]?(?P<minute>\d\d)\s?(?P<half>[ap])?"
)
_RECEIPT_NAME = re.compile(r"^[^:\n]+: *(.+) \(([^()\n]+)\)\s*$", re.MULTILINE)
_RECEIPT_TEXT = re.compile(r"^Submission Field:(.*?)^Comments:", re.MULTILINE | re.DOTALL)


def recognise(entries: Sequence[Entry]) -> Recognised:
    """The layout of the LMS that most files follow. Other files are left out of the answer."""
    own = [entry for entry in entries if not entry.is_added]
    for layout in (_moodle, _brightspace, _blackboard, _schoology, _teams, _canvas, _turnitin):
        found = layout(entries)
        named = [each.entry for each in found.submissions if not each.entry.is_added]
        if found.is_sure or (named and 2 * (len(named) + len(found.paperwork)) >= len(own)):
            return found
    return Recognised("plain files")


def _base_name(entry: Entry) -> str:
    return entry.name.rpartition("/")[2]


def _canvas(entries: Sequence[Entry]) -> Recognised:
    found = Recognised("Canvas")
    names: dict[str, str] = {}
    for entry in entries:
        file, is_typed = _base_name(entry), entry.name.endswith("_text.html")
        if anonymous := _CANVAS_ANONYMOUS.fullmatch(file):
            key = anonymous[1]
            found.submissions.append(Submission(entry, key, key, key, is_typed=is_typed))
        elif ids := _canvas_ids(file):
            user, name = ids["user"], file[: ids.start()] or ids["user"]
            if names.setdefault(user, name) != name:
                # As in ana_101_3_essay.docx and ben_101_3_essay.docx: that is no user id.
                return Recognised("Canvas")
            found.submissions.append(
                Submission(entry, user, name, user, (), is_typed, user_id=user)
            )
    return found


def _canvas_ids(file: str) -> re.Match[str] | None:
    """A name may hold numbers, as `team_1` does, and so may a file's. The ids are longer."""
    places = [ids for ids in _CANVAS_IDS.finditer(file) if " " not in file[: ids.start()]]
    if not places or _DATE_FOR_IDS.match(file, places[0].start("user") - 1):
        return None

    def plausibility(ids: re.Match[str]) -> tuple[int, int]:
        upload = ids["file"] or "000"
        is_year = re.fullmatch(r"20[0-4]\d", upload) and ids is not places[0]
        return 0 if is_year else min(len(ids["user"]), len(upload), 3), min(len(upload), 3)

    return max(places, key=plausibility)


def _moodle(entries: Sequence[Entry]) -> Recognised:
    found = Recognised("Moodle")
    matches = [(entry, match) for entry in entries if (match := _MOODLE.search(entry.name))]
    # With names hidden, everyone is called by the site's word for a participant.
    names, numbers = ({match[group] for _, match in matches} for group in (1, 2))
    is_one_word = len(names) == 1 and len(numbers) > 1 and len(min(names).split()) == 1
    for entry, match in matches:
        name, number, kind = " ".join(match[1].split()), match[2], match[3]
        is_numbered = bool(number) and name.split()[1:] == [number]
        is_anonymous = is_one_word or is_numbered or name.casefold() == "participant"
        name = f"{name} {number}" if is_anonymous and not is_numbered else name
        is_typed = kind == "onlinetext"
        found.submissions.append(
            Submission(entry, name, name, number or name, (), is_typed, is_anonymous)
        )
    return found


def _schoology(entries: Sequence[Entry]) -> Recognised:
    found = Recognised("Schoology")
    for entry in entries:
        if match := _SCHOOLOGY.search(entry.name):
            name, user, attempt = match["name"], match["user"] or "", (int(match["attempt"]),)
            key = user or name
            found.submissions.append(Submission(entry, key, name, key, attempt, user_id=user))
    return found


def _teams(entries: Sequence[Entry]) -> Recognised:
    found = Recognised("Teams")
    matches = [(entry, match) for entry in entries if (match := _TEAMS.search(entry.name))]
    assignments = Counter(
        name for name, _ in {(each["name"], each["assignment"]) for _, each in matches}
    )
    has_one_owner = len(assignments) == 1 and assignments.total() > 1
    if has_one_owner and "Submitted files" not in matches[0][0].name:
        # As in class/Ana/Version 1 and class/Ben/Version 1: those are no assignments.
        return found
    for entry, match in matches:
        name = match["name"]
        # Versions are counted within an assignment.
        attempt = (int(match["attempt"]),) if assignments[name] == 1 else ()
        found.submissions.append(Submission(entry, name, name, name, attempt))
    handed_in = {entry for entry, _ in matches}
    found.paperwork = [
        e for e in entries if "Working files" in e.name.split("/") and e not in handed_in
    ]
    return found


def _turnitin(entries: Sequence[Entry]) -> Recognised:
    """A file with a paper id but no student's name is left to be paired as any other."""
    found = Recognised("Turnitin")
    matches = [
        (entry, match) for entry in entries if (match := _TURNITIN.fullmatch(_base_name(entry)))
    ]
    if matches:
        found.paperwork = [
            entry for entry in entries if _base_name(entry).lower() == "manifest.txt"
        ]
    found.is_sure = bool(found.paperwork)
    if not found.is_sure:
        return found
    for entry, match in matches:
        if name := (match["name"] or "").replace("_", " "):
            found.submissions.append(Submission(entry, name, name, match["paper"]))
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
    # Each file has its own time, so a picture that is sent after the essay is no later attempt.
    essays = [each for each in found.submissions if extension(each.entry.name) not in ATTACHMENTS]
    latest = {each.key: each.attempt for each in sorted(essays, key=lambda each: each.attempt)}
    for each in found.submissions:
        each.attempt = min(each.attempt, latest.get(each.key, each.attempt))
    return found


def _moment(date: str) -> tuple[int, ...]:
    """A date that sorts, or nothing where it is in a form that is not known."""
    if not (match := _DATE.search(date.lower())) or not (day := match["before"] or match["after"]):
        return ()
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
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
