apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: check
spec:
  args:
  - name: hash
  metrics:
  - name: error-rate
    initialDelay: 60s
    successCondition: result[0] < 0.01
    provider:
      prometheus:
        address: http://prometheus.monitoring.svc:9090
        query: |
          (sum(rate(http_requests_total{rollouts_pod_template_hash="{{args.hash}}",status=~"5.."}[1m])) or vector(0))
          / sum(rate(http_requests_total{rollouts_pod_template_hash="{{args.hash}}"}[1m]))
