apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: check
spec:
  args:
  - name: hash
  metrics:
  - name: error-rate
    initialDelay: 20s
    interval: 10s
    count: 3
    successCondition: result[0] < 0.05
    provider:
      prometheus:
        address: http://prometheus.monitoring.svc:9090
        query: |
          (sum(http_requests_total{
            rollouts_pod_template_hash="{{args.hash}}",
            status=~"5.."}) or vector(0))
          /
          sum(http_requests_total{
            rollouts_pod_template_hash="{{args.hash}}"})
