title: Sensor가 실행하는 횟수
lessons: [first-event, filters-and-dependencies]
draw:
  pattern: [main, main, ^main, ^main$, main$]
  event: [push, push, push, push, push, pushed]
  a: [main, maintenance, dev]
  b: [not-main, main, release]
  c: [domain, main-v2, Main]
  d: [main, fix/main, remains]
---
ask: EventSource `hook`에는 `push`라는 웹훅 하나가 있습니다. `branch`가 `${a}`, `${b}`, `${c}`, `${d}`인 요청이 차례로 들어옵니다. 트리거는 워크플로를 몇 개 만들까요?
show: [sensor.yaml]
unit: 개
read: kubectl get workflows -o json | jq '.items | length'
why: "`eventName`이 웹훅의 이름과 다르면 Sensor는 아무 이벤트도 받지 못합니다. `string` 필터의 값은 대소문자를 가리는 정규식이어서, `^`와 `$`로 묶지 않은 쪽에는 다른 글자가 붙어도 통과합니다."
play:
  scenario: 1
  files:
    source.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: EventBus
      metadata: {name: default}
      spec: {jetstream: {version: latest}}
      ---
      apiVersion: argoproj.io/v1alpha1
      kind: EventSource
      metadata: {name: hook}
      spec:
        service: {ports: [{port: 12000, targetPort: 12000}]}
        webhook:
          push: {port: "12000", endpoint: /push, method: POST}
    sensor.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Sensor
      metadata: {name: starter}
      spec:
        dependencies:
        - name: code
          eventSourceName: hook
          eventName: ${event}
          filters:
            data: [{path: body.branch, type: string, value: ["${pattern}"]}]
        triggers:
        - template:
            name: build
            k8s:
              operation: create
              source:
                resource:
                  apiVersion: argoproj.io/v1alpha1
                  kind: Workflow
                  metadata: {generateName: build-}
                  spec: {entrypoint: main, templates: [{name: main, suspend: {}}]}
  steps:
  - run: kubectl apply -f .
  - wait: 30s
  - run: |-
      curl -H 'Content-Type: application/json' -d '{"branch": "${a}"}' http://hook-eventsource-svc:12000/push
  - wait: 2s
  - run: |-
      curl -H 'Content-Type: application/json' -d '{"branch": "${b}"}' http://hook-eventsource-svc:12000/push
  - wait: 2s
  - run: |-
      curl -H 'Content-Type: application/json' -d '{"branch": "${c}"}' http://hook-eventsource-svc:12000/push
  - wait: 2s
  - run: |-
      curl -H 'Content-Type: application/json' -d '{"branch": "${d}"}' http://hook-eventsource-svc:12000/push
  - wait: 2s
