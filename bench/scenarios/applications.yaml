scenario: 1
title: SIZE Applications, each with a folder of its own, that sync and then poll for ten minutes
files:
# each
  web-THIS/web.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web-THIS}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web-THIS}}
      template:
        metadata: {labels: {app: web-THIS}}
        spec: {containers: [{name: app, image: "web:v1"}]}
      strategy: {canary: {}}
# end
  apps.yaml: |
# each
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: web-THIS, namespace: argocd}
    spec:
      project: default
      source: {repoURL: "https://git.example.com/shop.git", targetRevision: main, path: web-THIS}
      destination: {server: "https://kubernetes.default.svc", namespace: default}
      syncPolicy: {automated: {}}
# end
steps:
- run: git add .
- run: git commit -m apps
- run: git push
- run: kubectl apply -f apps.yaml
- wait: 10m
- run: kubectl argo rollouts status web-SIZE --timeout 1s
