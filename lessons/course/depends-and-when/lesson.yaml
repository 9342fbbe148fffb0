panels: [workflow, terminal]

stages:
- id: skipped
  edition: 2
  title: 테스트 없이 나간 배포
  files: [release.yaml]
  world: {programs: {run-tests: {seconds: 20, exitCodes: [0]}}}
  setup: [apply: release.yaml]
  situation: |
    테스트한 뒤에 배포하는 [[DAG]]입니다. `mode`가 `full`이 아니면 `test` [[태스크]]를 건너뛰고, 그때는 배포도 하지 않는 것이 팀의 규칙입니다.

    그런데 어제 누군가 `mode=quick`으로 돌리자 테스트 없이 배포되었습니다.
  predict:
    ask: 규칙대로 돌게 하려면 `release.yaml`의 어느 줄을 고쳐야 할까요?
    line: {file: release.yaml, has: "depends: test"}
    why: "`when`은 그 태스크 하나만 건너뜁니다. 이름만 적은 `depends`는 앞 태스크가 Succeeded일 때뿐 아니라 Skipped일 때도 참입니다."
  task: |
    그대로 제출하고 ‘다음 변화’를 누르면서 [그래프](panel:workflow)를 보세요. 그런 다음 테스트를 통과했을 때만 배포하도록 `release.yaml`을 고쳐 적용하세요.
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
    그대로 제출하고 ‘다음 변화’를 누르면서 지켜보세요. 그런 다음 정리는 늘 하면서도 테스트가 실패하면 워크플로도 실패하도록 고쳐 적용하세요.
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

