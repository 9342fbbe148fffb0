title: 가중치와 파드 수
lessons: [canary-steps, weight-is-pods]
draw:
  replicas: [3, 4, 6, 7, 8]
  weight: [10, 20, 30, 40, 60, 70, 80]
  surge: [0, 1]
  asked: [{version: 새 버전, tag: v2}, {version: 안정 버전, tag: v1}]
---
ask: 트래픽 라우터가 없는 Rollout에 `web:v2`를 배포합니다. 일시 정지했을 때 ${version}(${tag})의 파드는 몇 개일까요?
show: [web.yaml]
unit: 개
read: kubectl get rs -o json | jq '[.items[].spec | select(.template.spec.containers[0].image == "web:${tag}").replicas] | add'
why: 라우터가 없으면 파드 수의 비율로 가중치를 흉내 냅니다. 컨트롤러는 두 버전에 파드를 하나 이상 두면서 가중치에 가까운 조합을 고릅니다. 합계는 `replicas`이고, `maxSurge`가 0이 아니면 하나 더 많을 수 있습니다.
play:
  scenario: 1
  files:
    web.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {name: web}
      spec:
        replicas: ${replicas}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "web:v1"}]
        strategy:
          canary:
            maxSurge: ${surge}
            maxUnavailable: 1
            steps:
            - setWeight: ${weight}
            - pause: {}
  steps:
  - run: kubectl apply -f .
  - settle: true
  - run: kubectl argo rollouts set image web app=web:v2
  - settle: true
