# It holds nothing that the ledger lacks, so it saves nothing.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: redis
spec:
  replicas: 1
  # Two at once would each have some of the workers.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/name: redis }
  template:
    metadata:
      labels: { app.kubernetes.io/name: redis }
    spec:
      securityContext: { runAsUser: 999, runAsGroup: 999 }
      containers:
        - name: main
          image: redis:7
          command: [sh, -c, 'exec redis-server --save "" --requirepass "$REDISCLI_AUTH"']
          env:
            - name: REDISCLI_AUTH
              valueFrom: { secretKeyRef: { name: redraft-secrets, key: REDIS_PASSWORD } }
          ports:
            - { name: redis, containerPort: 6379 }
          resources:
            requests: { cpu: 100m, memory: 64Mi }
            limits: { cpu: "1", memory: 256Mi }
          livenessProbe: { tcpSocket: { port: redis }, timeoutSeconds: 5 }
          readinessProbe:
            exec: { command: [sh, -c, redis-cli ping | grep -q PONG] }
            timeoutSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: redis
spec:
  selector: { app.kubernetes.io/name: redis }
  ports:
    - { name: redis, port: 6379, targetPort: redis }
