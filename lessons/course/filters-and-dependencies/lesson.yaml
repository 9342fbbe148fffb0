panels: [events, workflow]
files:
- name: hook.yaml
  from: event-hook.yaml
  replace:
    "method: POST\n": |
      method: POST
          approve:
            port: "12000"
            endpoint: /approve
            method: POST
          hotfix:
            port: "12000"
            endpoint: /hotfix
            method: POST
- {name: bus.yaml, from: event-bus.yaml}
- {name: ship.yaml, from: event-ship.yaml}
setup: [apply: bus.yaml, apply: ship.yaml, settle, apply: hook.yaml, settle]

stages:
- id: filter
  title: 브랜치 고르기
  files:
  - name: sensor.yaml
    from: event-sensor.yaml
    replace:
      "eventName: push\n": |
        eventName: push
            filters:
              data:
              - path: body.branch
                type: string
                value: ["main"]
  setup: [apply: sensor.yaml, settle]
  situation: |
    어느 브랜치에 푸시해도 [[웹훅]]이 오지만 배포할 것은 `main`뿐입니다.
    그래서 [[Sensor]]의 [[의존성]]에 본문의 `branch`를 보는 필터를 달았습니다. 필터를 통과하지 못한 이벤트는 버려집니다.
  predict:
    ask: "`main`, `dev`, `maintenance`, `fix-domain` 브랜치에서 요청이 하나씩 옵니다. 워크플로는 몇 개 생길까요?"
    steps:
    - &main 'curl -H "Content-Type: application/json" -d ''{"branch":"main","tag":"v2"}'' hook-eventsource-svc:12000/push'
    - &dev 'curl -H "Content-Type: application/json" -d ''{"branch":"dev","tag":"v3"}'' hook-eventsource-svc:12000/push'
    - &maintenance 'curl -H "Content-Type: application/json" -d ''{"branch":"maintenance","tag":"v4"}'' hook-eventsource-svc:12000/push'
    - &domain 'curl -H "Content-Type: application/json" -d ''{"branch":"fix-domain","tag":"v5"}'' hook-eventsource-svc:12000/push'
    - settle
    number: len(workflows)
    unit: 개
    why: "`string` 필터의 값은 정규식이고, 일부만 맞아도 통과합니다. `maintenance`와 `fix-domain`에도 `main`이 들어 있습니다."
  task: |
    브랜치가 정확히 `main`일 때만 워크플로가 생기게 고쳐 ‘적용’하세요. 여러 브랜치의 요청을 보내서 채점합니다.

    ```sh
    curl -H 'Content-Type: application/json' -d '{"branch":"maintenance","tag":"v4"}' hook-eventsource-svc:12000/push
    ```
  trials:
    main: {title: main 브랜치, steps: [*main, settle]}
    others:
      vary:
      - {title: maintenance 브랜치, steps: [*maintenance, settle]}
      - {title: fix-domain 브랜치, steps: [*domain, settle]}
      - {title: feature/main 브랜치, steps: ['curl -H "Content-Type: application/json" -d ''{"branch":"feature/main","tag":"v6"}'' hook-eventsource-svc:12000/push', settle]}
      - {title: dev 브랜치, steps: [*dev, settle]}
  goals:
  - name: main의 요청은 워크플로가 됩니다
    in: main
    now: map(workflows, .logs) == [['v2']]
    seen: &count 워크플로는 ${len(workflows)}개입니다.
  - name: 다른 브랜치의 요청은 버려집니다
    in: others
    now: &none len(workflows) == 0
    seen: *count
  hints:
  - 정규식에서 `^`는 문자열의 시작, `$`는 끝입니다.
  - '`value`를 `["^main$"]`로 고쳐 적용하세요.'
  solution: [{apply: sensor.yaml, replace: {'"main"': '"^main$"'}}, settle]
  alternatives:
    an expression:
    - apply: sensor.yaml
      set:
        filters: |
          exprs:
          - expr: branch == "main"
            fields:
            - {name: branch, path: body.branch}
  shortcuts:
    only the start: [{apply: sensor.yaml, replace: {'"main"': '"^main"'}}]
    only the end: [{apply: sensor.yaml, replace: {'"main"': '"main$"'}}]
    no Sensor: [kubectl delete sensor starter]
  myth:
    said: 필터에 `main`이라고 적으면 `main`만 통과합니다.
    actual: "`main`이 들어 있는 값은 모두 통과합니다."
  remember: "`string` 필터는 정규식입니다. 정확히 같은 값만 받으려면 `^`와 `$`로 감싸세요."

