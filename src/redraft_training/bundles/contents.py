"""A bundle in the making, whose credits follow its files."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from redraft_core.bundle import Bundle, Source, digest, write_bundle
from redraft_core.description import DESCRIPTION_FILE, describe


@dataclass
class Contents:
    files: dict[str, bytes]
    sources: list[Source]
    optional: list[str] = field(default_factory=list)
    scores: dict[str, Any] = field(default_factory=dict)
    id = "unsaved"

    @classmethod
    def of(cls, bundle: Bundle) -> "Contents":
        """Without the scores, which would not hold for what is made of it."""
        manifest = bundle.manifest
        files = {name: bundle.read(name) for name in bundle.files}
        files[DESCRIPTION_FILE] = describe(bundle).encode()
        contents = cls(files, list(manifest.sources), list(manifest.optional))
        contents.remove(manifest.files.keys() - files.keys())
        return contents

    def read(self, name: str) -> bytes:
        return self.files[name]

    def digest_of(self, name: str) -> str:
        return digest(self.files[name])

    def add(self, files: Mapping[str, bytes], sources: Iterable[Source | None]) -> None:
        self.files |= files
        self.sources += [replace(s, files=tuple(files)) for s in dict.fromkeys(sources) if s]

    def remove(self, names: Collection[str]) -> None:
        self.files = {name: content for name, content in self.files.items() if name not in names}
        self.optional = [name for name in self.optional if name not in names]
        self.sources = [s for s in self.sources if not s.files or set(s.files) - set(names)]

    def write(self, folder: Path, name: str) -> Bundle:
        return write_bundle(folder, name, self.files, self.sources, self.optional, self.scores)
