scenario: 1
title: A Deployment of SIZE replicas that is updated one pod at a time, under traffic
world: {requestsPerSecond: 100}
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: SIZE
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: "web:v1"}]}
      strategy:
        rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
steps:
- run: kubectl apply -f web.yaml
- settle: true
- edit: {file: web.yaml, replace: "web:v1", with: "web:v2"}
- run: kubectl apply -f web.yaml
- settle: true
- expect:
    Deployment: [{status: {observedGeneration: 2, replicas: SIZE, updatedReplicas: SIZE, availableReplicas: SIZE}}]
