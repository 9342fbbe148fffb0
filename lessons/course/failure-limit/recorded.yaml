apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: check
spec:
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
        query: web:error_ratio
