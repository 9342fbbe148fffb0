scenario: 1
title: A first deploy and a whole canary update of SIZE replicas, under traffic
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
        canary:
          steps: [{setWeight: 20}, {pause: {duration: 30s}}, {setWeight: 60}, {pause: {duration: 30s}}]
steps:
- run: kubectl apply -f web.yaml
- settle: true
- run: kubectl argo rollouts set image web app=web:v2
- settle: true
- expect:
    Rollout: [{status: {phase: Healthy, stableRS: HASH2, availableReplicas: SIZE}}]
