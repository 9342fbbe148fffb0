apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: gate
spec:
  args:
  - name: service
  metrics:
  - name: error-rate
    initialDelay: 70s
    interval: 20s
    count: 2
    successCondition: result[0] < 0.03
    provider:
      prometheus:
        address: http://prometheus.monitoring.svc:9090
        query: |
          (sum(rate(istio_requests_total{
            reporter="source",
            destination_service_name=~"{{args.service}}",
            response_code=~"5.."}[1m])) or vector(0))
          /
          sum(rate(istio_requests_total{
            reporter="source",
            destination_service_name=~"{{args.service}}"}[1m]))
