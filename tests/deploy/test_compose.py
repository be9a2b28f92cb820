"""The Compose files, as `docker-compose config` renders them."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from redraft_core.stage import STAGE_NAMES
from redraft_documents.reports.feedback import DEFAULT_RULES
from tests.deploy.product import ROOT, unknown_settings

PASSWORDS = {"POSTGRES_PASSWORD": "a", "REDIS_PASSWORD": "b"}
MOUNTS = sorted(ROOT.glob("deploy/compose/*.yml"))
PATHS = ("TLS_CERT", "TLS_KEY", "STAGE_TLS_CERT", "STAGE_TLS_KEY", "MODEL", "FEEDBACK_RULES")


def compose(*more, **variables):
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not installed")
    files = [part for name in ("docker-compose.yml", *more) for part in ("-f", ROOT / name)]
    return subprocess.run(
        ["docker-compose", "--env-file", os.devnull, *files, "config", "--format", "json"],
        env={"PATH": os.environ["PATH"], **variables},
        capture_output=True,
    )


def rendered(*more, **variables):
    accepted = compose(*more, **PASSWORDS, **variables)
    assert accepted.returncode == 0, accepted.stderr
    return json.loads(accepted.stdout)


@pytest.mark.parametrize("gpu", [[], ["docker-compose.gpu.yml"]], ids=["cpu", "gpu"])
def test_compose_accepts_the_files_and_publishes_only_the_gateway(gpu):
    services = rendered(*gpu)["services"]
    assert services.keys() == {"gateway", *STAGE_NAMES, "postgres", "redis"}
    assert [name for name, service in services.items() if "ports" in service] == ["gateway"]
    for service in services.values():
        assert all(":size=" in folder for folder in service.get("tmpfs", []))
        assert service["healthcheck"]["test"] and "container_name" not in service
        assert "user" in service or "\nUSER " in (ROOT / service["build"]["dockerfile"]).read_text()
    assert services["gateway"]["tmpfs"] == ["/tmp:size=2g"]
    assert ("devices" in json.dumps(services["classifier"])) == bool(gpu)


def test_compose_has_no_default_password_or_path():
    for given in PASSWORDS:
        assert b"put it in .env" in compose(**{given: "a"}).stderr
    for mount in MOUNTS:
        assert b"put its path in .env" in compose(mount, **PASSWORDS).stderr


def test_each_setting_names_the_file_that_is_mounted_for_it():
    config = rendered(*MOUNTS, **{name: f"/school/{name}" for name in PATHS})

    def files_of(name):
        """The host's files that the service's settings lead to, and any others that it has."""
        service = config["services"][name]
        assert not unknown_settings(service["environment"])
        assert all(volume["read_only"] for volume in service["volumes"])
        mounted = {volume["target"]: volume["source"] for volume in service["volumes"]}
        mounted |= {s["target"]: config["secrets"][s["source"]]["file"] for s in service["secrets"]}
        settings = {path: name for name, path in service["environment"].items()}
        if data_dir := service["environment"].get("REDRAFT_DATA_DIR"):
            settings[f"{data_dir}/{DEFAULT_RULES.name}"] = "REDRAFT_FEEDBACK_RULES"
        for target, source in mounted.items():
            assert settings[target] == source.replace("/school/", "REDRAFT_")
        return {source.removeprefix("/school/") for source in mounted.values()}

    assert files_of("gateway") == {"TLS_CERT", "TLS_KEY", "STAGE_TLS_CERT", "FEEDBACK_RULES"}
    for stage in STAGE_NAMES:
        assert files_of(stage) == {"STAGE_TLS_CERT", "STAGE_TLS_KEY", "MODEL"}


def test_the_gateways_health_check_passes_only_when_it_is_ready(open_site):
    check = rendered()["services"]["gateway"]["healthcheck"]["test"][-1]
    site = open_site()
    command = [sys.executable, "-c", check.replace("8000", site.url.rpartition(":")[2])]
    assert subprocess.run(command).returncode == 0
    site.close()
    assert subprocess.run(command, capture_output=True).returncode == 1
