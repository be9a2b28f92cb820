"""Writes the lock files that the images install from: python services/lock.py [UV'S OPTIONS]

Pins that still fit are kept; `--upgrade` moves them all. It needs the `test` extra.
"""

import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

SERVICES = Path(__file__).parent
FLAVOURS = ("cpu", "gpu")
# The build for gpu.Dockerfile's CUDA. It and the CPU build overwrite each other's files.
_GPU_RUNTIME = "onnxruntime-gpu==1.32.*"


def lock_file(flavour: str) -> Path:
    return SERVICES / f"requirements-{flavour}.txt"


def requirements(flavour: str) -> list[Requirement]:
    pyproject = tomllib.loads((SERVICES.parent / "pyproject.toml").read_text())
    extras = pyproject["project"]["optional-dependencies"]
    # With the build backend, so that building the wheel fetches nothing either.
    lines = pyproject["build-system"]["requires"] + pyproject["project"]["dependencies"]
    wanted = [Requirement(line) for line in lines + extras["serve"]]
    if flavour == "gpu":
        wanted = [each for each in wanted if each.name != "onnxruntime"]
        wanted += [Requirement(line) for line in [*extras["gpu"], _GPU_RUNTIME]]
    return wanted


def header(wanted: list[Requirement]) -> str:
    """Names what was asked for, since a pin does not show which extras it was resolved with."""
    names = sorted(" ".join([each.name, *sorted(each.extras)]) for each in wanted)
    return f"# Written by services/lock.py, for: {', '.join(names)}\n"


def lock(flavour: str, options: list[str]) -> None:
    wanted, path = requirements(flavour), lock_file(flavour)
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--output-file", str(path)]
    form = ["--quiet", "--no-header", "--no-annotate", "--generate-hashes"]
    # One file for x86-64 and Arm, and for each image's Python.
    reach = ["--universal", "--python-version", "3.11"]
    listed = "\n".join(map(str, wanted))
    subprocess.run([*command, *form, *reach, *options], input=listed, text=True, check=True)
    path.write_text(header(wanted) + path.read_text())


if __name__ == "__main__":
    for each in FLAVOURS:
        lock(each, sys.argv[1:])
