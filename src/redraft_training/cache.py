"""Keeping what took long to train, under a name that changes with its data and its code."""

import ast
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from redraft_core.bundle import digest


class Cache:
    """Without a folder it keeps nothing."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder

    def __call__(self, make: Callable[..., bytes], *arguments: object) -> bytes:
        """`make(*arguments)`, which must depend on nothing else."""
        if self.folder is None:
            return make(*arguments)
        data = _fingerprint(msgspec.msgpack.encode(arguments, enc_hook=_plain))
        path = self.folder / f"{make.__name__}-{data}-{code_fingerprint(make.__module__)}"
        if not path.exists():
            content = make(*arguments)
            self.folder.mkdir(parents=True, exist_ok=True)
            # A run that is stopped must leave no half of a file under the real name.
            partial = path.with_suffix(".partial")
            partial.write_bytes(content)
            partial.replace(path)
        return path.read_bytes()


def _plain(value: Any) -> object:
    return value.tobytes() if isinstance(value, np.ndarray | np.generic) else dict(value)


def _fingerprint(content: bytes) -> str:
    return digest(content)[:16]


@cache
def code_fingerprint(module: str) -> str:
    """Of a module, and of all our modules that it imports, however indirectly."""
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in sources and (source := _source(name)) is not None:
            sources[name] = source
            waiting += [other for other in _imports(source) if other.startswith("redraft")]
    return _fingerprint(msgspec.msgpack.encode(sources, order="sorted"))


def _source(name: str) -> bytes | None:
    """None for a name that is no module."""
    try:
        spec = find_spec(name)
    except ModuleNotFoundError:
        return None
    return Path(spec.origin).read_bytes() if spec and spec.origin else None


def _imports(source: bytes) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names
