# Needs KEDA and the Secret redraft-secrets. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# The address in patches/scaled-object.yaml names it too.
namespace: redraft
resources:
  - namespace.yaml
  - network-policies.yaml
  - postgres.yaml
  - redis.yaml
  - gateway.yaml
  - aligner.yaml
  - labeler.yaml
  - classifier.yaml
configMapGenerator:
  - name: redraft-settings
    literals: [REDRAFT_DRAIN_SECONDS=120, REDRAFT_SCALE_DOWN_SECONDS=300]
patches:
  - path: patches/pod.yaml
    target: { kind: Deployment|StatefulSet }
  - path: patches/redraft.yaml
    target: { kind: Deployment, name: gateway|aligner|labeler|classifier }
  - path: patches/worker.yaml
    target: { kind: Deployment, labelSelector: app.kubernetes.io/component=worker }
  - path: patches/scaled-object.yaml
    target: { kind: ScaledObject }
