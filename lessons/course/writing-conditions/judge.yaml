apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: judge
spec:
  metrics:
  - name: error-rate
    successCondition: result <= 0.05
    provider:
      prometheus:
        address: http://prometheus.monitoring.svc:9090
        query: error_rate
