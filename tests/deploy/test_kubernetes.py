"""The manifests against their schemas, and against the product that they run."""

import copy
import re
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import kubernetes_validate
import pydantic
import pytest

from redraft_core.stage import STAGE_NAMES
from redraft_documents.reports.feedback import DEFAULT_RULES
from redraft_jobs.rpc import GRACE_SECONDS
from redraft_jobs.settings import PREFIX, Settings
from tests.deploy.manifests import VERSIONS, Manifests, selects, validate
from tests.deploy.product import ROOT, options_of, unknown_settings

OURS = ("gateway", *STAGE_NAMES)


@pytest.fixture(scope="module")
def base():
    return Manifests("base")


@pytest.fixture(scope="module")
def example():
    return Manifests("example")


@pytest.fixture(params=["base", "example"])
def manifests(request):
    return request.getfixturevalue(request.param)


def test_the_example_has_every_component():
    listed = (ROOT / "deploy/kubernetes/example/kustomization.yaml").read_text()
    folders = {path.name for path in (ROOT / "deploy/kubernetes/components").iterdir()}
    assert set(re.findall(r"components/(\S+)", listed)) == folders


@pytest.mark.parametrize("version", VERSIONS)
def test_every_resource_fits_its_schema(base, example, version):
    assert {"Deployment", "ScaledObject"} <= {each["kind"] for each in base.resources}
    for resource in base.resources + [r for r in example.resources if r not in base.resources]:
        validate(resource, version)


@pytest.mark.parametrize(
    ("kind", "path", "value"),
    [
        ("Deployment", "spec.template.spec.terminationGracePeriod", 60),
        ("Deployment", "spec.replicas", "two"),
        ("ScaledObject", "spec.minReplicas", 0),
        ("ScaledObject", "spec.min_replica_count", 0),
        ("ScaledObject", "spec.maxReplicaCount", "4"),
        ("ScaledObject", "spec.advanced.horizontalPodAutoscalerConfig.behaviour", {}),
        ("ScaledObject", "spec.scaleTargetRef", {}),
    ],
)
def test_the_schemas_refuse_a_mistake(base, kind, path, value):
    resource = inner = copy.deepcopy(base.of_kind(kind)["classifier"])
    *parents, field = path.split(".")
    for parent in parents:
        inner = inner[parent]
    inner[field] = value
    with pytest.raises((kubernetes_validate.ValidationError, pydantic.ValidationError)):
        validate(resource, VERSIONS[0])


def test_commands_listen_on_the_ports_that_services_and_probes_use(manifests):
    options = options_of(manifests.main("gateway")["command"])
    assert manifests.ports("gateway") == {"http": options["port"], "grpc": options["grpc_port"]}
    [migration] = manifests.pods["gateway"]["spec"]["initContainers"]
    assert options_of(migration["command"]) == {}
    for stage in STAGE_NAMES:
        options = options_of(manifests.main(stage)["command"])
        assert options["stages"] == (stage,) and manifests.ports(stage) == {"grpc": options["port"]}
        assert options["host"] == "$(POD_IP)"
        assert "POD_IP" in manifests.variables(manifests.main(stage))
    for name in OURS:
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            [way] = [way for way in manifests.main(name)[probe].values() if isinstance(way, dict)]
            assert way["port"] in {*manifests.ports(name), *manifests.ports(name).values()}
    for name, service in manifests.of_kind("Service").items():
        selector = {"matchLabels": service["spec"]["selector"]}
        pods = manifests.pods.items()
        assert [each for each, pod in pods if selects(selector, pod["metadata"]["labels"])] == [
            name
        ]
        assert {p["targetPort"]: p["port"] for p in service["spec"]["ports"]} == manifests.ports(
            name
        )


def test_settings_are_real_and_their_paths_are_mounted(manifests, tmp_path):
    for name in OURS:
        container = manifests.main(name)
        variables = manifests.variables(container)
        assert not unknown_settings(variables)
        assert variables["REDRAFT_DATABASE_URL"] is variables["REDRAFT_BROKER_URL"] is None
        mounts = {mount["name"]: mount["mountPath"] for mount in container["volumeMounts"]}
        assert mounts.keys() == {each["name"] for each in manifests.pods[name]["spec"]["volumes"]}
        given = {key.removeprefix(PREFIX).lower(): v for key, v in variables.items() if v}
        for key, value in given.items():
            if value.startswith("/"):
                assert any(PurePosixPath(value).is_relative_to(at) for at in mounts.values())
                given[key] = tmp_path / key
                given[key].touch()
        Settings(**given)