- id: write-dag
  extra: true
  title: DAG 직접 쓰기
  files:
  - pipeline.yaml
  - name: draft.yaml
    from: pipeline.yaml
    replace:
      "kind: WorkflowTemplate": "kind: Workflow"
      "name: pipeline": "name: draft"
      "    # 여기에 dag를 적습니다.\n": |2
            dag:
              tasks:
              - {name: test, template: test}
              - {name: deploy, template: deploy, depends: tests}
  world:
    programs:
      run-lint: {seconds: 10, exitCodes: [0], output: linted}
      run-tests: {seconds: 30, exitCodes: [0], output: tested}
      run-deploy: {seconds: 5, exitCodes: [0], output: deployed}
  situation: |
    `pipeline.yaml`에는 컨테이너 템플릿 `lint`, `test`, `deploy`가 있고, 이 셋을 엮을 `main`은 비어 있습니다.

    동료가 `draft.yaml`에 테스트와 배포만 먼저 엮어 보았습니다. 그런데 `depends`에 `test` 대신 `tests`라고 적었습니다.
  predict:
    ask: "`argo submit draft.yaml`을 실행하면 어떻게 될까요?"
    steps: [{run: argo submit draft.yaml, fails: true}]
    choices:
    - {id: a, say: 워크플로가 만들어지기 전에 제출이 거부됩니다, right: true, if: failed && len(workflows) == 0 && printed contains 'tests', why: "`argo submit`은 워크플로를 만들기 전에 `depends`의 이름이 모두 있는지 검사합니다."}
    - {id: b, say: "`deploy`만 건너뛰고 성공합니다", if: "workflow?.phase == 'Succeeded'", why: 없는 이름은 거짓인 조건이 아니라 잘못된 선언입니다.}
    - {id: c, say: "`deploy`가 계속 기다립니다", if: "workflow?.phase == 'Running'", why: 태스크의 이름은 실행하기 전에 검사합니다.}
  task: |
    `pipeline.yaml`의 `main`을 처음부터 쓰고 ‘적용’을 누르세요. 적용한 템플릿을 여러 조건에서 돌려 채점합니다.

    - `lint`와 `test`는 동시에 시작합니다. 둘 다 성공했을 때만 `deploy`를 실행합니다.
    - `test`는 가끔 이유 없이 실패하므로 모두 두 번까지 시도합니다. 다른 것은 다시 실행하지 않습니다.
    - 배포하지 못했으면 워크플로도 실패로 끝나야 합니다.
  trials:
    green:
      title: 모두 통과하는 날
      steps: &pipeline [argo submit --from workflowtemplate/pipeline, settle]
    flaky:
      title: 테스트가 한 번 실패하는 날
      steps: *pipeline
      vary:
      - {world: {programs: {run-tests: {exitCodes: [1, 0]}}}}
      - {world: {programs: {run-tests: {seconds: 1, exitCodes: [2, 0]}}}}
    red:
      title: 테스트가 계속 실패하는 날
      steps: *pipeline
      world: {programs: {run-tests: {exitCodes: [1]}}}
    untidy:
      title: lint가 실패하는 날
      steps: *pipeline
      vary:
      - {world: {programs: {run-lint: {exitCodes: [1]}}}}
      - {world: {programs: {run-lint: {seconds: 90, exitCodes: [2]}}}}
  goals:
  - name: lint와 test를 동시에 돌린 뒤 배포합니다
    in: green
    now: workflow.phase == 'Succeeded' && sort(workflow.logs) == ['deployed', 'linted', 'tested'] && workflow.seconds < 50
    seen: &ran "워크플로 상태: ${workflow?.phase}, 걸린 시간(초): ${workflow?.seconds}, 로그: ${workflow?.logs}"
  - name: 테스트가 한 번 실패하면 테스트만 다시 하고 배포합니다
    in: flaky
    now: workflow.phase == 'Succeeded' && sort(workflow.logs) == ['deployed', 'linted', 'tested', 'tested']
    seen: *ran
  - name: 테스트가 두 번 실패하면 배포하지 않고 실패로 끝납니다
    in: red
    now: workflow.phase == 'Failed' && sort(workflow.logs) == ['linted', 'tested', 'tested']
    seen: *ran
  - name: lint가 실패하면 배포하지 않고 실패로 끝납니다
    in: untidy
    now: workflow.phase == 'Failed' && sort(workflow.logs) == ['linted', 'tested']
    seen: *ran
  hints:
  - "`main` 아래에 `dag`와 `tasks`를 적고, 태스크마다 `name`과 `template`을 적습니다."
  - "`depends`에는 `lint.Succeeded && test.Succeeded`처럼 조건 둘을 이어 적을 수 있습니다."
  - "`retryStrategy: {limit: 1}`은 태스크가 아니라 `test` 템플릿에 적습니다."
  solution:
  - &written
    edit: pipeline.yaml
    replace:
      "    # 여기에 dag를 적습니다.\n": |2
            dag:
              tasks:
              - {name: lint, template: lint}
              - {name: test, template: test}
              - name: deploy
                template: deploy
                depends: lint.Succeeded && test.Succeeded
      "  - name: test\n": "  - name: test\n    retryStrategy: {limit: 1}\n"
  - apply: pipeline.yaml
  alternatives:
    dependencies: [*written, {apply: pipeline.yaml, replace: {"depends: lint.Succeeded && test.Succeeded": "dependencies: [lint, test]"}}]
  shortcuts:
    only the test: [*written, {apply: pipeline.yaml, set: {depends: test.Succeeded}}]
    one after the other: [*written, {apply: pipeline.yaml, replace: {"template: test}": "template: test, depends: lint}"}}]
    one retry too many: [*written, {apply: pipeline.yaml, replace: {"limit: 1": "limit: 2"}}]
    retries everywhere: [*written, {apply: pipeline.yaml, replace: {"entrypoint: main": "entrypoint: main\n  retryStrategy: {limit: 1}"}}]
  remember: 순서는 태스크의 `depends`에, 재시도는 실패하는 템플릿에 적습니다. 다 쓴 뒤에는 태스크가 하나씩 실패하는 경우를 돌려 봅니다.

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