- id: both
  title: 승인 기다리기
  files:
  - name: sensor.yaml
    from: event-sensor.yaml
    replace: &approved
      "eventName: push\n": |
        eventName: push
          - name: approve
            eventSourceName: hook
            eventName: approve
  setup: [apply: sensor.yaml, settle]
  situation: |
    배포 전에 승인을 받기로 했습니다. Sensor에 `approve` 의존성을 더해서, 이제 [[트리거]]는 두 이벤트가 모두 와야 실행됩니다.
    승인 도구는 `/approve`로 `{"tag":"v2","ok":true}` 모양의 본문을 보냅니다. 반려하면 `ok`가 `false`입니다.
  predict:
    ask: v2 푸시, v3 푸시, v2 승인이 차례로 옵니다. 워크플로는 어느 태그를 받을까요?
    steps:
    - *main
    - 2s
    - &next 'curl -H "Content-Type: application/json" -d ''{"branch":"main","tag":"v3"}'' hook-eventsource-svc:12000/push'
    - 2s
    - &approve 'curl -H "Content-Type: application/json" -d ''{"tag":"v2","ok":true}'' hook-eventsource-svc:12000/approve'
    - settle
    choices:
    - id: a
      say: 워크플로 하나가 v2를 받습니다
      if: map(workflows, .logs) == [['v2']]
      why: Sensor는 두 이벤트의 내용을 비교해 짝짓지 않습니다. v2 푸시는 v3 푸시로 덮였습니다.
    - id: b
      say: 워크플로 둘이 v2와 v3를 받습니다
      if: len(workflows) == 2
      why: 기다리는 동안 온 이벤트는 쌓이지 않습니다. 의존성마다 하나만 남습니다.
    - id: c
      say: 워크플로 하나가 v3를 받습니다
      right: true
      if: map(workflows, .logs) == [['v3']]
      why: 트리거는 의존성마다 마지막 이벤트만 기억합니다. 태그를 `push`에서 읽으므로 승인받지 않은 v3가 넘어갔습니다.
  task: |
    푸시와 승인을 모두 기다리되, 승인한 태그가 워크플로에 넘어가게 하세요. 반려했을 때는 워크플로가 생기면 안 됩니다.
    `sensor.yaml`을 고쳐 ‘적용’하면 요청을 여러 순서로 보내서 채점합니다.
  trials:
    approved:
      vary:
      - {title: "v2 푸시, v3 푸시, v2 승인", steps: [*main, 2s, *next, 2s, *approve, settle]}
      - {title: "v2 승인, v2 푸시", steps: [*approve, 2s, *main, settle]}
    held:
      vary:
      - {title: "v2 푸시, v2 반려", steps: [*main, 2s, 'curl -H "Content-Type: application/json" -d ''{"tag":"v2","ok":false}'' hook-eventsource-svc:12000/approve', settle]}
      - {title: 승인만, steps: [*approve, settle]}
  goals:
  - name: 승인한 태그로 워크플로가 하나 생깁니다
    in: approved
    now: map(workflows, .logs) == [['v2']]
    seen: &output "워크플로는 ${len(workflows)}개입니다. 마지막 출력: ${workflow?.logs}"
  - name: 반려했거나 푸시가 없으면 워크플로가 생기지 않습니다
    in: held
    now: *none
    seen: *count
  hints:
  - 태그를 어느 이벤트에서 읽을지는 `dependencyName`이 정합니다.
  - 필터는 의존성마다 따로 답니다. `filters.data`의 항목에는 `path`, `type`, `value`를 적고, 참과 거짓의 `type`은 `bool`입니다.
  - '`approve` 의존성에 `path: body.ok`, `type: bool`, `value: ["true"]`인 필터를 달고 `dependencyName`을 `approve`로 고치세요.'
  solution:
  - apply: sensor.yaml
    set: {dependencyName: approve}
    replace: &only-ok
      "eventName: approve\n": |
        eventName: approve
            filters:
              data:
              - path: body.ok
                type: bool
                value: ["true"]
  - settle
  alternatives:
    an expression:
    - apply: sensor.yaml
      set: {dependencyName: approve}
      replace:
        "eventName: approve\n": |
          eventName: approve
              filters:
                exprs:
                - {expr: ok == true, fields: [{name: ok, path: body.ok}]}
  shortcuts:
    only the tag: [{apply: sensor.yaml, set: {dependencyName: approve}}]
    only the filter: [{apply: sensor.yaml, replace: *only-ok}]
  remember: |
    트리거는 의존성마다 마지막 이벤트를 기억했다가, 한 번 실행하면 모두 잊습니다.
    두 이벤트가 같은 태그에 관한 것인지는 보지 않으므로, 그 확인이 필요하면 워크플로에서 합니다.

