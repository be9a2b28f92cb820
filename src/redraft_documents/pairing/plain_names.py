"""Whose file is whose where no LMS says: by a student's folder, or else by the file's own name."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from redraft_documents.files import extension
from redraft_documents.pairing.downloads import Entry
from redraft_documents.pairing.submission import Submission
from redraft_documents.readers import READABLE

_DRAFT_MARK = re.compile(
    r"(?<![^\W_])(?:(?:first|second|third|rough|final|revised)(?:[ _-]?draft)?"
    r"|(?:draft|revision)(?:[ _-]?\d)?|[dv]\d)(?![^\W_])",
    re.IGNORECASE,
)
_COPY_MARK = re.compile(r"^copy of | ?\(\d{1,2}\)$| - copy$", re.IGNORECASE)
# A date, a time or a submission's number.
_STAMP = re.compile(
    r"(?<!\d)(?:(?:20\d\d[-_.]\d\d?[-_.]\d\d?|\d\d?[-_.]\d\d?[-_.](?:20)?\d\d|\d{6,})"
    r"(?:(?:[ _T-]| at )\d\d?[-_.]?\d\d(?:[-_.]?\d\d)?(?: ?[AP]M)?)?)(?!\d)"
)
_GENERIC = frozenset(
    """a an and argument argumentative assignment copy cited doc document docx draft edited english
    essay file final first homework image img microsoft my new of online paper pdf persuasive
    research revised revision rough scan second sources submission text the third title unknown
    untitled version word work works writing""".split()  # noqa: SIM905
)
_SECTION = re.compile(
    r"(?:p|pd|per|period|sec|section|block|class|hour|room|eng|english)[ ._-]*(?:\d+[a-z]?|\b[a-z])"
    r"|\d+(?:st|nd|rd|th)[ _-]*(?:period|hour|block)",
    re.IGNORECASE,
)
# Such a folder holds several students too, but they are no section.
_STATUS = re.compile(r"late|on[ _-]?time|(?:un)?graded", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"\d+")
_FEWEST_IN_A_SERIES = 3
_MOST_DOCUMENTS_OF_ONE_STUDENT = 5

_Paths = list[PurePosixPath]


def telling_words(name: str) -> set[str]:
    """The words of a name that not just anyone would put in it, in lower case."""
    return set(_LETTERS.findall(name.casefold())) - _GENERIC


def named_section(entry: Entry) -> str:
    """The folder of its path, if any, that is called as sections are."""
    return next(filter(_SECTION.fullmatch, entry.name.split("/")[:-1]), "")


def by_file_name(drafts: Sequence[Sequence[Entry]]) -> list[list[Submission]]:
    """One list for each draft. All are needed at once to see which part of a path is a student."""
    paths = _without_shared_folders(drafts)
    stems = _Stems(paths)
    sections = _sections(paths, stems)
    holders = Counter(
        each
        for draft in paths
        for each in {folder for path in draft for folder in _folded(path).parents}
    )
    folders: dict[str, set[PurePosixPath]] = defaultdict(set)
    for index, draft in enumerate(paths):
        for path in draft:
            if len(path.parts) > 1:
                folders[stems.name(index, path).casefold()].add(_folded(path).parent)

    def submission(index: int, entry: Entry, path: PurePosixPath) -> Submission:
        outermost_first = path.parents[-2::-1]
        own = next((each for each in outermost_first if _folded(each) not in sections), None)
        shared = (each.name for each in outermost_first if _folded(each) in sections)
        section = "/".join(
            name for name in shared if not _STATUS.fullmatch(name) and not entry.is_added
        )
        if own:
            # A number that another draft has too is the student's, and no time stamp.
            bare = _unmarked(own.name if holders[_folded(own)] > 1 else _STAMP.sub("", own.name))
            name = str(
                own.parent / (bare if telling_words(bare) else _unmarked(own.name) or own.name)
            )
            return Submission(
                entry, name, name, str(_folded(own)), is_from_lms=False, section=section
            )
        name, is_generic = stems.name(index, path), stems.is_generic(index, path)
        lms_id = stems.unmarked(path)
        # One name in two sections is two students.
        if len(folders[name.casefold()]) > 1:
            name, lms_id = str(path.parent / name), str(path.parent / lms_id)
        return Submission(
            entry,
            name,
            name,
            lms_id.casefold(),
            is_from_lms=False,
            is_generic=is_generic,
            section=section,
        )

    return [
        [submission(index, *each) for each in zip(entries, paths[index], strict=True)]
        for index, entries in enumerate(drafts)
    ]


def _holds_several(folder: str) -> bool:
    return bool(_SECTION.fullmatch(folder) or _STATUS.fullmatch(folder))


def _folded(path: PurePosixPath) -> PurePosixPath:
    return PurePosixPath(str(path).casefold())


def _tidy(name: str) -> str:
    return re.sub(r"(?! - )[ _-]{2,}", " ", name).strip(" _-").removesuffix("()").strip()


def _unmarked(name: str) -> str:
    return _tidy(_DRAFT_MARK.sub("", name))


def _without_shared_folders(drafts: Sequence[Sequence[Entry]]) -> list[_Paths]:
    """Zipping a folder puts its name, which differs by draft, before every file."""
    paths = [[PurePosixPath(entry.name.lstrip("/")).parts for entry in draft] for draft in drafts]
    depths = []
    for entries, draft in zip(drafts, paths, strict=True):
        own = (
            parts[:-1] for entry, parts in zip(entries, draft, strict=True) if not entry.is_added
        )
        shared_levels = takewhile(lambda names: len(set(names)) == 1, zip(*own, strict=False))
        depths.append(len(list(shared_levels)))
    # The only folder in one draft may be one of the students' folders in another.
    tops = {
        parts[depth].casefold()
        for draft, depth in zip(paths, depths, strict=True)
        for parts in draft
        if len(parts) > depth + 1
    }

    def below(parts: tuple[str, ...], depth: int) -> PurePosixPath:
        shared = list(takewhile(lambda part: part.casefold() not in tops, parts[:-1][:depth]))
        return PurePosixPath(*parts[len(shared) :])

    return [
        [below(parts, depth) for parts in draft] for draft, depth in zip(paths, depths, strict=True)
    ]


class _Stems:
    """The part of each file's name that may be a student's."""

    def __init__(self, paths: list[_Paths]) -> None:
        stems = [{path.stem.casefold() for path in draft} for draft in paths]
        self._everywhere = set.intersection(*stems)
        self._parts = [
            Counter(part.casefold() for stem in draft for part in set(self._split(stem)))
            for draft in stems
        ]
        self._parted = [sum(len(self._split(stem)) > 1 for stem in draft) for draft in stems]
        self._series = [Counter(_NUMBER.sub("0", stem) for stem in draft) for draft in stems]

    def unmarked(self, path: PurePosixPath) -> str:
        """Without words like "draft 2", unless every draft has a file of exactly this name."""
        is_exact = path.stem.casefold() in self._everywhere
        return path.stem if is_exact else _unmarked(path.stem) or path.stem

    def name(self, index: int, path: PurePosixPath) -> str:
        """Of `Ana Lund - Essay on buses`, the part that classmates lack and other drafts have."""
        if self.is_generic(index, path):
            return self.unmarked(path)
        parts = self._split(path.stem)
        for is_kept in (self._is_telling, self._is_rare, self._recurs):
            parts = [part for part in parts if is_kept(index, part)] or parts
        return " - ".join(parts) or self.unmarked(path)

    def is_generic(self, index: int, path: PurePosixPath) -> bool:
        """`Essay 2` is anyone's, unless the files are numbered through."""
        name = " ".join(self._split(path.stem))
        in_series = (
            self._series[index][_NUMBER.sub("0", path.stem.casefold())] >= _FEWEST_IN_A_SERIES
        )
        is_number = bool(_NUMBER.search(name)) and (in_series or not _LETTERS.search(name))
        return not (telling_words(name) or is_number)

    def _split(self, stem: str) -> list[str]:
        is_exact = stem.casefold() in self._everywhere
        stem = _COPY_MARK.sub("", stem)
        parts = re.split(" [-–] |_-_", stem)
        # A number that is the whole name is a student's.
        if not is_exact:
            parts = [_unmarked(part if stem.isdigit() else _STAMP.sub("", part)) for part in parts]
        return list(filter(None, parts))

    def _is_telling(self, index: int, part: str) -> bool:
        return bool(telling_words(part)) or part.isdigit()

    def _is_rare(self, index: int, part: str) -> bool:
        count = self._parts[index][part.casefold()]
        return count < 2 or 2 * count <= self._parted[index]

    def _recurs(self, index: int, part: str) -> bool:
        return sum(part.casefold() in parts for parts in self._parts) > 1


