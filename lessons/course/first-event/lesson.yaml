panels: [events, workflow]
files:
- {name: sensor.yaml, from: event-sensor.yaml}
- {name: hook.yaml, from: event-hook.yaml}
- {name: bus.yaml, from: event-bus.yaml}
- {name: ship.yaml, from: event-ship.yaml}
setup: [apply: bus.yaml, apply: ship.yaml, settle, apply: hook.yaml, settle]

stages:
- id: connect
  title: 요청에서 워크플로까지
  situation: |
    이미지가 올라올 때마다 사람이 [[워크플로]]를 제출하고 있습니다. 이 일을 Argo Events에 맡깁니다.
    [[EventSource]]가 [[웹훅]] 요청을 이벤트로 바꿔 [[EventBus]]에 보내면, [[Sensor]]가 읽고 워크플로를 만듭니다.

    EventBus와 EventSource는 이미 돌고 있고 `sensor.yaml`은 아직 적용하지 않았습니다. 워크플로는 요청에 담긴 태그를 출력합니다.
  predict:
    ask: 요청을 두 번 보낸 뒤에 Sensor를 적용하고, 파드가 뜨면 한 번 더 보냅니다. 워크플로는 모두 몇 개 생길까요?
    steps:
    - 'curl -H "Content-Type: application/json" -d ''{"tag":"v1"}'' hook-eventsource-svc:12000/push'
    - &v2 'curl -H "Content-Type: application/json" -d ''{"tag":"v2"}'' hook-eventsource-svc:12000/push'
    - 5s
    - apply: sensor.yaml
    - settle
    - &v3 'curl -H "Content-Type: application/json" -d ''{"tag":"v3"}'' hook-eventsource-svc:12000/push'
    - settle
    number: len(workflows)
    unit: 개
    why: 새 Sensor는 구독을 시작한 뒤의 이벤트만 받습니다. 먼저 보낸 두 요청도 응답은 success였지만 워크플로가 되지 않았습니다.
  task: |
    `sensor.yaml`을 ‘적용’하고, Sensor의 파드가 뜰 때까지 ‘다음 변화’를 누르세요.
    그다음 요청을 보내고 [이벤트 그림](panel:events)에서 어디를 거치는지 따라가세요.

    ```sh
    curl -H 'Content-Type: application/json' -d '{"tag":"v3"}' hook-eventsource-svc:12000/push
    ```
  goals:
  - name: Sensor가 배포됩니다
    now: any(values(Sensor), any(.status.conditions, .type == 'Deployed' && .status == 'True'))
    seen: 배포된 Sensor가 없습니다.
  - name: Sensor가 만든 워크플로가 v3를 출력합니다
    now: &shipped >
      any(workflows, .phase == 'Succeeded' && .logs == ['v3'] &&
        Workflow[.name].metadata.labels['events.argoproj.io/sensor'] != nil)
    seen: 워크플로는 ${len(workflows)}개입니다.
    advice:
    - when: len(Sensor) > 0 && len(workflows) == 0 && settled
      say: Sensor가 이벤트를 기다리고 있습니다. 파드가 뜨기 전에 요청을 보냈다면 다시 보내세요.
    - when: workflow.phase == 'Succeeded'
      say: 워크플로를 직접 제출하지 말고, 태그가 v3인 요청을 보내세요.
  hints:
  - Sensor의 `dependencies`는 기다릴 이벤트이고, `triggers`는 이벤트가 오면 할 일입니다.
  - Sensor를 적용하고 ‘끝까지’를 누른 뒤 `curl` 명령을 실행하세요. 그다음 한 번 더 ‘끝까지’를 누릅니다.
  solution: [apply: sensor.yaml, settle, *v3, settle]
  alternatives:
    too early, then again: [*v3, apply: sensor.yaml, settle, *v3, settle]
  shortcuts:
    the request first: [*v3, 5s, apply: sensor.yaml]
    submit by hand: [apply: sensor.yaml, argo submit --from workflowtemplate/ship -p tag=v3]
  myth:
    said: 웹훅이 성공으로 응답했으면 워크플로도 시작된 것입니다.
    actual: EventSource는 이벤트를 EventBus에 보내고 응답합니다. 그 이벤트를 읽는 Sensor가 있는지는 모릅니다.
  remember: 이벤트는 EventSource, EventBus, Sensor 순서로 지나갑니다. Sensor를 먼저 띄우고 웹훅을 연결하세요.

