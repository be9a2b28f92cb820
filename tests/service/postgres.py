"""A PostgreSQL server of the tests' own, on loopback."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg

from redraft_evaluation.benchmarks.service_processes import LOOPBACK, Process, free_port, wait_until


def find_programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    return initdb and Path(initdb).resolve().parent


class Postgres:
    def __init__(self, programs, folder):
        # PostgreSQL refuses to run as root. Popen's `user` would fork, which can crash gRPC.
        as_owner = ["setpriv", "--reuid=nobody"] if os.geteuid() == 0 else []
        if as_owner:
            shutil.chown(folder, "nobody")
        data, port = folder / "data", free_port()
        initdb = [programs / "initdb", "-D", data, "-U", "tests", "-A", "trust", "-N", "-E", "UTF8"]
        subprocess.run(
            [*as_owner, *initdb, "--locale=C"], check=True, capture_output=True, cwd=folder
        )
        self.programs = programs
        self._address = f"postgresql://tests@{LOOPBACK}:{port}"
        command = [programs / "postgres", "-D", data, "-h", LOOPBACK, "-p", port, "-k", ""]
        # Only a crash of the whole machine needs fsync.
        self.process = Process([*as_owner, *command, "-F"], folder / "postgres.log", cwd=folder)
        wait_until(self._answers, "PostgreSQL")

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(f"{self._address}/postgres"):
            return True

    def create_database(self):
        """An empty schema, which looks the same and takes a few files instead of hundreds."""
        name = f"test_{secrets.token_hex(6)}"
        with psycopg.connect(f"{self._address}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{self._address}/postgres?options=-csearch_path%3D{name}"

    @contextmanager
    def frozen(self):
        server = psutil.Process(self.process.child.pid)
        server.suspend()
        backends = server.children()
        for backend in backends:
            with suppress(psutil.NoSuchProcess):
                backend.suspend()
        try:
            yield
        finally:
            for process in [*backends, server]:
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def crash(self):
        """An immediate shutdown: no checkpoint, so the next start is a crash recovery."""
        self.process.child.send_signal(signal.SIGQUIT)
        self.process.child.wait()

    def start(self):
        self.process.start()
        wait_until(self._answers, "PostgreSQL")


@contextmanager
def running_postgres(programs):
    # Not under pytest's folders, which only their owner may enter.
    with tempfile.TemporaryDirectory(prefix="redraft-postgres-") as folder:
        server = Postgres(programs, Path(folder))
        try:
            yield server
        finally:
            server.crash()
