"""Kubernetes manifests as kustomize renders them, with their schemas and their network policy."""

import shutil
import subprocess

import kubernetes_validate
import pytest
import yaml
from cloudcoil.models.keda.v1alpha1 import ScaledObject

from tests.deploy.product import ROOT

# The oldest that docs/kubernetes.md allows, and a recent one.
VERSIONS = ("1.30", "1.37")


def validate(resource, version):
    """Raises on a field that is unknown, missing or of the wrong type."""
    if (resource["apiVersion"], resource["kind"]) == ("keda.sh/v1alpha1", "ScaledObject"):
        ScaledObject.model_validate(resource, extra="forbid", strict=True, by_name=False)
    else:
        kubernetes_validate.validate(resource, version, strict=True)


class Manifests:
    def __init__(self, folder):
        if not shutil.which("kustomize"):
            pytest.skip("kustomize is not installed")
        built = subprocess.run(
            ["kustomize", "build", ROOT / "deploy/kubernetes" / folder], capture_output=True
        )
        assert not built.returncode and not built.stderr, built.stderr
        self.resources = list(yaml.safe_load_all(built.stdout))
        workloads = self.of_kind("Deployment") | self.of_kind("StatefulSet")
        self.pods = {name: each["spec"]["template"] for name, each in workloads.items()}

    def of_kind(self, kind):
        return {each["metadata"]["name"]: each for each in self.resources if each["kind"] == kind}

    def main(self, name):
        [container] = self.pods[name]["spec"]["containers"]
        return container

    def ports(self, name):
        return {port["name"]: port["containerPort"] for port in self.main(name)["ports"]}

    def variables(self, container):
        """One that comes from a Secret or the pod is None."""
        maps = self.of_kind("ConfigMap")
        shared = [maps[each["configMapRef"]["name"]] for each in container.get("envFrom", [])]
        own = {each["name"]: each.get("value") for each in container["env"]}
        return {name: value for each in shared for name, value in each["data"].items()} | own

    def rules(self, name, direction):
        """The rules that bind a pod's Ingress or Egress. It must be isolated in that direction."""
        policies = [
            policy["spec"]
            for policy in self.of_kind("NetworkPolicy").values()
            if direction in policy["spec"]["policyTypes"]
            and selects(policy["spec"]["podSelector"], self.pods[name]["metadata"]["labels"])
        ]
        assert policies
        return [rule for policy in policies for rule in policy.get(direction.lower(), [])]

    def peers(self, name, direction):
        """Who may connect, or be connected to, on which port. Outsiders go by what selects them."""
        found = set()
        for rule in self.rules(name, direction):
            # A rule without peers or ports would allow all of them.
            peers, ports = rule["from" if direction == "Ingress" else "to"], rule["ports"]
            assert peers and ports
            named = [each for peer in peers for each in self._named(peer)]
            found |= {(each, port["port"]) for each in named for port in ports}
        return found

    def _named(self, peer):
        if "ipBlock" in peer:
            return [peer["ipBlock"]["cidr"]]
        if "namespaceSelector" in peer:
            [(label, value)] = peer["namespaceSelector"]["matchLabels"].items()
            return [value if label == "kubernetes.io/metadata.name" else label]
        labels = {name: pod["metadata"]["labels"] for name, pod in self.pods.items()}
        return [name for name in labels if selects(peer["podSelector"], labels[name])]


def selects(selector, labels):
    expressions = selector.get("matchExpressions", [])
    assert all(each["operator"] == "In" for each in expressions)
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        labels.get(each["key"]) in each["values"] for each in expressions
    )
