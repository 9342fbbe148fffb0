panels: [workflow, terminal]

stages:
- id: steps
  title: 차례대로, 나란히
  files: [ci.yaml]
  situation: |
    `ci.yaml`은 `api`와 `web`을 빌드하고 테스트하는 [[워크플로]]입니다. [[단계]] 하나가 [[파드]] 하나로 돕니다.

    `steps`는 목록의 목록입니다. `- -`로 시작하는 줄이 새 묶음을 열고, 한 묶음 안의 단계는 나란히 돕니다.
    `api` 빌드는 10초, `web` 빌드는 40초 걸립니다.
  predict:
    ask: "`api-test`는 언제 시작할까요?"
    when: workflow.nodes['api-test'] != nil
    choices:
    - id: a
      say: 제출하자마자 시작합니다
      if: workflow.nodes.api.phase != 'Succeeded'
      why: 나란히 도는 것은 같은 묶음의 단계뿐입니다.
    - id: b
      say: "`api`가 끝나면 시작합니다"
      if: workflow.nodes.api.phase == 'Succeeded' && workflow.nodes.web.phase != 'Succeeded'
      why: 컨트롤러는 이름을 보고 짝을 짓지 않습니다. 앞 묶음 전체를 기다립니다.
    - id: c
      say: "`web`까지 끝나야 시작합니다"
      right: true
      if: workflow.nodes.web.phase == 'Succeeded'
      why: 앞 묶음에서 가장 느린 단계가 끝나야 다음 묶음이 열립니다.
  task: |
    워크플로를 제출하고 재생하면서 [그래프](panel:workflow)를 보세요.

    ```sh
    argo submit ci.yaml
    ```
  goals:
  - name: 워크플로가 끝까지 돕니다
    now: workflow.phase == 'Succeeded'
    seen: "워크플로 상태: ${workflow?.phase}"
  stops:
  - when: workflow.nodes.api.phase == 'Succeeded' && workflow.nodes.web.phase == 'Running'
    say: api 빌드가 끝났습니다. api-test 파드가 생겼는지 보세요.
  hints:
  - 제출만 해서는 시간이 흐르지 않습니다. 재생을 누르세요.
  solution: [argo submit ci.yaml, settle]
  remember: "`steps`의 묶음은 가장 느린 단계만큼 걸립니다. 그래서 이 워크플로는 86초가 걸렸습니다."

- id: dag
  edition: 2
  title: 필요한 것만 기다리기
  files:
  - name: ci-dag.yaml
    from: ci.yaml
    replace:
      "steps:\n    - - {name: api, ": "dag:\n      tasks:\n      - {name: api, "
      "- - {name: api-test": "  - {name: api-test"
  situation: |
    같은 일을 [[DAG]]로 옮겨 적었습니다. DAG에는 묶음이 없고 [[태스크]]의 목록만 있습니다.
  predict:
    ask: 이대로 제출하면 네 태스크는 어떻게 돌까요?
    steps: [argo submit ci-dag.yaml, 5s]
    choices:
    - id: a
      say: 넷이 한꺼번에 돕니다
      right: true
      if: workflow.attempts == 4
      why: 순서는 `depends`로만 정합니다. 지금은 빌드가 끝나기도 전에 테스트가 시작됩니다.
    - id: b
      say: 적은 순서대로 하나씩 돕니다
      if: workflow.attempts == 1
      why: DAG에서 적은 순서는 아무 뜻이 없습니다.
    - id: c
      say: 빌드 둘이 끝난 뒤에 테스트 둘이 돕니다
      if: workflow.attempts == 2
      why: 묶음은 `steps`에만 있습니다. DAG에는 기다릴 태스크를 직접 적어야 합니다.
  task: |
    테스트가 자기 빌드만 기다리도록 `depends`를 넣고, `argo submit ci-dag.yaml`로 돌려 보세요.
  goals:
  - name: 테스트는 자기 빌드가 끝난 뒤에 시작합니다
    now: >
      let nodes = values(Workflow[workflow.name].status.nodes);
      all(['api', 'web'], {let app = #;
      find(nodes, .displayName == app + '-test').startedAt >= find(nodes, .displayName == app).finishedAt})
    seen: 마지막 워크플로에서 두 테스트가 모두 빌드 뒤에 시작한 기록이 아직 없습니다.
  - name: api-test는 web 빌드를 기다리지 않습니다
    now: >
      let nodes = values(Workflow[workflow.name].status.nodes);
      find(nodes, .displayName == 'api-test').startedAt < find(nodes, .displayName == 'web').finishedAt
    seen: 마지막 워크플로에서 api-test가 web 빌드가 끝나기 전에 시작한 기록이 아직 없습니다.
  - name: 1분 안에 성공합니다
    now: workflow.phase == 'Succeeded' && workflow.seconds <= 60
    seen: "워크플로 상태: ${workflow?.phase}, 걸린 시간(초): ${workflow?.seconds}"
  hints:
  - "`depends`에는 먼저 끝나야 하는 태스크의 이름을 적습니다."
  - "`{name: api-test, template: long, depends: api}`처럼 두 테스트에 하나씩 넣으세요."
  solution:
  - edit: ci-dag.yaml
    replace: {"api-test, ": "api-test, depends: api, ", "web-test, ": "web-test, depends: web, "}
  - argo submit ci-dag.yaml
  - settle
  alternatives:
    dependencies:
    - edit: ci-dag.yaml
      replace: {"api-test, ": "api-test, dependencies: [api], ", "web-test, ": "web-test, dependencies: [web], "}
    - argo submit ci-dag.yaml
    - settle
  shortcuts:
    no order: [argo submit ci-dag.yaml]
    wait for both builds:
    - edit: ci-dag.yaml
      replace: {"api-test, ": "api-test, depends: api && web, ", "web-test, ": "web-test, depends: web, "}
    - argo submit ci-dag.yaml
    shorter tasks:
    - edit: ci-dag.yaml
      replace: {"api-test, ": "api-test, depends: api && web, ", "web-test, ": "web-test, depends: api && web, ", sleep 40: sleep 15}
    - argo submit ci-dag.yaml
  remember: DAG의 태스크는 `depends`에 적은 것만 기다립니다. 같은 일이 86초에서 56초로 줄었습니다.

