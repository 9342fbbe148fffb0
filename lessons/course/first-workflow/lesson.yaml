panels: [workflow, terminal]

stages:
- id: steps
  title: steps로 돌리기
  files: [ci.yaml]
  situation: |
    `ci.yaml`은 `api`와 `web`을 빌드하고 테스트하는 [[워크플로]]입니다. [[단계]] 하나가 [[파드]] 하나로 돕니다.

    `steps`는 목록의 목록입니다. `- -`로 시작하는 줄이 새 묶음을 열고, 한 묶음 안의 단계는 나란히 돕니다.
    `api`와 `web-test`는 10초씩, `web`과 `api-test`는 40초씩 걸립니다.
  predict:
    ask: 워크플로를 제출한 뒤에 일어나는 일을 순서대로 놓아 보세요.
    order:
    - {say: "`api`가 끝납니다", if: workflow.nodes.api.phase == 'Succeeded'}
    - {say: "`web`이 끝납니다", if: workflow.nodes.web.phase == 'Succeeded'}
    - {say: "`api-test`가 돌기 시작합니다", if: "workflow.nodes['api-test'].phase == 'Running'"}
    - {say: "`web-test`가 끝납니다", if: "workflow.nodes['web-test'].phase == 'Succeeded'"}
    - {say: "`api-test`가 끝납니다", if: "workflow.nodes['api-test'].phase == 'Succeeded'"}
    why: 다음 묶음은 앞 묶음이 모두 끝나야 시작합니다. 그래서 `api-test`는 자기와 상관없는 `web`까지 기다립니다.
  task: |
    워크플로를 제출하고 ‘다음 변화’를 누르면서 [그래프](panel:workflow)를 보세요.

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
  - 제출만 해서는 시간이 흐르지 않습니다. ‘다음 변화’를 누르세요.
  solution: [argo submit ci.yaml, settle]
  remember: "`steps`의 묶음은 가장 느린 단계만큼 걸립니다. 그래서 이 워크플로는 86초가 걸렸습니다."

- id: dag
  edition: 2
  title: DAG로 옮기기
  files:
  - name: ci-dag.yaml
    from: ci.yaml
    replace:
      "steps:\n    - - {name: api, ": "dag:\n      tasks:\n      - {name: api, "
      "- - {name: api-test": "  - {name: api-test"
  situation: |
    같은 네 가지 일을 `ci-dag.yaml`에 [[DAG]]로 옮겨 적었습니다. DAG의 항목은 [[태스크]]라고 부릅니다.
  predict:
    ask: 이대로 제출하면 5초 뒤에 파드가 몇 개 떠 있을까요?
    steps: [argo submit ci-dag.yaml, 5s]
    number: workflow.attempts
    unit: 개
    why: DAG는 적은 순서를 보지 않고 `depends`만 봅니다. 지금은 `depends`가 없어서 빌드와 테스트가 한꺼번에 시작됩니다.
  task: |
    테스트가 자기 빌드만 기다리도록 `depends`를 넣고, `argo submit ci-dag.yaml`로 제출한 뒤 ‘끝까지’를 누르세요.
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
      say: 앞 단계가 파일에 적은 `1.4.2`입니다
      if: not (printed contains 'publish latest')
      why: 단계마다 파드가 따로 뜨므로 앞 단계의 파일은 보이지 않습니다.
  task: |
    `version` 단계의 출력이 `publish` 단계의 `tag`로 들어가게 고치세요. `argo submit publish.yaml`로 제출하고 ‘끝까지’를 누른 뒤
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
