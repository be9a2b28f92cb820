"""The rules in tests/conftest.py hold."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from pytest_socket import SocketConnectBlockedError


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux answers on all of 127/8")
@pytest.mark.filterwarnings("ignore:A test tried to use socket")
def test_no_address_but_the_listed_loopback_can_be_reached():
    with (
        socket.create_server(("127.0.0.2", 0)) as unlisted,
        pytest.raises(SocketConnectBlockedError),
    ):
        socket.create_connection(unlisted.getsockname())


def test_a_skip_fails_in_ci_only(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "conftest.py", tmp_path)
    (tmp_path / "test_one.py").write_text("import pytest\ndef test_one(): pytest.skip('no')")
    (tmp_path / "test_all.py").write_text("import pytest\npytest.importorskip('not_installed')")
    for ci, summary in (("true", "1 failed, 1 error"), ("", "2 skipped")):
        run = subprocess.run(
            [sys.executable, "-m", "pytest", "--continue-on-collection-errors"],
            env=os.environ | {"CI": ci, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert summary in run.stdout
