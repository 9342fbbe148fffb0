panels: [workflow, terminal]

stages:
- id: skipped
  edition: 2
  title: 건너뛴 태스크의 다음
  files: [release.yaml]
  world: {programs: {run-tests: {seconds: 20, exitCodes: [0]}}}
  setup: [apply: release.yaml]
  situation: |
    테스트한 뒤에 배포하는 [[DAG]]입니다. `deploy` [[태스크]]에는 `depends: test`를 적었습니다.
    `test`에는 `when` 조건이 있어서 `mode`가 `full`일 때만 돕니다.

    누군가 급하다며 `mode=quick`으로 돌리려고 합니다.
  predict:
    ask: "`test`를 건너뛰면 `deploy`는 어떻게 될까요?"
    when: workflow.nodes.test.phase == 'Skipped' && workflow.phase != 'Running'
    choices:
    - id: a
      say: 그대로 실행됩니다
      right: true
      if: workflow.nodes.deploy.phase == 'Succeeded'
      why: 이름만 적은 `depends`는 Succeeded뿐 아니라 Skipped일 때도 참입니다.
    - id: b
      say: 함께 건너뜁니다
      if: workflow.nodes.deploy.phase in ['Skipped', 'Omitted']
      why: "`when`은 그 태스크 하나만 건너뜁니다. 뒤의 태스크로 번지지 않습니다."
    - id: c
      say: 워크플로가 실패합니다
      if: workflow.phase != 'Succeeded'
      why: 건너뛴 것은 실패가 아닙니다.
  task: |
    그대로 돌려서 [그래프](panel:workflow)를 보세요. 그런 다음 테스트를 통과했을 때만 배포하도록 `release.yaml`을 고쳐 적용하세요.
    두 태스크의 이름과, `mode`가 `full`이 아니면 테스트를 건너뛰는 동작은 그대로 둡니다.

    ```sh
    argo submit --from workflowtemplate/release -p mode=quick
    ```
  trials:
    quick:
      vary:
      - {title: mode=quick으로 돌린 날, steps: [&quick argo submit --from workflowtemplate/release -p mode=quick, settle]}
      - {title: mode=hotfix로 돌린 날, steps: [argo submit --from workflowtemplate/release -p mode=hotfix, settle]}
    green:
      title: 테스트를 통과하는 날
      steps: &run [&submit argo submit --from workflowtemplate/release, settle]
      vary: &passes
      - {world: {programs: {run-tests: {exitCodes: [0]}}}}
      - {world: {programs: {run-tests: {seconds: 1, exitCodes: [0]}}}}
      - {world: {programs: {run-tests: {seconds: 300, exitCodes: [0]}}}}
    red:
      title: 테스트가 실패하는 날
      steps: *run
      vary:
      - {world: {programs: {run-tests: {exitCodes: [1]}}}}
      - {world: {programs: {run-tests: {seconds: 300, exitCodes: [2]}}}}
      - title: 테스트 파드가 도중에 지워진 날
        world: {programs: {run-tests: {exitCodes: [1]}}}
        steps: [*submit, 10s, "kubectl delete pod ${pods[0].metadata.name}", settle]
  goals:
  - name: 테스트를 건너뛴 실행을 끝까지 봅니다
    once: workflow.nodes.test.phase == 'Skipped' && workflow.phase != 'Running'
    seen: mode=quick으로 끝까지 돌린 워크플로가 아직 없습니다.
  - name: 테스트를 건너뛰면 배포하지 않습니다
    in: quick
    now: workflow.nodes.test.phase == 'Skipped' && workflow.nodes.deploy?.phase in [nil, 'Skipped', 'Omitted']
    seen: &tasks "test 태스크의 상태는 ${workflow?.nodes?.test?.phase}이고, deploy 태스크의 상태는 ${workflow?.nodes?.deploy?.phase}입니다."
  - name: 테스트가 실패해도 배포하지 않습니다
    in: red
    now: workflow.nodes.test.phase in ['Failed', 'Error'] && workflow.nodes.deploy?.phase in [nil, 'Skipped', 'Omitted']
    seen: *tasks
  - name: 테스트를 통과하면 배포합니다
    in: green
    now: workflow.nodes.test.phase == 'Succeeded' && workflow.nodes.deploy.phase == 'Succeeded'
    seen: *tasks
  stops:
  - when: workflow.nodes.test.phase == 'Skipped'
    say: test를 건너뛰었습니다. deploy 파드가 생겼는지 보세요.
  hints:
  - "`depends`에는 `test.Failed`처럼 원하는 결과까지 적을 수 있습니다."
  - "`depends: test.Succeeded`로 고쳐 적용하세요."
  solution:
  - argo submit --from workflowtemplate/release -p mode=quick
  - settle
  - {apply: release.yaml, set: {depends: test.Succeeded}}
  alternatives:
    by the status: [*quick, settle, {apply: release.yaml, replace: {"depends: test": "depends: test\n        when: '{{tasks.test.status}} == Succeeded'"}}]
    by the same mode: [*quick, settle, {apply: release.yaml, replace: {"depends: test": "depends: test\n        when: '{{workflow.parameters.mode}} == full'"}}]
    not skipped: [*quick, settle, {apply: release.yaml, set: {depends: test && !test.Skipped}}]
    with retries: [*quick, settle, {apply: release.yaml, replace: {"depends: test": "depends: test.Succeeded", "\"run-tests\"]": "\"run-tests\"]\n    retryStrategy: {limit: 1, retryPolicy: Always}"}}]
    mended first: [{apply: release.yaml, set: {depends: test.Succeeded}}, *quick, settle]
  shortcuts:
    never deploy: [*quick, settle, {apply: release.yaml, set: {depends: test.Errored}}]
    any mode but quick: [*quick, settle, {apply: release.yaml, replace: {"depends: test": "depends: test\n        when: '{{workflow.parameters.mode}} != quick'"}}]
    whatever did not fail: [*quick, settle, {apply: release.yaml, set: {depends: "'!test.Skipped && !test.Failed'"}}]
    whenever the test ran: [*quick, settle, {apply: release.yaml, set: {depends: test.Succeeded || test.Failed}}]
    a deploy that is no pod: [*quick, settle, {apply: release.yaml, replace: {"\"sleep 5\"]": "\"sleep 5\"]\n    retryStrategy: {limit: 1}"}}]
    one exit code: [*quick, settle, {apply: release.yaml, replace: {"depends: test": "depends: test.Succeeded", "run-tests": "run-tests; [ $? != 1 ]"}}]
  myth:
    said: "`depends: test`는 `test`가 성공해야 실행한다는 뜻입니다."
    actual: "`test.Succeeded || test.Skipped || test.Daemoned`를 줄인 말입니다. 그래서 테스트 없이 배포되었습니다."
  remember: 성공을 요구하려면 `.Succeeded`까지 적습니다. `when`이 거짓이면 Skipped, `depends`가 거짓이면 Omitted가 됩니다.

