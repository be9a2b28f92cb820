"""The ids of an upload's students and pairs. Erasure goes by them, so a name is never one."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from redraft_core.errors import InputError
from redraft_documents.pairing.downloads import Download, Entry
from redraft_documents.pairing.submission import Submission


def user_id(files: Sequence[Submission], name: str) -> str:
    """The LMS's id of whoever handed in these files; among several, of the one with this name."""
    known = [each for each in files if each.user_id]
    named = [each for each in known if each.name.casefold() == name.casefold()]
    return (named or known)[0].user_id if known else ""


class OpaqueIds:
    """The same files and salt give the same ids, and any other upload gives others."""

    def __init__(self, downloads: Sequence[Download], salt: str) -> None:
        listing = [[entry.name for entry in download.entries] for download in downloads]
        self._upload = hashlib.sha256(msgspec.json.encode([salt, listing]))

    def of(self, place: int, files: Sequence[Entry]) -> str:
        """`place` tells apart students whose files are alike, or who have none."""
        digest = self._upload.copy()
        digest.update(b"%d" % place)
        for entry in files:
            with suppress(InputError):
                digest.update(hashlib.sha256(entry.read()).digest())
        return f"u{digest.hexdigest()[:16]}"
