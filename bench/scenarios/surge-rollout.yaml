scenario: 1
title: A Rollout of SIZE replicas that is updated one pod at a time, under traffic
world: {requestsPerSecond: 100}
files:
  web.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web}
    spec:
      replicas: SIZE
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: "web:v1"}]}
      strategy:
        canary: {maxSurge: 1, maxUnavailable: 0}
steps:
- run: kubectl apply -f web.yaml
- settle: true
- edit: {file: web.yaml, replace: "web:v1", with: "web:v2"}
- run: kubectl apply -f web.yaml
- settle: true
- expect:
    Rollout: [{status: {phase: Healthy, stableRS: HASH2, replicas: SIZE, updatedReplicas: SIZE, availableReplicas: SIZE}}]
