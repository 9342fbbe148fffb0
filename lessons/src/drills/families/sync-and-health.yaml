title: 명령 뒤의 Sync와 Health
lessons: [synced-but-degraded, rollback-loop, sync-and-health]
draw:
  replicas: [1, 2, 3]
  policy: ["{}", "{automated: {selfHeal: false}}", "{automated: {selfHeal: true}}"]
  command:
  - kubectl scale deployment web --replicas=4
  - kubectl set image deployment/web app=web:v2
  - kubectl set image deployment/web app=web:broken
  - kubectl label deployment web team=shop
  - sed -i s/:v1/:v2/ deploy/web.yaml && git commit -am v2 && git push
  - sed -i s/:v1/:broken/ deploy/web.yaml && git commit -am broken && git push
---
ask: 이 Application은 Synced, Healthy입니다. `web:v2`는 정상이고 `web:broken`은 받을 수 없는 이미지입니다. `${command}` 명령을 실행하고 15분이 지나면 어떤 상태일까요?
show: [app.yaml, deploy/web.yaml]
choices:
- {is: Synced Healthy, say: "Synced, Healthy"}
- {is: Synced Degraded, say: "Synced, Degraded"}
- {is: OutOfSync Healthy, say: "OutOfSync, Healthy"}
- {is: OutOfSync Degraded, say: "OutOfSync, Degraded"}
read: kubectl get application shop -n argocd -o jsonpath='{.status.sync.status} {.status.health.status}'
why: Sync는 Git에 적은 필드가 클러스터와 같은지를, Health는 클러스터에 있는 것이 잘 도는지를 봅니다. Git에 없는 레이블을 더한 것은 차이가 아닙니다. `automated`는 새 커밋을 적용하고, 손으로 바꾼 값은 `selfHeal`을 켜야 되돌립니다. 10분 동안 진행하지 못한 Deployment는 Degraded입니다.
play:
  scenario: 1
  world:
    images: {"web:broken": {fault: ImagePullBackOff}}
  files:
    app.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop, namespace: argocd}
      spec:
        project: default
        source: {repoURL: "https://git.example.com/shop.git", targetRevision: main, path: deploy}
        destination: {server: "https://kubernetes.default.svc", namespace: default}
        syncPolicy: ${policy}
    deploy/web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: ${replicas}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "web:v1"}]
  steps:
  - run: git add . && git commit -m first && git push
  - run: kubectl apply -f app.yaml
  - settle: true
  - run: argocd app sync shop
  - settle: true
  - run: ${command}
  - wait: 15m
