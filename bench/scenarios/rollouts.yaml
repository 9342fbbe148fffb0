scenario: 1
title: SIZE Rollouts, each with its Service, deployed and then updated under traffic
world: {requestsPerSecond: 100}
files:
  v1.yaml: |
# each
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web-THIS}
    spec: {selector: {app: web-THIS}, ports: [{port: 80}]}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web-THIS}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web-THIS}}
      template:
        metadata: {labels: {app: web-THIS}}
        spec: {containers: [{name: app, image: "web:v1"}]}
      strategy:
        canary:
          stableService: web-THIS
          steps: [{setWeight: 30}, {pause: {duration: 30s}}]
# end
  v2.yaml: |
# each
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web-THIS}
    spec: {selector: {app: web-THIS}, ports: [{port: 80}]}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web-THIS}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web-THIS}}
      template:
        metadata: {labels: {app: web-THIS}}
        spec: {containers: [{name: app, image: "web:v2"}]}
      strategy:
        canary:
          stableService: web-THIS
          steps: [{setWeight: 30}, {pause: {duration: 30s}}]
# end
steps:
- run: kubectl apply -f v1.yaml
- settle: true
- run: kubectl apply -f v2.yaml
- settle: true
- run: kubectl argo rollouts status web-SIZE --timeout 1s