- id: hidden
  edition: 2
  title: 테스트 뒤의 정리
  files:
  - name: release.yaml
    replace:
      "        when: \"'{{workflow.parameters.mode}}' == 'full'\"\n": ""
      "  arguments:\n    parameters:\n    - {name: mode, value: full}\n": ""
      "name: deploy": "name: clean"
      "depends: test": "depends: test.Succeeded || test.Failed"
      "template: done": "template: clean"
      "name: done": "name: clean"
  world: {programs: {run-tests: {seconds: 20, exitCodes: [1]}}}
  setup: [apply: release.yaml]
  situation: |
    이번 DAG는 테스트만 합니다. 테스트용 DB는 결과와 상관없이 치워야 해서 `clean` 태스크에
    `depends: test.Succeeded || test.Failed`를 적었습니다. 팀은 [[워크플로]]가 성공하면 코드를 병합합니다.

    오늘은 테스트가 실패합니다.
  predict:
    ask: "`clean`까지 끝나면 워크플로의 상태는 무엇일까요?"
    when: workflow.phase in ['Succeeded', 'Failed']
    choices:
    - id: a
      say: Failed입니다
      if: workflow.phase == 'Failed'
      why: DAG는 실패한 태스크가 있는지 세지 않습니다. 경로마다 마지막에 실행된 태스크를 봅니다.
    - id: b
      say: Succeeded입니다
      right: true
      if: workflow.phase == 'Succeeded' && workflow.nodes.test.phase == 'Failed'
      why: 마지막 태스크인 `clean`이 성공해서 앞의 실패를 가렸습니다.
    - id: c
      say: 결과가 엇갈려 Error입니다
      if: workflow.phase == 'Error'
      why: Error는 파드가 지워지는 것처럼 실행 자체에 문제가 생겼을 때의 상태입니다.
  task: |
    그대로 돌려 본 뒤, 정리는 늘 하면서도 테스트가 실패하면 워크플로도 실패하도록 고쳐 적용하세요.
    정리는 `test` 템플릿이 끝난 뒤에 `clean` 템플릿으로 합니다. 테스트에 걸리는 시간과 종료 코드는 그때그때 다릅니다.

    ```sh
    argo submit --from workflowtemplate/release
    ```
  trials:
    red:
      title: 테스트가 실패하는 날
      steps: *run
      vary:
      - {world: {programs: {run-tests: {exitCodes: [1]}}}}
      - {world: {programs: {run-tests: {seconds: 1, exitCodes: [2]}}}}
      - {world: {programs: {run-tests: {seconds: 300, exitCodes: [137]}}}}
    green: {title: 테스트를 통과하는 날, steps: *run, vary: *passes}
  goals:
  - name: 테스트가 실패한 실행을 끝까지 봅니다
    once: workflow.nodes.test.phase == 'Failed' && workflow.phase != 'Running'
    seen: "워크플로 상태: ${workflow?.phase}"
  - name: 테스트가 실패하면 정리하고 실패로 끝납니다
    in: red
    now: >
      let nodes = values(Workflow[workflow.name].status.nodes);
      let tested = find(nodes, .templateName == 'test').finishedAt;
      workflow.phase == 'Failed' && any(nodes, .templateName == 'clean' && .phase == 'Succeeded' && .startedAt >= tested)
    seen: &outcome 파드 ${workflow?.attempts}개가 떴고 워크플로는 ${workflow?.phase} 상태입니다.
    advice:
    - {when: workflow.phase == 'Failed', say: &unclean test 템플릿이 끝난 뒤에 clean 템플릿이 실행되어야 합니다.}
  - name: 테스트를 통과하면 정리하고 성공합니다
    in: green
    now: >
      let nodes = values(Workflow[workflow.name].status.nodes);
      let tested = find(nodes, .templateName == 'test').finishedAt;
      workflow.phase == 'Succeeded' && any(nodes, .templateName == 'clean' && .phase == 'Succeeded' && .startedAt >= tested)
    seen: *outcome
    advice:
    - {when: workflow.phase == 'Succeeded', say: *unclean}
  stops:
  - when: workflow.nodes.test.phase == 'Failed'
    say: 테스트가 실패했고 clean 태스크가 시작되었습니다.
  hints:
  - 정리를 DAG 밖으로 빼세요. 종료 핸들러는 늘 실행되지만 실패를 성공으로 바꾸지 않습니다.
  - "`clean` 태스크의 세 줄을 지우고 `entrypoint` 아래에 `onExit: clean`을 넣으세요."
  solution:
  - argo submit --from workflowtemplate/release
  - settle
  - apply: release.yaml
    replace:
      "      - name: clean\n        template: clean\n        depends: test.Succeeded || test.Failed\n": ""
      "entrypoint: main": "entrypoint: main\n  onExit: clean"
  alternatives:
    a second path: [*submit, settle, {apply: release.yaml, replace: {"test.Failed": "test.Failed\n      - {name: merge, template: clean, depends: test.Succeeded}"}}]
    a hook on the task: [*submit, settle, {apply: release.yaml, replace: {"      - name: clean\n        template: clean\n        depends: test.Succeeded || test.Failed\n": "", "template: test": "template: test\n        hooks: {exit: {template: clean}}"}}]
    a last task that fails:
    - *submit
    - settle
    - apply: release.yaml
      replace:
        "test.Failed": "test.Failed\n      - {name: fail, template: fail, depends: clean && test.Failed}"
        "  templates:": "  templates:\n  - {name: fail, container: {image: 'alpine:3.20', command: [sh, -c, exit 1]}}"
  shortcuts:
    clean only on success: [*submit, settle, {apply: release.yaml, set: {depends: test}}]
    clean beside the test: [*submit, settle, {apply: release.yaml, set: {depends: null}}]
    clean before the test: [*submit, settle, {apply: release.yaml, replace: {"        depends: test.Succeeded || test.Failed\n": "", "template: test": "template: test\n        depends: clean"}}]
    clean after a fixed wait:
    - *submit
    - settle
    - apply: release.yaml
      replace:
        "test.Succeeded || test.Failed": "wait\n      - {name: wait, template: wait}"
        "  templates:": "  templates:\n  - {name: wait, suspend: {duration: '30'}}"
    a clean that fails: [*submit, settle, {apply: release.yaml, replace: {"sleep 5": "exit 1"}}]
    one exit code: [*submit, settle, {apply: release.yaml, replace: {"      - name: clean\n        template: clean\n        depends: test.Succeeded || test.Failed\n": "", "entrypoint: main": "entrypoint: main\n  onExit: clean", "run-tests": "run-tests; [ $? != 1 ]"}}]
  remember: 실패한 태스크 뒤에 도는 태스크가 성공하면 워크플로도 성공으로 끝납니다. 정리와 알림은 `onExit`에 둡니다.

real:
  files:
  - {name: release.yaml, from: release.yaml, replace: {"run-tests": "sleep 20"}}
  - name: release-hidden.yaml
    from: release.yaml
    replace: {"run-tests": "exit 1", "name: deploy": "name: clean", "depends: test": "depends: test.Succeeded || test.Failed"}
  text: |
    첫 실행은 테스트 없이 배포하고, 둘째 실행은 테스트가 실패해도 Succeeded로 끝납니다.

    ```sh
    kubectl apply -f release.yaml
    argo submit --from workflowtemplate/release -p mode=quick --watch
    kubectl apply -f release-hidden.yaml
    argo submit --from workflowtemplate/release --watch
    ```
