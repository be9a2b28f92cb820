import json

import pytest

from redraft_core.bundle import MANIFEST, SHIPPED, Bundle, write_bundle
from redraft_core.errors import SetupError


@pytest.fixture
def bundle(tmp_path):
    return write_bundle(tmp_path, "toy", {"a": b"1", "b": b"2"}, [], optional=["b"])


def test_the_shipped_bundle_is_whole_small_and_credited():
    shipped = Bundle()
    assert sum(len(shipped.read(name)) for name in shipped.files) < 45e6
    assert {path.name for path in SHIPPED.iterdir()} == {MANIFEST, *shipped.files}
    assert any("CC BY" in source.licence for source in shipped.manifest.sources)


def test_the_setting_names_another_bundle(bundle, monkeypatch):
    monkeypatch.setenv("REDRAFT_MODEL", str(bundle.folder))
    assert Bundle().id == bundle.id


def test_without_an_optional_file_it_is_another_model(bundle):
    (bundle.folder / "b").unlink()
    lighter = Bundle(bundle.folder)
    assert list(lighter.files) == ["a"]
    assert lighter.id != bundle.id


def test_a_damaged_file_is_refused(bundle):
    (bundle.folder / "a").write_bytes(b"9")
    with pytest.raises(SetupError, match="a is damaged"):
        bundle.read("a")


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 3}, "format 3"), ({"labels": []}, "labels"), ({"files": 1}, "malformed")],
)
def test_a_manifest_that_does_not_fit_is_refused(bundle, change, cause):
    path = bundle.folder / MANIFEST
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(SetupError, match=cause):
        Bundle(bundle.folder)
