# Workers have no Service: gateways find their addresses in the ledger.
apiVersion: apps/v1
kind: Deployment
metadata: { name: any }
spec:
  template:
    spec:
      # A worker finishes its chunk and its calls first.
      terminationGracePeriodSeconds: 120
      containers:
        - name: main
          env:
            - name: POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
          ports:
            - { name: grpc, containerPort: 50051 }
          # The port opens once the model is loaded and the ledger has answered.
          startupProbe: { tcpSocket: { port: grpc }, periodSeconds: 2, failureThreshold: 150 }
          # gRPC health follows the ledger, whose outage a restart would not mend. A worker whose
          # stage hangs exits by itself.
          livenessProbe: { tcpSocket: { port: grpc }, timeoutSeconds: 5 }
          readinessProbe: { grpc: { port: 50051 }, timeoutSeconds: 5 }
      volumes:
        - { name: tmp, emptyDir: { medium: Memory, sizeLimit: 64Mi } }