- id: result
  title: 결과 넘기기
  files: [publish.yaml]
  situation: |
    `version` 단계는 `1.4.2`를 출력하고 `/tmp/tag` 파일에도 적습니다.
    `publish` 단계는 그 파일을 읽어 보고, 없으면 입력으로 받은 `tag`를 씁니다.
  predict:
    ask: "`publish` 단계는 어느 값을 쓸까요?"
    steps: [argo submit publish.yaml, settle, argo logs @latest]
    choices:
    - id: a
      say: 입력으로 받은 `latest`입니다
      right: true
      if: printed contains 'publish latest'
      why: 파드끼리는 파일을 공유하지 않습니다. 값은 컨트롤러를 거쳐 넘겨야 합니다.
    - id: b
      say: 파일에 적힌 `1.4.2`입니다
      if: not (printed contains 'publish latest')
      why: 단계마다 파드가 따로 뜨므로 앞 단계의 파일은 보이지 않습니다.
  task: |
    `version` 단계의 출력이 `publish` 단계의 `tag`로 들어가게 고치세요. `argo submit publish.yaml`로 돌리고
    `argo logs @latest`로 확인하세요.
  goals:
  - name: version 단계가 출력한 값을 publish 단계가 받습니다
    now: >
      let nodes = values(Workflow[workflow.name].status.nodes);
      let made = find(nodes, .displayName == 'version').outputs;
      workflow.phase == 'Succeeded' &&
      find(nodes, .displayName == 'publish').inputs.parameters[0].value == (made.result ?? made.parameters[0].value)
    seen: 앞 단계의 출력을 받아서 끝난 publish 단계가 아직 없습니다.
  hints:
  - 컨테이너의 표준 출력은 그 단계의 `outputs.result`가 됩니다.
  - "`value: latest`를 `value: \"{{steps.version.outputs.result}}\"`로 바꾸세요. 따옴표가 필요합니다."
  solution:
  - {edit: publish.yaml, replace: {"value: latest": 'value: "{{steps.version.outputs.result}}"'}}
  - argo submit publish.yaml
  - settle
  alternatives:
    output parameter:
    - edit: publish.yaml
      replace:
        "value: latest": 'value: "{{steps.version.outputs.parameters.tag}}"'
        "tee /tmp/tag\"]": "tee /tmp/tag\"]\n    outputs: {parameters: [{name: tag, valueFrom: {path: /tmp/tag}}]}"
    - argo submit publish.yaml
    - settle
  shortcuts:
    type the number: [{edit: publish.yaml, replace: {"value: latest": "value: 1.4.2"}}, argo submit publish.yaml]
  remember: 컨트롤러는 앞 단계의 출력을 `status`에 적어 두었다가, 다음 파드를 만들 때 `{{ }}` 자리에 채웁니다.

real:
  files:
  - ci.yaml
  - {name: publish.yaml, from: publish.yaml, replace: {"value: latest": 'value: "{{steps.version.outputs.result}}"'}}
  text: |
    실제 컨트롤러는 기본 설정에서 변화를 10초마다 모아 보므로 단계 사이가 더 벌어집니다.

    ```sh
    argo submit ci.yaml --watch
    argo submit publish.yaml --watch
    argo logs @latest
    ```
