# The figure is a number of workers, and holds its peak for REDRAFT_SCALE_DOWN_SECONDS. So the
# target is 1, and little more waiting is added here.
- op: add
  path: /spec/pollingInterval
  value: 5
- op: add
  path: /spec/cooldownPeriod
  value: 30
- op: add
  path: /spec/advanced
  value:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: { stabilizationWindowSeconds: 30 }
- op: add
  path: /spec/triggers/0/metricType
  value: AverageValue
- op: add
  path: /spec/triggers/0/metadata/targetValue
  value: "1"
- op: add
  path: /spec/triggers/0/metadata/format
  value: prometheus
- op: add
  path: /spec/triggers/0/metadata/url
  value: http://gateway.redraft.svc:8000/metrics
