apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: check
spec:
  args:
  - name: hash
  metrics:
  - name: error-rate
    initialDelay: 70s
    interval: 20s
    count: 5
    failureLimit: 2
    successCondition: result[0] < 0.05
    provider:
      prometheus:
        address: http://prometheus.monitoring.svc:9090
        query: |
          (sum(rate(http_requests_total{status=~"5.."}[1m])) or vector(0))
          /
          sum(rate(http_requests_total[1m]))
