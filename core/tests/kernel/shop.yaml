scenario: 1
world:
  requestsPerSecond: 50
  images: {"web:v2": {errorRate: 1}}
files:
  app.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: shop, namespace: argocd}
    spec:
      project: default
      source: {repoURL: "https://git.example.com/shop.git", targetRevision: main, path: deploy}
      destination: {server: "https://kubernetes.default.svc", namespace: default}
      syncPolicy:
        automated: {selfHeal: true}
  deploy/check.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: AnalysisTemplate
    metadata: {name: check}
    spec:
      metrics:
      - name: errors
        initialDelay: 20s
        successCondition: result[0] == 0
        provider:
          prometheus:
            address: http://prometheus:9090
            query: sum(rate(http_requests_total{status="500"}[15s])) or vector(0)
  deploy/web.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web}
    spec:
      replicas: 3
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - name: app
            image: web:v1
      strategy:
        canary:
          steps:
          - setWeight: 20
          - analysis:
              templates: [{templateName: check}]
