"""The Dockerfiles and the lock files that they install from."""

import json
import re

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from services.lock import FLAVOURS, header, lock_file, requirements
from tests.deploy.product import ROOT, options_of

RELOCK = "run `python services/lock.py`"


def pins(flavour):
    """Each locked requirement, with its hashes."""
    lines = lock_file(flavour).read_text().replace("\\\n", "").splitlines()[1:]
    return [(Requirement(pin), hashes) for pin, *hashes in (x.split("--hash=") for x in lines)]


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_the_lock_is_not_behind_pyproject(flavour):
    wanted, locked = requirements(flavour), pins(flavour)
    assert lock_file(flavour).read_text().startswith(header(wanted)), RELOCK
    for each in wanted:
        same = [pin for pin, _ in locked if pin.name == canonicalize_name(each.name)]
        versions = [exact.version for pin in same for exact in pin.specifier]
        assert versions and all(version in each.specifier for version in versions), (each, RELOCK)


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_every_line_is_an_exact_version_with_hashes_and_no_address(flavour):
    for pin, hashes in pins(flavour):
        assert [exact.operator for exact in pin.specifier] == ["=="] and not pin.url
        assert hashes and all(re.fullmatch(r"sha256:[0-9a-f]{64}\s*", each) for each in hashes)


def test_the_gpu_image_differs_only_by_its_runtime():
    cpu, gpu = ({str(pin) for pin, _ in pins(flavour)} for flavour in FLAVOURS)
    assert [Requirement(pin).name for pin in cpu - gpu] == ["onnxruntime"]
    assert "onnxruntime-gpu" in {Requirement(pin).name for pin in gpu - cpu}


def test_each_image_runs_its_own_service():
    dockerfiles = list(ROOT.glob("services/*/*Dockerfile"))
    assert len(dockerfiles) == 5
    for path in dockerfiles:
        command = json.loads(path.read_text().rpartition("\nCMD ")[2])
        options = options_of(command)
        assert path.parent.name in options.get("stages", [command[1]])
        assert options["host"] == "0.0.0.0"