- id: event-name
  title: 이름을 바꾼 뒤
  files:
  - {name: sensor.yaml, from: event-sensor.yaml}
  - {name: hook.yaml, from: event-hook.yaml, replace: {"    push:": "    image-pushed:"}}
  setup: [apply: hook.yaml, apply: sensor.yaml, settle]
  situation: |
    동료가 `hook.yaml`을 정리하면서 `webhook` 아래의 `push`를 `image-pushed`로 바꿔 적용했습니다.
    `endpoint`는 `/push` 그대로이고, `sensor.yaml`은 고치지 않았습니다.
  predict:
    ask: 같은 주소로 요청을 보내면 어떻게 될까요?
    steps: [*v2, settle, kubectl get sensor starter -o yaml]
    choices:
    - id: a
      say: 주소가 같으므로 전처럼 워크플로가 생깁니다
      if: len(workflows) > 0
      why: Sensor는 주소를 모릅니다. `eventName`은 `webhook` 아래에 적은 이름과 같아야 합니다.
    - id: b
      say: 워크플로는 생기지 않고 Sensor는 정상입니다
      right: true
      if: len(workflows) == 0 && all(Sensor.starter.status.conditions, .status == 'True')
      why: Sensor는 오지 않을 `push` 이벤트를 계속 기다립니다. `status.conditions`는 모두 True입니다.
    - id: c
      say: 워크플로는 생기지 않고 Sensor에 오류가 표시됩니다
      if: any(Sensor.starter.status.conditions, .status != 'True')
      why: 컨트롤러는 Sensor에 적힌 이벤트가 실제로 있는지 검사하지 않습니다.
  task: |
    EventSource의 새 이름은 그대로 두고, `/push` 요청이 다시 워크플로가 되게 고쳐 ‘적용’하세요. 적용한 선언에 요청을 보내서 채점합니다.

    ```sh
    curl -H 'Content-Type: application/json' -d '{"tag":"v2"}' hook-eventsource-svc:12000/push
    ```
  trials:
    request: {title: v2 요청, steps: [*v2, settle]}
  goals:
  - name: 요청 하나가 워크플로 하나가 됩니다
    in: request
    now: map(workflows, .logs) == [['v2']]
    seen: 워크플로는 ${len(workflows)}개입니다.
  - name: 이벤트의 이름은 image-pushed입니다
    in: request
    now: keys(EventSource.hook.spec.webhook) == ['image-pushed']
    seen: EventSource의 이벤트 이름이 달라졌습니다. hook.yaml은 처음대로 두세요.
  hints:
  - 요청을 보내고 [이벤트 그림](panel:events)에서 이벤트가 멈춘 곳을 보세요.
  - "[[의존성]]의 `name`은 Sensor 안에서만 쓰는 이름입니다. EventSource를 가리키는 것은 `eventSourceName`과 `eventName`입니다."
  - "`sensor.yaml`의 `eventName`을 `image-pushed`로 고쳐 적용하세요."
  solution: [{apply: sensor.yaml, set: {eventName: image-pushed}}, settle, *v2, settle]
  alternatives:
    rename the dependency too:
    - {apply: sensor.yaml, replace: {"- name: push": "- name: image"}, set: {eventName: image-pushed, dependencyName: image}}
  shortcuts:
    only the dependency's name: [{apply: sensor.yaml, replace: {"- name: push": "- name: image-pushed"}, set: {dependencyName: image-pushed}}]
    the endpoint as the name: [{apply: sensor.yaml, set: {eventName: /push}}]
    take the new name back: [{apply: hook.yaml, from: event-hook.yaml}]
  remember: "`eventName`이 틀려도 오류는 나지 않습니다. EventSource나 Sensor를 고쳤다면 요청을 보내서 끝까지 확인하세요."

