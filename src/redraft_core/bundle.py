"""The model bundle: a folder of trained files and the manifest that vouches for them."""

import hashlib
import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Protocol

import msgspec

from redraft_core.errors import SetupError
from redraft_core.purposes import PURPOSES

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parent / "model"


class Source(msgspec.Struct, frozen=True):
    """Data or weights that some of the bundle's files were made from."""

    name: str
    credit: str
    licence: str
    url: str = ""
    files: tuple[str, ...] = ()


class Manifest(msgspec.Struct):
    format: int
    name: str
    labels: list[str]
    files: dict[str, str]
    optional: list[str]
    sources: list[Source]
    scores: dict[str, Any]


class _Versioned(msgspec.Struct):
    format: int


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Model(Protocol):
    """What a stage loads from."""

    @property
    def id(self) -> str: ...

    @property
    def files(self) -> Collection[str]: ...

    def read(self, name: str) -> bytes: ...

    def digest_of(self, name: str) -> str: ...


class Bundle:
    """Opening reads the manifest alone. Each file is checked against it when it is read."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder or os.environ.get("REDRAFT_MODEL") or SHIPPED).expanduser()
        self.manifest = self._read_manifest()
        self.files = {
            name: sha
            for name, sha in self.manifest.files.items()
            if name not in self.manifest.optional or (self.folder / name).exists()
        }
        content_hash = digest(msgspec.json.encode(self.files, order="sorted"))
        self.id = f"{self.manifest.name}@{content_hash[:12]}"

    def read(self, name: str) -> bytes:
        if name not in self.files:
            raise self._unusable(f"it has no {name}")
        content = self._read_file(name)
        if digest(content) != self.files[name]:
            raise self._unusable(f"{name} is damaged or comes from another bundle")
        return content

    def digest_of(self, name: str) -> str:
        return self.files[name]

    def _read_file(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except OSError as error:
            raise self._unusable(f"{name} cannot be read ({error.strerror})") from error

    def _read_manifest(self) -> Manifest:
        content = self._read_file(MANIFEST)
        try:
            version = msgspec.json.decode(content, type=_Versioned).format
            if not 1 <= version <= FORMAT_VERSION:
                raise self._unusable(
                    f"it has format {version}; this Redraft reads 1 to {FORMAT_VERSION}"
                )
            manifest = msgspec.json.decode(content, type=Manifest)
        except msgspec.DecodeError as error:
            raise self._unusable(f"{MANIFEST} is malformed ({error})") from error
        if tuple(manifest.labels) != PURPOSES:
            raise self._unusable("its labels are not Redraft's nine purposes")
        return manifest

    def _unusable(self, cause: str) -> SetupError:
        return SetupError("bad_model", f"The model in {self.folder} is unusable: {cause}.")


def write_bundle(
    folder: Path,
    name: str,
    files: Mapping[str, bytes],
    sources: list[Source],
    optional: list[str] | None = None,
    scores: dict[str, Any] | None = None,
) -> Bundle:
    folder.mkdir(parents=True, exist_ok=True)
    for file_name, content in files.items():
        (folder / file_name).write_bytes(content)
    hashes = {file_name: digest(files[file_name]) for file_name in sorted(files)}
    manifest = Manifest(
        FORMAT_VERSION, name, list(PURPOSES), hashes, optional or [], sources, scores or {}
    )
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
    return Bundle(folder)
