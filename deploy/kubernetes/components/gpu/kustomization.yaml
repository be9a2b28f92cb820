# Classifiers on NVIDIA GPUs, and none while there is no work.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: { kind: Deployment, name: classifier }
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: any }
      spec:
        template:
          spec:
            tolerations:
              - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
            containers:
              - name: main
                image: redraft-classifier-gpu
                env:
                  - { name: REDRAFT_DEVICE, value: cuda }
                resources:
                  requests: { memory: 4Gi }
                  limits: { memory: 8Gi, nvidia.com/gpu: "1" }
  # A new pod would wait for the GPU that the old one holds.
  - target: { kind: Deployment, name: classifier }
    patch: |
      - op: add
        path: /spec/strategy
        value: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } }
  - target: { kind: ScaledObject, name: classifier }
    patch: |
      - { op: replace, path: /spec/minReplicaCount, value: 0 }
      - { op: replace, path: /spec/maxReplicaCount, value: 4 }
