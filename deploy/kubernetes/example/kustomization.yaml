# Copy this folder, name your registry, and delete what you do not want.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: redraft
resources:
  - ../base
  - webhooks.yaml
components:
  - ../components/gpu
  - ../components/tls
  - ../components/stage-tls
  - ../components/model
  - ../components/feedback
configMapGenerator:
  - name: redraft-settings
    behavior: merge
    literals: [REDRAFT_RETENTION_DAYS=30]
images:
  - { name: redraft-gateway, newName: registry.example.edu/redraft-gateway, newTag: "1" }
  - { name: redraft-aligner, newName: registry.example.edu/redraft-aligner, newTag: "1" }
  - { name: redraft-labeler, newName: registry.example.edu/redraft-labeler, newTag: "1" }
  - { name: redraft-classifier, newName: registry.example.edu/redraft-classifier, newTag: "1" }
  - { name: redraft-classifier-gpu, newName: registry.example.edu/redraft-classifier-gpu, newTag: "1" }
