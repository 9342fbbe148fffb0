scenario: 1
title: 분석이 붙은 카나리
world:
  requestsPerSecond: 100
  images:
    "web:v1": {errorRate: 0}
    "web:v2": {errorRate: 0.3}
    "web:v3": {errorRate: 0}
files:
  web.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata:
      name: web
    spec:
      replicas: 5
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
          - name: app
            image: web:v1
      strategy:
        canary:
          steps:
          - setWeight: 20
          - analysis:
              templates:
              - templateName: error-rate
              args:
              - name: hash
                valueFrom:
                  podTemplateHashValue: Latest
          - setWeight: 60
          - pause: {duration: 10m}
  check.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: AnalysisTemplate
    metadata:
      name: error-rate
    spec:
      args:
      - name: hash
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
            # 5xx가 없으면 시계열도 없으므로 0으로 채웁니다.
            query: |
              (sum(rate(http_requests_total{
                rollouts_pod_template_hash="{{args.hash}}",
                status=~"5.."}[1m])) or vector(0))
              / sum(rate(http_requests_total{
                rollouts_pod_template_hash="{{args.hash}}"}[1m]))
steps:
- run: kubectl apply -f check.yaml
- run: kubectl apply -f web.yaml
- wait: 1m
