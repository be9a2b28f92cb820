"""A file, and whose its name says that it is."""

from dataclasses import dataclass

from redraft_documents.pairing.downloads import Entry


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
    # Whether any student might have used this name, as with `Untitled document`.
    is_generic: bool = False
    section: str = ""
