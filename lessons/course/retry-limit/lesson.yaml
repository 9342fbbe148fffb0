panels: [workflow, terminal]
world: {programs: {send-report: {seconds: 5, exitCodes: [1]}}}

stages:
- id: count
  title: 몇 번 도는가
  files: [upload.yaml]
  setup: [apply: upload.yaml]
  situation: |
    정산 파일을 협력사에 보내는 [[워크플로]]입니다. 협력사는 파일 하나에 **두 번까지만** 호출해 달라고 합니다.
    그래서 `send` 템플릿에 [[재시도]] 규칙으로 `limit: 2`를 적어 두었습니다.

    오늘은 협력사 서버가 내려가 있어서 `send-report` 명령이 매번 실패합니다.
  predict:
    ask: 워크플로가 포기할 때까지 `send` 파드는 몇 개 뜰까요?
    when: workflow.phase == 'Failed'
    choices:
    - id: a
      say: 1개입니다
      if: workflow.attempts == 1
      why: 종료 코드가 0이 아닌 실패는 기본 정책에서도 재시도합니다.
    - id: b
      say: 2개입니다
      if: workflow.attempts == 2
      why: "`limit`은 실패한 뒤에 더 해 보는 횟수입니다. 처음 한 번이 따로 있습니다."
    - id: c
      say: 3개입니다
      right: true
      if: workflow.attempts == 3
      why: 첫 시도 한 번에 재시도 두 번입니다.
  task: |
    먼저 그대로 돌려서 [그래프](panel:workflow)에서 시도를 세어 보세요. 그런 다음 약속을 지키도록 `upload.yaml`을 고쳐 적용하세요.

    ```sh
    argo submit --from workflowtemplate/upload
    ```
  trials:
    down: {steps: &run [argo submit --from workflowtemplate/upload, settle]}
    flaky: {world: {programs: {send-report: {exitCodes: [1, 0]}}}, steps: *run}
  goals:
  - name: 워크플로가 포기할 때까지 돌려 봅니다
    once: workflow.phase == 'Failed'
    seen: "워크플로 상태: ${workflow?.phase}"
  - name: 계속 실패하면 두 번만 호출하고 끝납니다
    in: down
    now: workflow.phase == 'Failed' && workflow.attempts == 2
    seen: &tally "호출 횟수: ${workflow?.attempts}, 결과: ${workflow?.phase}"
  - name: 한 번만 실패하면 다시 보내서 성공합니다
    in: flaky
    now: workflow.phase == 'Succeeded'
    seen: *tally
  stops:
  - when: workflow.attempts == 3
    say: 세 번째 파드가 떴습니다. 이름 뒤의 번호는 0부터 셉니다.
  hints:
  - 전체 시도 횟수는 `limit`에 1을 더한 값입니다.
  - "`limit: 1`로 고쳐 적용하세요."
  solution:
  - argo submit --from workflowtemplate/upload
  - settle
  - {apply: upload.yaml, replace: {"limit: 2": "limit: 1"}}
  shortcuts:
    no retry: [argo submit --from workflowtemplate/upload, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 0"}}]
    hide the failure:
    - argo submit --from workflowtemplate/upload
    - settle
    - {apply: upload.yaml, replace: {"limit: 2": "limit: 1", "send-report": "send-report || true"}}
  myth:
    said: "`limit: 2`는 두 번까지 실행한다는 뜻입니다."
    actual: "`send(0)`, `send(1)`, `send(2)`까지 세 번 실행합니다. `limit`이 세는 것은 뒤의 둘입니다."
  remember: 전체 시도는 `limit` + 1번입니다. 호출 횟수나 걸리는 시간을 계산할 때는 첫 시도부터 넣습니다.

- id: nested
  title: 규칙을 위로 옮기면
  files:
  - name: upload.yaml
    replace:
      "    retryStrategy: {limit: 2}\n": ""
      "entrypoint: main": "entrypoint: main\n  retryStrategy: {limit: 2}"
  setup: [apply: upload.yaml]
  situation: |
    협력사가 호출을 **세 번까지** 허락했습니다. 동료는 템플릿마다 적기 번거롭다며 `limit: 2`를 `spec` 바로 아래로 옮겼습니다.
    여기에 적은 규칙은 자기 규칙이 없는 모든 템플릿에 적용됩니다. 협력사 서버는 아직 내려가 있습니다.
  predict:
    ask: 이번에는 `send` 파드가 몇 개 뜰까요?
    when: workflow.phase == 'Failed'
    choices:
    - id: a
      say: 9개입니다
      right: true
      if: workflow.attempts == 9
      why: "`main`이 세 번 돌고, 그때마다 `send`가 세 번 돕니다."
    - id: b
      say: 6개입니다
      if: workflow.attempts == 6
      why: 횟수는 더해지지 않고 곱해집니다. `main`을 다시 돌릴 때마다 `send`는 처음부터 셉니다.
    - id: c
      say: 3개입니다
      if: workflow.attempts == 3
      why: "`steps`를 담은 `main`도 템플릿이라서 똑같이 재시도됩니다."
  task: |
    그대로 한 번 돌려 본 뒤, 호출이 세 번에서 끝나도록 고쳐 적용하세요.

    ```sh
    argo submit --from workflowtemplate/upload
    ```
  trials:
    down: {steps: *run}
    flaky: {world: {programs: {send-report: {exitCodes: [1, 1, 0]}}}, steps: *run}
  goals:
  - name: 워크플로가 포기할 때까지 돌려 봅니다
    once: workflow.phase == 'Failed'
    seen: "워크플로 상태: ${workflow?.phase}"
  - name: 계속 실패하면 세 번만 호출하고 끝납니다
    in: down
    now: workflow.phase == 'Failed' && workflow.attempts == 3
    seen: *tally
  - name: 두 번 실패해도 세 번째에 성공합니다
    in: flaky
    now: workflow.phase == 'Succeeded'
    seen: *tally
  stops:
  - when: workflow.attempts == 4
    say: send가 세 번 실패하자 main이 처음부터 다시 시작했습니다.
  hints:
  - 재시도가 한 겹에만 걸리게 하세요.
  - "`retryStrategy`를 `spec` 아래에서 빼서 `send` 템플릿으로 옮기세요."
  solution:
  - argo submit --from workflowtemplate/upload
  - settle
  - apply: upload.yaml
    replace: {"main\n  retryStrategy: {limit: 2}": "main", "    container:": "    retryStrategy: {limit: 2}\n    container:"}
  alternatives:
    exempt the parent:
    - argo submit --from workflowtemplate/upload
    - settle
    - {apply: upload.yaml, replace: {"    steps:": "    retryStrategy: {limit: 0}\n    steps:"}}
  shortcuts:
    lower the limit: [argo submit --from workflowtemplate/upload, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 1"}}]
  remember: 워크플로 전체에 건 재시도는 `steps`와 `dag` 템플릿에도 걸려서 겹마다 곱해집니다. 재시도는 실패하는 그 템플릿에 적습니다.

real:
  files:
  - {name: upload.yaml, from: upload.yaml, replace: {"send-report": "exit 1"}}
  - name: upload-nested.yaml
    from: upload.yaml
    replace: {"send-report": "exit 1", "entrypoint: main": "entrypoint: main\n  retryStrategy: {limit: 2}"}
  text: |
    내려받는 파일에서는 명령을 `exit 1`로 바꿔 두었습니다. 파드가 세 개, 아홉 개 뜹니다.

    ```sh
    kubectl apply -f upload.yaml
    argo submit --from workflowtemplate/upload --watch
    kubectl apply -f upload-nested.yaml
    argo submit --from workflowtemplate/upload --watch
    ```
