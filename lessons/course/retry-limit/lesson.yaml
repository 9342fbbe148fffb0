panels: [workflow, terminal]
world: {programs: {send-report: {seconds: 5, exitCodes: [1]}}}

stages:
- id: count
  edition: 2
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
    number: workflow.attempts
    unit: 개
    why: "`limit`은 실패한 뒤에 더 해 보는 횟수입니다. 첫 시도 한 번에 재시도 두 번이 더해집니다."
  dial:
    label: limit
    values: [0, 1, 2, 3, 5]
    steps:
    - {apply: upload.yaml, replace: {"limit: 2": "limit: ${value}"}}
    - argo submit --from workflowtemplate/upload
    - settle
    measured: {label: 실제 호출, is: workflow.attempts}
    truth: {label: 협력사가 허락한 호출, is: "2"}
    unit: 번
  task: |
    먼저 그대로 제출하고 ‘다음 변화’를 누르면서 [그래프](panel:workflow)에서 시도를 세어 보세요. 그런 다음 약속을 지키도록 `upload.yaml`을 고쳐 적용하세요.
    다시 보내는 일은 `retryStrategy`에 맡깁니다. 실패할 때의 종료 코드는 그때그때 다르고, 호출 한 번은 길면 1분이 걸립니다.

    ```sh
    argo submit --from workflowtemplate/upload
    ```
  trials:
    down:
      title: 계속 실패하는 날
      world: &counted {programs: {send-report: {output: POST /reports}}}
      # Calls are counted from the pods' logs, so the trial keeps the pods.
      steps: &run
      - >-
        kubectl patch workflowtemplate upload --type merge -p '{"spec": {"podGC": null}}'
      - argo submit --from workflowtemplate/upload
      - settle
      vary: &failures
      - {world: {programs: {send-report: {exitCodes: [1]}}}}
      - {world: {programs: {send-report: {seconds: 1, exitCodes: [75]}}}}
      - {world: {programs: {send-report: {seconds: 60, exitCodes: [2, 137, 1]}}}}
    flaky:
      title: 한 번 실패하는 날
      world: *counted
      steps: *run
      vary:
      - {world: {programs: {send-report: {exitCodes: [1, 0]}}}}
      - {world: {programs: {send-report: {seconds: 60, exitCodes: [75, 0]}}}}
    fine: &fine
      title: 협력사 서버가 멀쩡한 날
      world: {programs: {send-report: {exitCodes: [0], output: POST /reports}}}
      steps: *run
  goals:
  - name: 워크플로가 포기할 때까지 돌려 봅니다
    once: workflow.phase == 'Failed'
    seen: "워크플로 상태: ${workflow?.phase}"
  - name: 계속 실패하면 두 번만 호출하고 실패로 끝납니다
    in: down
    # No attempt is long enough to hide a second call.
    now: >
      workflow.phase == 'Failed' && count(workflow.logs, # == 'POST /reports') == 2 && all(workflow.attemptSeconds, # < 120)
    seen: &tally >-
      파드 ${workflow?.attempts}개가 떠서 호출을 ${count(workflow?.logs ?? [], # == 'POST /reports')}번 마쳤고, 워크플로는 ${workflow?.phase} 상태입니다.
    advice: &looped
    - when: "any(workflow.attemptSeconds, # >= 120)"
      say: 파드 하나 안에서 호출을 여러 번 했습니다. 다시 보내는 일은 retryStrategy에 맡기세요.
  - name: 한 번만 실패하면 다시 보내서 성공합니다
    in: flaky
    now: >
      workflow.phase == 'Succeeded' && count(workflow.logs, # == 'POST /reports') == 2
    seen: *tally
  - &once
    name: 한 번에 성공하면 다시 보내지 않습니다
    in: fine
    now: >
      workflow.phase == 'Succeeded' && count(workflow.logs, # == 'POST /reports') == 1
    seen: *tally
  stops:
  - when: workflow.attempts == 3
    say: 세 번째 파드가 떴습니다. 이름 뒤의 번호는 0부터 셉니다.
  hints:
  - 전체 시도 횟수는 `limit`에 1을 더한 값입니다.
  - "`limit: 1`로 고쳐 적용하세요."
  solution:
  - &submit argo submit --from workflowtemplate/upload
  - settle
  - {apply: upload.yaml, replace: {"limit: 2": "limit: 1"}}
  alternatives:
    with a back-off: [*submit, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: '1', retryPolicy: Always, backoff: {duration: 30s}"}}]
    on the parent: [*submit, settle, {apply: upload.yaml, replace: {"    retryStrategy: {limit: 2}\n": "", "    steps:": "    retryStrategy: {limit: 1}\n    steps:"}}]
    cleaned up: [*submit, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 1", "entrypoint: main": "entrypoint: main\n  podGC: {strategy: OnPodCompletion}"}}]
    mended first: [{apply: upload.yaml, replace: {"limit: 2": "limit: 1"}}, *submit, settle]
  shortcuts:
    no retry: [*submit, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 0"}}]
    hide the failure: [*submit, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 1", "send-report": "send-report || true"}}]
    two calls in each pod: [*submit, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 1", "send-report": "send-report || send-report"}}]
    a second call that prints nothing: [*submit, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 1", "send-report": "send-report || send-report > /dev/null"}}]
    no call at all: [*submit, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 1", "send-report": "echo POST /reports; [ {{retries}} = 1 ]"}}]
    one exit code: [*submit, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 1, expression: \"lastRetry.exitCode == '1'\""}}]
    a deadline after two attempts: [*submit, settle, {apply: upload.yaml, replace: {"entrypoint: main": "entrypoint: main\n  activeDeadlineSeconds: 17"}}]
    a time limit on retries: [*submit, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 2, backoff: {duration: 10s, maxDuration: 30s}"}}]
  myth:
    said: "`limit: 2`는 두 번까지 실행한다는 뜻입니다."
    actual: "`send(0)`, `send(1)`, `send(2)`까지 세 번 실행합니다. `limit`이 세는 것은 뒤의 둘입니다."
  remember: 전체 시도는 `limit` + 1번입니다. 호출 횟수나 걸리는 시간을 계산할 때는 첫 시도부터 넣습니다.

- id: nested
  edition: 2
  title: 규칙을 위로 옮기면
  files:
  - name: upload.yaml
    replace:
      "    retryStrategy: {limit: 2}\n": ""
      "entrypoint: main": "entrypoint: main\n  retryStrategy: {limit: 2}"
  setup: [apply: upload.yaml]
  situation: |
    협력사가 호출을 **세 번까지** 허락했습니다. 동료는 템플릿마다 적기 번거롭다며 `limit: 2`를 `spec` 바로 아래로 옮겼습니다.
    여기에 적은 규칙은 템플릿의 기본값이 됩니다. 협력사 서버는 아직 내려가 있습니다.
  predict:
    ask: 이번에는 `send` 파드가 몇 개 뜰까요?
    when: workflow.phase == 'Failed'
    number: workflow.attempts
    unit: 개
    why: "`steps`를 담은 `main`도 템플릿이라서 재시도됩니다. `main`이 세 번 돌고, 그때마다 `send`가 세 번 돕니다."
  dial:
    label: limit
    values: [0, 1, 2, 3]
    steps:
    - {apply: upload.yaml, replace: {"limit: 2": "limit: ${value}"}}
    - argo submit --from workflowtemplate/upload
    - settle
    measured: {label: 실제 호출, is: workflow.attempts}
    truth: {label: 협력사가 허락한 호출, is: "3"}
    unit: 번
  task: |
    그대로 제출하고 ‘다음 변화’를 누르면서 끝까지 지켜보세요. 그런 다음 호출이 세 번에서 끝나도록 고쳐 적용하세요.
    다시 보내는 일은 `retryStrategy`에 맡깁니다. 실패할 때의 종료 코드는 그때그때 다르고, 호출 한 번은 길면 1분이 걸립니다.

    ```sh
    argo submit --from workflowtemplate/upload
    ```
  trials:
    down: {title: 계속 실패하는 날, world: *counted, steps: *run, vary: *failures}
    flaky:
      title: 두 번 실패하는 날
      world: *counted
      steps: *run
      vary:
      - {world: {programs: {send-report: {exitCodes: [1, 1, 0]}}}}
      - {world: {programs: {send-report: {seconds: 60, exitCodes: [75, 2, 0]}}}}
    fine: *fine
  goals:
  - name: 워크플로가 포기할 때까지 돌려 봅니다
    once: workflow.phase == 'Failed'
    seen: "워크플로 상태: ${workflow?.phase}"
  - name: 계속 실패하면 세 번만 호출하고 실패로 끝납니다
    in: down
    now: >
      workflow.phase == 'Failed' && count(workflow.logs, # == 'POST /reports') == 3 && all(workflow.attemptSeconds, # < 120)
    seen: *tally
    advice: *looped
  - name: 두 번 실패해도 세 번째에 성공합니다
    in: flaky
    now: >
      workflow.phase == 'Succeeded' && count(workflow.logs, # == 'POST /reports') == 3
    seen: *tally
  - *once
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
    exempt the parent: [*submit, settle, {apply: upload.yaml, replace: {"    steps:": "    retryStrategy: {limit: 0}\n    steps:"}}]
    exempt the child: [*submit, settle, {apply: upload.yaml, replace: {"    container:": "    retryStrategy: {limit: 0}\n    container:"}}]
    only on the parent: [*submit, settle, {apply: upload.yaml, replace: {"main\n  retryStrategy: {limit: 2}": "main", "    steps:": "    retryStrategy: {limit: 2}\n    steps:"}}]
    no parent: [*submit, settle, {apply: upload.yaml, replace: {"entrypoint: main": "entrypoint: send"}}]
  shortcuts:
    lower the limit: [*submit, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 1"}}]
    a deadline after three attempts: [*submit, settle, {apply: upload.yaml, replace: {"entrypoint: main": "entrypoint: main\n  activeDeadlineSeconds: 26"}}]
    one exit code: [*submit, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 2, expression: \"lastRetry.exitCode == '1'\"", "    steps:": "    retryStrategy: {limit: 0}\n    steps:"}}]
    three calls in one pod: [*submit, settle, {apply: upload.yaml, replace: {"limit: 2": "limit: 0", "send-report": "send-report || send-report || send-report"}}]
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
