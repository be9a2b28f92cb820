apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
spec:
  serviceName: postgres
  selector:
    matchLabels: { app.kubernetes.io/name: postgres }
  template:
    metadata:
      labels: { app.kubernetes.io/name: postgres }
    spec:
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: main
          image: postgres:17
          # Its errors may otherwise quote a row, and so an essay.
          args: [postgres, -c, log_error_verbosity=terse, -c, max_connections=300]
          env:
            - { name: POSTGRES_USER, value: redraft }
            - name: POSTGRES_PASSWORD
              valueFrom: { secretKeyRef: { name: redraft-secrets, key: POSTGRES_PASSWORD } }
            # A volume's root is not empty, nor this user's.
            - { name: PGDATA, value: /var/lib/postgresql/data/ledger }
          ports:
            - { name: postgres, containerPort: 5432 }
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { cpu: "4", memory: 4Gi }
          # No liveness probe: it would cut a long crash recovery short.
          readinessProbe:
            exec: { command: [pg_isready, --host=127.0.0.1, --username=redraft] }
            timeoutSeconds: 5
          volumeMounts:
            - { name: ledger, mountPath: /var/lib/postgresql/data }
            - { name: socket, mountPath: /var/run/postgresql }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: socket, emptyDir: { medium: Memory, sizeLimit: 1Mi } }
        - { name: tmp, emptyDir: { medium: Memory, sizeLimit: 64Mi } }
  volumeClaimTemplates:
    - metadata: { name: ledger }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 50Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  selector: { app.kubernetes.io/name: postgres }
  ports:
    - { name: postgres, port: 5432, targetPort: postgres }
