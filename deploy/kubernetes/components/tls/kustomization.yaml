# The gateway's ports use the TLS Secret redraft-tls.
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
                  - { name: REDRAFT_TLS_CERT, value: /etc/redraft/tls/tls.crt }
                  - { name: REDRAFT_TLS_KEY, value: /etc/redraft/tls/tls.key }
                startupProbe: { httpGet: { scheme: HTTPS } }
                livenessProbe: { httpGet: { scheme: HTTPS } }
                readinessProbe: { httpGet: { scheme: HTTPS } }
                volumeMounts:
                  - { name: tls, mountPath: /etc/redraft/tls, readOnly: true }
            volumes:
              - { name: tls, secret: { secretName: redraft-tls } }
  # The certificate need not bear the Service's name. KEDA sends no secret, and reads only counts.
  - target: { kind: ScaledObject }
    patch: |
      - op: replace
        path: /spec/triggers/0/metadata/url
        value: https://gateway.redraft.svc:8000/metrics
      - op: add
        path: /spec/triggers/0/metadata/unsafeSsl
        value: "true"
