title: 웨이브와 훅의 순서
lessons: [waves-and-hooks]
draw:
  api: [-3, 2, 10]
  cache: [-2, 1, 9]
  task: [-5, -1, 3, 20]
  hook: [PreSync, Sync, PostSync]
  asked: [api, cache, db, task]
---
ask: Argo CD가 이 네 오브젝트를 처음으로 동기화합니다. `${asked}` 오브젝트는 몇 번째로 만들어질까요?
show: [deploy/all.yaml]
unit: 번째
read: kubectl get application shop -n argocd -o json | jq '[.status.operationState.syncResult.resources[].name] | index("${asked}") | values + 1'
why: PreSync, Sync, PostSync의 순서가 먼저이고, 그 안에서 웨이브가 작은 것부터 적용합니다. 훅이 아닌 오브젝트는 Sync에 속하고, 웨이브를 적지 않으면 0입니다.
play:
  scenario: 1
  files:
    app.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop, namespace: argocd}
      spec:
        project: default
        source: {repoURL: "https://git.example.com/shop.git", targetRevision: main, path: deploy}
        destination: {server: "https://kubernetes.default.svc", namespace: default}
        syncPolicy: {}
    deploy/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: api
        annotations: {argocd.argoproj.io/sync-wave: "${api}"}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: cache
        annotations: {argocd.argoproj.io/sync-wave: "${cache}"}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: db
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: task
        annotations: {argocd.argoproj.io/sync-wave: "${task}", argocd.argoproj.io/hook: ${hook}}
  steps:
  - run: git add . && git commit -m first && git push
  - run: kubectl apply -f app.yaml
  - settle: true
  - run: argocd app sync shop
  - settle: true
