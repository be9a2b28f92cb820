# patches/ holds what the stages share. The replicas are KEDA's to set.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: aligner
  labels: { app.kubernetes.io/name: aligner, app.kubernetes.io/component: worker }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: aligner }
  template:
    metadata:
      labels: { app.kubernetes.io/name: aligner, app.kubernetes.io/component: worker }
    spec:
      containers:
        - name: main
          image: redraft-aligner
          command: [redraft, worker, aligner, --host, "$(POD_IP)", --port, "50051"]
          resources:
            requests: { cpu: "1", memory: 256Mi }
            limits: { cpu: "2", memory: 1Gi }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: aligner
spec:
  scaleTargetRef: { name: aligner }
  minReplicaCount: 1
  maxReplicaCount: 10
  triggers:
    - type: metrics-api
      metadata:
        valueLocation: redraft_workers_needed{stage="aligner"}