def _sections(paths: list[_Paths], stems: _Stems) -> set[PurePosixPath]:
    """The folders that hold several students. Any other is one student's."""
    homes: dict[str, list[tuple[int, PurePosixPath]]] = defaultdict(list)
    documents: dict[tuple[int, PurePosixPath], set[str]] = defaultdict(set)
    for index, draft in enumerate(paths):
        for path in draft:
            home = _folded(path).parent
            if extension(path.name) not in READABLE:
                continue
            documents[index, home].add(path.stem.casefold())
            if not stems.is_generic(index, path):
                homes[stems.name(index, path).casefold()].append((index, home))
    found = {
        home for (_, home), own in documents.items() if len(own) > _MOST_DOCUMENTS_OF_ONE_STUDENT
    }
    students: Counter[PurePosixPath] = Counter()
    for places in map(set, homes.values()):
        # A student's name is in one folder of each draft, where `notes.docx` is in many.
        if len(places) == len({index for index, _ in places}) > 1:
            own = {home for _, home in places}
            students.update(own)
            if PurePosixPath() in own:
                found |= own
    # One student may keep two files under the same names, but most will not.
    shared = {home for home, count in students.items() if count > 1}
    if 2 * len(shared) > len({home for _, home in documents} - found):
        found |= shared
    folders = {folder for _, home in documents for folder in (home, *home.parents)}
    found |= {folder for folder in folders if _holds_several(folder.name)}
    return {folder for home in found for folder in (home, *home.parents)}
