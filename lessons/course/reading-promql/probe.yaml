apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: probe
spec:
  metrics:
  - name: value
    provider:
      prometheus:
        address: http://prometheus.monitoring.svc:9090
        query: |
          http_requests_total
