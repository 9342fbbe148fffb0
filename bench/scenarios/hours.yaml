scenario: 1
title: SIZE hours of traffic under a background analysis that measures every 10 seconds
world:
  requestsPerSecond: 100
  images: {"web:v2": {errorRate: 0.01}}
files:
  web.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: AnalysisTemplate
    metadata: {name: errors}
    spec:
      metrics:
      - name: error-rate
        initialDelay: 60s
        interval: 10s
        successCondition: result[0] < 0.05
        provider:
          prometheus:
            address: http://prometheus:9090
            query: >-
              sum(rate(http_requests_total{version="v2", status="500"}[1m]))
              / sum(rate(http_requests_total{version="v2"}[1m]))
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web}
    spec:
      replicas: 5
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: "web:v1"}]}
      strategy:
        canary:
          analysis: {templates: [{templateName: errors}]}
          steps: [{setWeight: 20}, {pause: {}}]
steps:
- run: kubectl apply -f web.yaml
- wait: 10s
- run: kubectl argo rollouts set image web app=web:v2
- wait: SIZEh
- expect:
    Rollout: [{status: {phase: Paused}}]
    AnalysisRun: [{status: {phase: Running}}]