- id: parameters
  title: 요청의 값 넘기기
  files:
  - name: sensor.yaml
    from: event-sensor.yaml
    replace:
      "        parameters:\n        - src:\n            dependencyName: push\n            dataKey: body.tag\n          dest: spec.arguments.parameters.0.value\n": ""
  setup: [apply: sensor.yaml, settle, stop: events]
  mayChange: [controllers]
  situation: |
    레지스트리를 바꿨더니 요청의 본문이 `{"image":{"tag":"v3"}}` 모양으로 옵니다. 지금 Sensor는 본문을 읽지 않고 늘 `latest`를 넘깁니다.

    고치려는 참에 Argo Events의 [[컨트롤러]]가 점검으로 꺼졌습니다. 다른 컨트롤러는 켜져 있습니다.
  predict:
    ask: 컨트롤러가 꺼진 지금 요청을 보내면 어디까지 갈까요?
    steps:
    - &nested 'curl -H "Content-Type: application/json" -d ''{"image":{"tag":"v3"}}'' hook-eventsource-svc:12000/push'
    - settle
    choices:
    - id: a
      say: 워크플로가 만들어져 끝까지 돕니다
      right: true
      if: workflow.phase == 'Succeeded'
      why: 이벤트는 EventSource, EventBus, Sensor의 파드가 처리합니다. 컨트롤러는 그 파드들을 배포할 뿐입니다.
    - id: b
      say: EventBus에서 컨트롤러를 기다립니다
      if: "!failed && len(workflows) == 0"
      why: EventBus를 읽는 것은 Sensor의 파드입니다. 컨트롤러가 꺼져도 이 파드는 돌고 있습니다.
    - id: c
      say: 요청이 연결되지 않습니다
      if: failed
      why: 요청은 EventSource의 파드가 받습니다. 컨트롤러를 거치지 않습니다.
  task: |
    본문의 태그가 워크플로의 `tag` 인자가 되도록 [[트리거]]의 `k8s` 아래에 `parameters` 목록을 쓰고 ‘적용’하세요.
    항목에는 값을 읽을 곳인 `src`(`dependencyName`, `dataKey`)와, 만들 오브젝트에서 값을 넣을 경로인 `dest`를 적습니다.

    그다음 요청을 보내 v3가 출력되게 하세요. 컨트롤러는 [환경](panel:world)에서 켤 수 있습니다.

    ```sh
    curl -H 'Content-Type: application/json' -d '{"image":{"tag":"v3"}}' hook-eventsource-svc:12000/push
    ```
  trials:
    other:
      title: 태그가 v7인 요청
      steps: ['curl -H "Content-Type: application/json" -d ''{"image":{"tag":"v7"}}'' hook-eventsource-svc:12000/push', settle]
  goals:
  - name: 다른 태그도 워크플로에 그대로 전달됩니다
    in: other
    now: map(workflows, .logs) == [['v7']]
    seen: "워크플로의 출력: ${workflow?.logs}"
  - name: 이 클러스터에서 Sensor가 만든 워크플로가 v3를 출력합니다
    now: *shipped
    seen: "마지막 워크플로의 출력: ${workflow?.logs}"
    advice:
    - when: "'events' not in controllers"
      say: 고친 Sensor는 컨트롤러가 파드를 새로 배포해야 반영됩니다.
  hints:
  - 요청의 본문은 이벤트의 `body` 아래에 있습니다. 경로는 점으로 잇고, 목록의 첫 항목은 `0`입니다.
  - "`dataKey`는 `body.image.tag`, `dest`는 `spec.arguments.parameters.0.value`입니다. `parameters`는 `source`와 같은 깊이에 적습니다."
  - 컨트롤러를 켜고 ‘끝까지’를 눌러 Sensor의 파드가 바뀐 뒤에 요청을 보내세요.
  solution:
  - &pass
    apply: sensor.yaml
    replace:
      "value: latest\n": |
        value: latest
                parameters:
                - src:
                    dependencyName: push
                    dataKey: body.image.tag
                  dest: spec.arguments.parameters.0.value
  - start: events
  - settle
  - *nested
  - settle
  alternatives:
    a template:
    - start: events
    - {apply: sensor.yaml, from: event-sensor.yaml, replace: {"dataKey: body.tag": 'dataTemplate: "{{ .Input.body.image.tag }}"'}}
    - settle
    - *nested
    - settle
  shortcuts:
    the controller stays off: [*pass, settle, *nested]
    a fixed tag: [start: events, {apply: sensor.yaml, replace: {"value: latest": "value: v3"}}, settle, *nested]
  remember: 이벤트의 값은 트리거의 `parameters`로 넘깁니다. 컨트롤러가 꺼져도 이벤트는 흐르지만, 고친 선언은 반영되지 않습니다.

real:
  files:
  - bus.yaml
  - hook.yaml
  - ship.yaml
  - {name: account.yaml, from: event-account.yaml}
  - {name: sensor.yaml, replace: {"  dependencies:": "  template:\n    serviceAccountName: starter\n  dependencies:"}}
  text: |
    [Argo Events](https://argoproj.github.io/argo-events/installation/)도 설치합니다. 실제 Sensor에는 워크플로를 만들 권한이 필요해서 `account.yaml`을 함께 적용합니다.

    ```sh
    kubectl apply -f account.yaml -f bus.yaml -f ship.yaml -f hook.yaml -f sensor.yaml
    kubectl get pods --watch
    ```

    파드가 모두 준비되면 포트를 연결해 두고, 다른 터미널에서 요청을 보냅니다.

    ```sh
    kubectl port-forward service/hook-eventsource-svc 12000
    curl -H 'Content-Type: application/json' -d '{"tag":"v3"}' localhost:12000/push
    argo logs @latest
    ```
