# Gateways reach workers over TLS, with the TLS Secret redraft-stage-tls.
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
                  - { name: REDRAFT_STAGE_TLS_CERT, value: /etc/redraft/stage-tls/tls.crt }
                volumeMounts:
                  - { name: stage-tls, mountPath: /etc/redraft/stage-tls, readOnly: true }
            volumes:
              - name: stage-tls
                secret:
                  secretName: redraft-stage-tls
                  items: [{ key: tls.crt, path: tls.crt }]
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
                  - { name: REDRAFT_STAGE_TLS_CERT, value: /etc/redraft/stage-tls/tls.crt }
                  - { name: REDRAFT_STAGE_TLS_KEY, value: /etc/redraft/stage-tls/tls.key }
                # The kubelet's gRPC probe speaks no TLS.
                readinessProbe: { grpc: null, tcpSocket: { port: grpc } }
                volumeMounts:
                  - { name: stage-tls, mountPath: /etc/redraft/stage-tls, readOnly: true }
            volumes:
              - { name: stage-tls, secret: { secretName: redraft-stage-tls } }
