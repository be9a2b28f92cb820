# Workers load the bundle in the PersistentVolumeClaim redraft-model, which many nodes must read.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: { kind: Deployment, labelSelector: app.kubernetes.io/component=worker }
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: any }
      spec:
        template:
          spec:
            containers:
              - name: main
                env:
                  - { name: REDRAFT_MODEL, value: /etc/redraft/model }
                volumeMounts:
                  - { name: model, mountPath: /etc/redraft/model, readOnly: true }
            volumes:
              - { name: model, persistentVolumeClaim: { claimName: redraft-model, readOnly: true } }
