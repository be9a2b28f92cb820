# The gateway and the workers.
apiVersion: apps/v1
kind: Deployment
metadata: { name: any }
spec:
  template:
    spec:
      # As process 1, a program that is still loading would ignore SIGTERM.
      shareProcessNamespace: true
      securityContext: { runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001 }
      containers:
        - name: main
          envFrom:
            - configMapRef: { name: redraft-settings }
          env:
            - name: REDRAFT_DATABASE_URL
              valueFrom: { secretKeyRef: { name: redraft-secrets, key: REDRAFT_DATABASE_URL } }
            - name: REDRAFT_BROKER_URL
              valueFrom: { secretKeyRef: { name: redraft-secrets, key: REDRAFT_BROKER_URL } }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
