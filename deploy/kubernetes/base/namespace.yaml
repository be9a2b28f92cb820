apiVersion: v1
kind: Namespace
metadata:
  name: redraft
  labels:
    pod-security.kubernetes.io/enforce: restricted
