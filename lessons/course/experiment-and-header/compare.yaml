apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: compare
spec:
  args:
  - name: baseline
  - name: canary
  metrics:
  - name: extra-error-rate
    initialDelay: 60s
    successCondition: result[0] < 0.03
    provider:
      prometheus:
        address: http://prometheus.monitoring.svc:9090
        query: |
          (sum(rate(http_requests_total{rollouts_pod_template_hash="{{args.canary}}", status=~"5.."}[1m])) or vector(0))
          / sum(rate(http_requests_total{rollouts_pod_template_hash="{{args.canary}}"}[1m]))
          -
          (sum(rate(http_requests_total{rollouts_pod_template_hash="{{args.baseline}}", status=~"5.."}[1m])) or vector(0))
          / sum(rate(http_requests_total{rollouts_pod_template_hash="{{args.baseline}}"}[1m]))
