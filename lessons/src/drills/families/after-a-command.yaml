title: 명령 뒤의 선언과 상태
lessons: [rollback-keeps-template, next-change-ships-it, judge-by-stable-rs]
draw:
  tags: [{old: v1, new: v2}, {old: v3, new: v4}, {old: v6, new: v7}, {old: v8, new: v9}]
  weight: [20, 25, 30, 40]
  commands:
  - {first: abort web, second: get rollout web}
  - {first: promote web, second: abort web}
  - {first: abort web, second: undo web}
  - {first: promote web, second: undo web}
  - {first: abort web, second: retry rollout web}
  - {first: promote web, second: get rollout web}
  - {first: promote web, second: promote web}
  - {first: promote web --full, second: get rollout web}
---
ask: "`web:${new}` 이미지를 배포해 첫 `pause`에서 일시 정지했습니다. `kubectl argo rollouts ${first}` 명령을 실행하고, 변화가 멎은 뒤 `kubectl argo rollouts ${second}` 명령을 실행합니다. 다시 변화가 멎었을 때 `spec.template`의 이미지와 상태는 무엇일까요?"
show: [web.yaml]
choices:
- {is: "web:${old} Healthy", say: "${old}, Healthy"}
- {is: "web:${old} Degraded", say: "${old}, Degraded"}
- {is: "web:${new} Healthy", say: "${new}, Healthy"}
- {is: "web:${new} Paused", say: "${new}, Paused"}
- {is: "web:${new} Degraded", say: "${new}, Degraded"}
read: kubectl get rollout web -o jsonpath='{.spec.template.spec.containers[0].image} {.status.phase}'
why: 이 명령들 가운데 `spec.template`을 고치는 것은 `undo`뿐입니다. `abort`는 선언을 그대로 둔 채 Degraded로 만들고, `retry`는 첫 단계부터 다시 시작합니다. `promote`는 일시 정지 하나를, `--full`은 남은 단계를 모두 넘깁니다.
play:
  scenario: 1
  files:
    web.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {name: web}
      spec:
        replicas: 2
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "web:${old}"}]
        strategy:
          canary:
            steps:
            - setWeight: ${weight}
            - pause: {}
            - setWeight: 80
            - pause: {}
  steps:
  - run: kubectl apply -f .
  - settle: true
  - run: kubectl argo rollouts set image web app=web:${new}
  - settle: true
  - run: kubectl argo rollouts ${first}
  - settle: true
  - run: kubectl argo rollouts ${second}
  - settle: true