def test_the_gateway_gets_the_feedback_rules_and_no_workers_key(example):
    volumes = {each["name"]: each for each in example.pods["gateway"]["spec"]["volumes"]}
    assert [item["path"] for item in volumes["feedback"]["configMap"]["items"]] == [
        DEFAULT_RULES.name
    ]
    assert [item["key"] for item in volumes["stage-tls"]["secret"]["items"]] == ["tls.crt"]


def test_with_no_worker_a_gateway_passes_its_probes_and_answers_keda(manifests, open_site):
    site, gateway = open_site(), manifests.main("gateway")
    anonymous = site.http_with(None)
    scheme = "https" if "REDRAFT_TLS_CERT" in manifests.variables(gateway) else "http"
    for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
        asked = gateway[probe]["httpGet"]
        assert asked.get("scheme", "HTTP") == scheme.upper()
        assert anonymous.get(asked["path"]).status_code == 200
    [namespace] = manifests.of_kind("Namespace")
    for stage in STAGE_NAMES:
        scaled = manifests.of_kind("ScaledObject")[stage]["spec"]
        assert scaled["scaleTargetRef"] == {"name": stage}
        assert "replicas" not in manifests.of_kind("Deployment")[stage]["spec"]
        [trigger] = scaled["triggers"]
        asked = trigger["metadata"]
        assert (trigger["metricType"], asked["targetValue"]) == ("AverageValue", "1")
        url, port = urlsplit(asked["url"]), manifests.ports("gateway")["http"]
        assert (url.scheme, url.netloc) == (scheme, f"gateway.{namespace}.svc:{port}")
        assert f'needed{{stage="{stage}"}}' in asked["valueLocation"]
        assert f"{asked['valueLocation']} 0.0" in anonymous.get(url.path).text.splitlines()


def test_only_gpu_classifiers_go_to_zero(base, example):
    for manifests, fewest in ((base, [1, 1, 1]), (example, [1, 1, 0])):
        scaled = manifests.of_kind("ScaledObject")
        assert [scaled[stage]["spec"]["minReplicaCount"] for stage in STAGE_NAMES] == fewest
    classifier = example.main("classifier")
    assert classifier["resources"]["limits"]["nvidia.com/gpu"] == "1"
    assert classifier["image"].endswith("redraft-classifier-gpu:1")


def test_pods_are_bounded_restricted_and_given_time_to_stop(manifests):
    for name, pod in manifests.pods.items():
        spec = pod["spec"]
        assert spec["securityContext"]["runAsNonRoot"] and spec["securityContext"]["runAsUser"]
        assert spec["securityContext"]["seccompProfile"] == {"type": "RuntimeDefault"}
        for container in spec["containers"] + spec.get("initContainers", []):
            assert all(
                {"cpu", "memory"} <= container["resources"][each].keys()
                for each in ("requests", "limits")
            )
            assert container["securityContext"] == {
                "allowPrivilegeEscalation": False,
                "readOnlyRootFilesystem": True,
                "capabilities": {"drop": ["ALL"]},
            }
        # Essays wait in temporary files, which must not reach a node's disk.
        folders = [volume["emptyDir"] for volume in spec.get("volumes", []) if "emptyDir" in volume]
        assert all(folder["medium"] == "Memory" and folder["sizeLimit"] for folder in folders)
        if name in OURS:
            assert spec["terminationGracePeriodSeconds"] > 2 * GRACE_SECONDS


def test_the_network_allows_what_the_product_needs_and_nothing_more(base):
    stores = {(name, port) for name in ("postgres", "redis") for port in base.ports(name).values()}
    workers = {(stage, base.ports(stage)["grpc"]) for stage in STAGE_NAMES}
    dns, ports = {("kube-system", 53)}, base.ports("gateway")
    assert base.peers("gateway", "Egress") == stores | workers | dns
    callers = {("redraft-caller", port) for port in ports.values()}
    assert base.peers("gateway", "Ingress") == callers | {("keda", ports["http"])}
    for stage, port in workers:
        assert base.peers(stage, "Egress") == stores | dns
        assert base.peers(stage, "Ingress") == {("gateway", port)}
    for store, port in stores:
        assert not base.peers(store, "Egress")
        assert {name for name, at in base.peers(store, "Ingress") if at == port} == set(OURS)


def test_the_example_opens_one_way_out_for_gateways_alone(base, example):
    opened = {n: example.peers(n, "Egress") - base.peers(n, "Egress") for n in example.pods}
    assert {name: ways for name, ways in opened.items() if ways} == {
        "gateway": {("192.0.2.10/32", 443)}
    }
