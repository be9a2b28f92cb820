# Reports use the feedback.toml in the ConfigMap redraft-feedback.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: { kind: Deployment, name: gateway }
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
                  - { name: REDRAFT_DATA_DIR, value: /etc/redraft/data }
                volumeMounts:
                  - { name: feedback, mountPath: /etc/redraft/data, readOnly: true }
            volumes:
              - name: feedback
                configMap:
                  name: redraft-feedback
                  items: [{ key: feedback.toml, path: feedback.toml }]
