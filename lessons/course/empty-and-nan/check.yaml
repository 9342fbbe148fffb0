apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: check
spec:
  args:
  - name: version
  metrics:
  - name: error-rate
    initialDelay: 30s
    interval: 20s
    count: 5
    failureLimit: 2
    successCondition: result[0] < 0.05
    provider:
      prometheus:
        address: http://prometheus.monitoring.svc:9090
        query: |
          sum(rate(http_requests_total{
            version="{{args.version}}",
            status=~"5.."}[1m]))
          /
          sum(rate(http_requests_total{
            version="{{args.version}}"}[1m]))
