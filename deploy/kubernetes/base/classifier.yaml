# patches/ holds what the stages share. The replicas are KEDA's to set.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: classifier
  labels: { app.kubernetes.io/name: classifier, app.kubernetes.io/component: worker }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: classifier }
  template:
    metadata:
      labels: { app.kubernetes.io/name: classifier, app.kubernetes.io/component: worker }
    spec:
      containers:
        - name: main
          image: redraft-classifier
          command: [redraft, worker, classifier, --host, "$(POD_IP)", --port, "50051"]
          resources:
            requests: { cpu: "2", memory: 512Mi }
            limits: { cpu: "3", memory: 2Gi }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: classifier
spec:
  scaleTargetRef: { name: classifier }
  minReplicaCount: 1
  maxReplicaCount: 20
  triggers:
    - type: metrics-api
      metadata:
        valueLocation: redraft_workers_needed{stage="classifier"}