- id: write-a-sensor
  title: Sensor 직접 쓰기
  files:
  - {name: sensor.yaml, text: "# 여기에 Sensor를 쓰세요.\n"}
  situation: |
    새 클러스터에는 [[EventBus]], [[EventSource]] `hook`, [[WorkflowTemplate]] `ship`만 있습니다. `hook`의 이벤트는 `push`, `approve`, `hotfix`입니다.

    트리거의 `template`에 `conditions`를 적으면 기다릴 의존성을 고를 수 있습니다. 의존성의 이름을 `&&`와 `||`로 잇습니다.
  predict:
    ask: "`conditions: push || approve`인 트리거에 푸시 두 번과 승인 한 번이 차례로 옵니다. 워크플로는 몇 개 생길까요?"
    steps:
    - edit: either.yaml
      from: event-sensor.yaml
      replace: *approved
    - apply: either.yaml
      replace:
        "name: start\n": "name: start\n      conditions: push || approve\n"
        "        parameters:\n        - src:\n            dependencyName: push\n            dataKey: body.tag\n          dest: spec.arguments.parameters.0.value\n": ""
    - settle
    - *main
    - 2s
    - *next
    - 2s
    - *approve
    - settle
    number: len(workflows)
    unit: 개
    why: 이벤트 하나만으로 조건이 참이 되므로 올 때마다 바로 실행됩니다. 다음 이벤트에 덮일 틈이 없습니다.
  task: |
    빈 `sensor.yaml`에 Sensor를 쓰고 ‘적용’하세요. 두 경우에 `ship`으로 워크플로를 하나 만들고 `tag` 인자를 넘겨야 합니다.

    - 정규 배포: `branch`가 정확히 `main`인 `push`와 `approve`가 모두 오면, 승인의 `tag`를 넘깁니다. 이번에는 반려 요청이 없습니다.
    - 긴급 배포: `hotfix`가 오면 다른 이벤트를 기다리지 않고 그 본문의 `tag`를 넘깁니다.

    필드는 `kubectl explain sensor.spec.triggers` 명령으로 찾아볼 수 있습니다.
  trials:
    regular:
      vary:
      - {title: "main 푸시, v2 승인", steps: [*main, 2s, *approve, settle]}
      - {title: "main 푸시 두 번, v2 승인", steps: [*main, 2s, *next, 2s, *approve, settle]}
    urgent:
      vary:
      - {title: v9 긴급 배포, steps: [&hotfix 'curl -H "Content-Type: application/json" -d ''{"tag":"v9"}'' hook-eventsource-svc:12000/hotfix', settle]}
      - {title: 승인을 기다리는 중에 v9 긴급 배포, steps: [*main, 2s, *hotfix, settle]}
    held:
      vary:
      - {title: main 푸시만, steps: [*main, settle]}
      - {title: maintenance와 fix-domain 푸시 뒤의 승인, steps: [*maintenance, *domain, 2s, *approve, settle]}
  goals:
  - name: 정규 배포는 승인한 태그를 넘깁니다
    in: regular
    now: map(workflows, .logs) == [['v2']]
    seen: *output
  - name: 긴급 배포는 바로 실행됩니다
    in: urgent
    now: map(workflows, .logs) == [['v9']]
    seen: *output
    advice:
    - when: len(Sensor) > 0 && len(workflows) == 0
      say: conditions가 없는 트리거는 Sensor의 모든 의존성을 기다립니다.
  - name: 그 밖에는 워크플로가 생기지 않습니다
    in: held
    now: *none
    seen: *count
  hints:
  - "`apiVersion`은 `argoproj.io/v1alpha1`입니다. `spec.dependencies`에 `name`, `eventSourceName`, `eventName`을 가진 의존성 셋을 적으세요."
  - 태그를 읽을 이벤트가 다르므로 트리거도 둘로 나눕니다. `conditions`는 `push && approve`와 `hotfix`입니다.
  - |
    트리거 하나는 이런 모양입니다. `push` 의존성에는 첫 실습의 필터를 답니다.

    ```yaml
    - template:
        name: urgent
        conditions: hotfix
        k8s:
          operation: create
          source:
            resource:
              apiVersion: argoproj.io/v1alpha1
              kind: Workflow
              metadata: {generateName: ship-}
              spec:
                workflowTemplateRef: {name: ship}
                arguments:
                  parameters: [{name: tag, value: latest}]
          parameters:
          - src: {dependencyName: hotfix, dataKey: body.tag}
            dest: spec.arguments.parameters.0.value
    ```
  solution: [{apply: sensor.yaml, from: answer.yaml}, settle]
  alternatives:
    submitted by argoWorkflow:
    - apply: sensor.yaml
      from: answer.yaml
      replace: {"hotfix\n      k8s:\n        operation: create": "hotfix\n      argoWorkflow:\n        operation: submit"}
  shortcuts:
    no conditions: [{apply: sensor.yaml, from: answer.yaml, replace: {"      conditions: hotfix\n": ""}}]
    approval alone: [{apply: sensor.yaml, from: answer.yaml, replace: {"push && approve": approve}}]
    a loose filter: [{apply: sensor.yaml, from: answer.yaml, replace: {"^main$": main}}]
  remember: 트리거는 저마다 이벤트를 따로 기다립니다. 의존성이 여럿인 Sensor에서는 트리거마다 `conditions`를 적으세요.

real:
  files:
  - bus.yaml
  - hook.yaml
  - ship.yaml
  - {name: account.yaml, from: event-account.yaml}
  - {name: sensor.yaml, from: answer.yaml, replace: {"  dependencies:": "  template:\n    serviceAccountName: starter\n  dependencies:"}}
  text: |
    [Argo Events](https://argoproj.github.io/argo-events/installation/)도 설치합니다. `sensor.yaml`은 마지막 실습의 풀이입니다.

    ```sh
    kubectl apply -f account.yaml -f bus.yaml -f ship.yaml -f hook.yaml -f sensor.yaml
    kubectl get pods --watch
    ```

    파드가 모두 준비되면 포트를 연결해 두고, 다른 터미널에서 요청을 보냅니다. 워크플로는 승인한 뒤에야 생깁니다.

    ```sh
    kubectl port-forward service/hook-eventsource-svc 12000
    curl -H 'Content-Type: application/json' -d '{"branch":"main","tag":"v2"}' localhost:12000/push
    argo list
    curl -H 'Content-Type: application/json' -d '{"tag":"v2"}' localhost:12000/approve
    argo list
    ```
