# patches/ holds what the stages share. The replicas are KEDA's to set.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: labeler
  labels: { app.kubernetes.io/name: labeler, app.kubernetes.io/component: worker }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: labeler }
  template:
    metadata:
      labels: { app.kubernetes.io/name: labeler, app.kubernetes.io/component: worker }
    spec:
      containers:
        - name: main
          image: redraft-labeler
          command: [redraft, worker, labeler, --host, "$(POD_IP)", --port, "50051"]
          resources:
            requests: { cpu: "1", memory: 256Mi }
            limits: { cpu: "2", memory: 1Gi }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: labeler
spec:
  scaleTargetRef: { name: labeler }
  minReplicaCount: 1
  maxReplicaCount: 20
  triggers:
    - type: metrics-api
      metadata:
        valueLocation: redraft_workers_needed{stage="labeler"}
