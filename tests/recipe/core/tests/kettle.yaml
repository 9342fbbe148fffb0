scenario: 1
files:
  kitchen/kettle.yaml: "{apiVersion: kitchen.example.com/v1, kind: Kettle, metadata: {name: tea}, spec: {colour: red}}"
  misspelt.yaml: "{apiVersion: kitchen.example.com/v1, kind: Kettle, metadata: {name: a}, spec: {liters: 1}}"
  negative.yaml: "{apiVersion: kitchen.example.com/v1, kind: Kettle, metadata: {name: b}, spec: {litres: -1}}"
  app.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: kitchen, namespace: argocd}
    spec:
      project: default
      source: {repoURL: "https://git.example.com/shop.git", path: kitchen}
      destination: {server: "https://kubernetes.default.svc", namespace: default}
      syncPolicy: {automated: {}}
steps:
- run: kubectl apply -f misspelt.yaml
  fails: true
- run: kubectl apply -f negative.yaml
  fails: true
- run: git add kitchen
- run: git commit -m kettle
- run: git push
- run: kubectl apply -f app.yaml
- wait: 30s
- expect:
    Kettle: [{metadata: {name: tea}, spec: {litres: 1}, status: {phase: Heating}}]
    Application: [{metadata: {name: kitchen}, status: {health: {status: Progressing}}}]
- run: "kubectl patch ket tea --type merge -p '{\"spec\": {\"litres\": 3}}'"
  fails: true
- settle: true
- run: kubectl get kettles | grep Boiled
- expect:
    Application: [{metadata: {name: kitchen}, status: {health: {status: Healthy}}}]
