panels: [workflow, terminal]
files: [nightly.yaml]
world:
  programs:
    export-v1: {seconds: 120, exitCodes: [1], output: "error: column orders.coupon does not exist"}
    export-v2: {seconds: 120, exitCodes: [0], output: exported 48210 orders}

stages:
- id: tonight
  edition: 2
  title: 오늘 밤의 작업
  setup:
  - apply: nightly.yaml
  - argo submit --from workflowtemplate/nightly --name tonight
  - 8m
  - {apply: nightly.yaml, replace: {"alpine:3.19": "alpine:3.20", "export-v1": "export-v2"}}
  - 12m
  situation: |
    새벽 2시 20분에 호출을 받았습니다. 10분 안에 끝나야 하는 주문 추출 [[워크플로]] `tonight`가 20분째 돌고 있습니다.

    동료가 남긴 말은 이렇습니다. "원인은 찾아서 12분 전에 템플릿을 고쳐 적용했어요. 알아서 재시도하니까 곧 끝날 거예요."
  predict:
    ask: 동료의 말대로 기다리면 언제 끝날까요?
    steps: [settle]
    choices:
    - id: a
      say: 누가 중지할 때까지 끝나지 않습니다
      if: workflow.phase == 'Running'
      why: "`limit`이 있으므로 언젠가는 끝납니다. 다만 적어 둔 숫자보다 훨씬 많이 시도합니다."
    - id: b
      say: 이미 다섯 번을 넘겼으니 곧 포기합니다
      if: workflow.attempts < 10
      why: 워크플로 전체에 건 `limit`은 `main`과 `export`에 겹쳐 걸립니다.
    - id: c
      say: 앞으로 한 시간쯤 더 실패한 뒤에 포기합니다
      right: true
      if: workflow.phase == 'Failed' && workflow.attempts == 25 && workflow.seconds > 4200
      why: 재시도도 고치기 전에 복사한 템플릿을 씁니다. 그렇게 5 × 5, 모두 스물다섯 번을 시도합니다.
  task: |
    고친 템플릿으로 오늘 밤의 주문 추출을 끝내세요. 추출 둘이 동시에 돌면 DB가 버티지 못하고, 실패한 기록은 아침에 살펴볼 수 있게 남겨야 합니다.
    명령을 실행한 뒤에는 ‘다음 변화’를 눌러 확인하세요.
  goals:
  - name: 고친 템플릿으로 주문 추출이 성공합니다
    # The line must come from the program, and not from the template.
    now: >
      any(workflows, .phase == 'Succeeded' && 'exported 48210 orders' in .logs && .seconds >= 120 &&
        (let run = Workflow[.name]; let declared = toJSON([run.spec, run.status.storedWorkflowTemplateSpec, run.status.storedTemplates]);
        declared contains 'export-v2' && not (declared contains '48210')))
    seen: "워크플로 상태: ${map(workflows, .phase)}."
    advice:
    - when: any(workflows, .phase == 'Succeeded')
      say: 성공한 워크플로는 export-v2 명령을 실행하지 않아 주문을 추출하지 못했습니다.
  - name: 실패한 기록을 지우지 않습니다
    never: none(workflows, .name == 'tonight')
    seen: 아침에 살펴봐야 할 tonight 워크플로의 기록이 지워졌습니다.
  - name: 이전 워크플로가 끝납니다
    now: Workflow.tonight.status.phase == 'Failed'
    seen: "tonight 워크플로의 상태: ${Workflow?.tonight?.status?.phase}"
  - name: 추출 둘이 동시에 돌지 않습니다
    never: count(pods, .status.phase == 'Running') > 1
    seen: 파드 둘이 함께 돌았습니다. 이전 워크플로를 먼저 끝내야 합니다.
  hints:
  - "`argo get tonight`와 `argo logs tonight`로 지금 무엇이 도는지 확인하세요."
  - "[고정된 템플릿](panel:templates) 그림을 보세요. 이 워크플로는 고친 내용을 끝까지 받지 못합니다."
  - "`argo stop tonight`로 끝낸 뒤 `argo resubmit tonight`로 새로 만드세요."
  solution: [argo stop tonight, 5s, argo resubmit tonight, settle]
  alternatives:
    terminate and submit: [argo terminate tonight, 5s, argo submit --from workflowtemplate/nightly, settle]
  shortcuts:
    retry: [argo stop tonight, 5s, argo retry tonight]
    start a second one: [argo resubmit tonight, 2m, argo stop tonight]
    a mistyped command: [argo stop tonight, 5s, {apply: nightly.yaml, replace: {"export-v2": "exprot-v2"}}, argo resubmit tonight]
    a command that does nothing: [argo stop tonight, 5s, {apply: nightly.yaml, replace: {"export-v2": "echo exported 48210 orders"}}, argo resubmit tonight]
    a command that only looks the same: [argo stop tonight, 5s, {apply: nightly.yaml, replace: {"export-v2": "sleep 120; echo exported 48210 orders"}}, argo resubmit tonight]
    the failure hidden: [argo stop tonight, 5s, {apply: nightly.yaml, replace: {"export-v2": "export-v1 || true"}}, argo resubmit tonight]
    another of the same name: [argo delete tonight, 5s, argo submit --from workflowtemplate/nightly --name tonight, 5s, argo stop tonight, 5s, argo resubmit tonight]
    delete the evidence: [argo delete tonight, 5s, argo submit --from workflowtemplate/nightly]
  remember: 도는 워크플로에는 고친 템플릿이 반영되지 않습니다. 중지하고 새로 제출합니다.

- id: tomorrow
  edition: 2
  title: 재발 막기
  from: tonight
  situation: |
    오늘 밤은 넘겼습니다. 이제 같은 일이 반복되지 않게 할 차례입니다. 주문 추출은 한 번에 2분이 걸리고, 가끔 두 번까지 연달아 실패합니다.
    DB가 잠겨 명령이 응답하지 않은 날도 있었습니다.
  predict:
    ask: "`limit`만 2로 줄이면, 계속 실패하는 날에 워크플로는 몇 분 만에 끝날까요?"
    steps:
    - {world: {programs: {export-v2: {exitCodes: [1]}}}}
    - {apply: nightly.yaml, set: {limit: 2}}
    - argo submit --from workflowtemplate/nightly
    - settle
    number: round(workflow.seconds / 60)
    unit: 분
    within: 3
    why: "`spec` 아래의 규칙은 여전히 두 겹으로 걸립니다. 2분짜리 시도 3 × 3번에, 그 사이의 [[백오프]] 1분이 여덟 번 더해집니다."
  task: |
    어떤 날이든 10분 안에 결론이 나도록 `nightly.yaml`을 고치고 ‘적용’을 누르세요. 시도는 `retryStrategy`로 세 번까지 합니다.
    종료 코드와 실패하기까지 걸리는 시간을 바꿔 가며 적용한 템플릿을 돌려 보고 채점합니다.
  trials:
    flaky:
      title: 가끔 실패하는 밤
      # Calls are counted from the pods' logs, so the trial keeps the pods.
      steps: &run
      - >-
        kubectl patch workflowtemplate nightly --type merge -p '{"spec": {"podGC": null}}'
      - argo submit --from workflowtemplate/nightly
      - settle
      vary:
      - {world: {programs: {export-v2: {exitCodes: [1, 1, 0]}}}}
      - {world: {programs: {export-v2: {exitCodes: [75, 137, 0]}}}}
      - {world: {programs: {export-v2: {exitCodes: [0]}}}}
    down:
      title: 계속 실패하는 밤
      world: {programs: {export-v2: {output: export failed}}}
      steps: *run
      vary:
      - {world: {programs: {export-v2: {exitCodes: [1]}}}}
      - {world: {programs: {export-v2: {seconds: 5, exitCodes: [2]}}}}
    stuck:
      title: 명령이 응답하지 않는 밤
      steps: *run
      vary:
      - {world: {programs: {export-v2: {seconds: 3000, exitCodes: [1]}}}}
      - {world: {programs: {export-v2: {seconds: 280, exitCodes: [1]}}}}
      - title: 재시도한 명령이 응답하지 않는 밤
        world: {programs: {export-v2: {exitCodes: [1]}}}
        steps: [argo submit --from workflowtemplate/nightly, 125s, {world: {programs: {export-v2: {seconds: 3000}}}}, settle]
  goals:
  - name: 두 번까지 실패해도 10분 안에 성공합니다
    in: flaky
    now: workflow.phase == 'Succeeded' && 'exported 48210 orders' in workflow.logs && workflow.seconds <= 605
    seen: &tally 시도는 ${workflow?.attempts}번, 걸린 시간은 ${workflow?.seconds}초이고 워크플로는 ${workflow?.phase} 상태입니다.
    advice:
    - when: workflow.phase == 'Succeeded' && workflow.seconds <= 605
      say: export-v2 명령이 끝까지 실행되지 않았습니다.
  - name: 계속 실패하는 밤에는 세 번만 시도하고 실패로 끝납니다
    in: down
    now: >
      workflow.phase == 'Failed' && count(workflow.logs, # == 'export failed') == 3 && workflow.seconds <= 605 &&
      all(workflow.attemptSeconds, # < 240)
    seen: *tally
    advice:
    - when: workflow.phase == 'Failed' && workflow.attempts == 3 && workflow.seconds <= 605
      say: 시도마다 export-v2 명령을 한 번씩 끝까지 실행해야 합니다.
    - when: "any(workflow.attemptSeconds, # >= 240)"
      say: 파드 하나 안에서 명령을 여러 번 실행했습니다. 다시 시도하는 일은 retryStrategy에 맡기세요.
  - name: 명령이 응답하지 않는 밤에도 10분 뒤에는 돌지 않고 실패로 끝납니다
    in: stuck
    # A deadline that passes during a back-off is noticed only when that ends, so the last attempt's end is what counts.
    now: workflow.phase == 'Failed' && sum(workflow.attemptSeconds) + sum(workflow.restSeconds) <= 605
    seen: *tally
  hints:
  - "[재시도가 몇 겹인지](lesson:retry-limit), [무엇이 시간을 끊는지](lesson:timeout-budget) 따로 살펴보세요."
  - "`retryStrategy`를 `limit: 2`로 줄여 `export` 템플릿으로 옮기고, `spec`에 `activeDeadlineSeconds: 600`을 넣으세요."
  solution:
  - &budget
    edit: nightly.yaml
    replace:
      "  retryStrategy:\n    limit: 4\n    backoff: {duration: 1m}\n": "  activeDeadlineSeconds: 600\n"
      "    container:": "    retryStrategy:\n      limit: 2\n      backoff: {duration: 1m}\n    container:"
  - apply: nightly.yaml
  alternatives:
    a deadline for each pod:
    - apply: nightly.yaml
      replace:
        "limit: 4": "limit: 2"
        "    steps:": "    retryStrategy: {limit: 0}\n    steps:"
        "    container:": "    activeDeadlineSeconds: 150\n    container:"
    a growing back-off: [*budget, {apply: nightly.yaml, replace: {"duration: 1m": "duration: 1m, factor: 2"}}]
    no back-off: [*budget, {apply: nightly.yaml, set: {backoff: null, activeDeadlineSeconds: 480}}]
    cleaned up: [*budget, {apply: nightly.yaml, replace: {"entrypoint: main": "entrypoint: main\n  podGC: {strategy: OnPodCompletion}"}}]
    on any error: [*budget, {apply: nightly.yaml, replace: {"limit: 2": "limit: 2\n      retryPolicy: Always"}}]
    no parent: [{apply: nightly.yaml, set: {limit: 2}, replace: {"entrypoint: main": "entrypoint: export\n  activeDeadlineSeconds: 600"}}]
  shortcuts:
    a deadline after three attempts: [{apply: nightly.yaml, replace: {"entrypoint: main": "entrypoint: main\n  activeDeadlineSeconds: 500"}}]
    one exit code: [*budget, {apply: nightly.yaml, replace: {"limit: 2": "limit: 2\n      expression: lastRetry.exitCode == '1'"}}]
    the whole budget for each pod:
    - *budget
    - apply: nightly.yaml
      replace:
        "  activeDeadlineSeconds: 600\n": ""
        "    container:": "      expression: lastRetry.exitCode != '143'\n    activeDeadlineSeconds: 590\n    container:"
    no retry after a long attempt:
    - *budget
    - apply: nightly.yaml
      replace:
        "  activeDeadlineSeconds: 600\n": ""
        "    container:": "      expression: asInt(lastRetry.duration) < 140\n    activeDeadlineSeconds: 590\n    container:"
    three attempts in one pod: [*budget, {apply: nightly.yaml, replace: {"limit: 2": "limit: 0", "export-v2": "export-v2 || export-v2 || export-v2"}}]
    only a maxDuration: [*budget, {apply: nightly.yaml, set: {activeDeadlineSeconds: null}, replace: {"duration: 1m": "duration: 1m, maxDuration: 10m"}}]
    the last failure hidden: [*budget, {apply: nightly.yaml, replace: {"export-v2": "export-v2 || [ {{retries}} = 2 ]"}}]
    a mistyped command: [*budget, {apply: nightly.yaml, replace: {"export-v2": "exprot-v2"}}]
    only a lower limit: [{apply: nightly.yaml, set: {limit: 2}}]
    only a deadline: [{apply: nightly.yaml, replace: {"entrypoint: main": "entrypoint: main\n  activeDeadlineSeconds: 600"}}]
    no retries: [{apply: nightly.yaml, set: {limit: 0}, replace: {"entrypoint: main": "entrypoint: main\n  activeDeadlineSeconds: 600"}}]
  remember: 재시도는 한 겹에만 걸고, 모든 시도와 백오프가 들어가는 제한 시간을 함께 겁니다.

- id: write-job
  extra: true
  title: 야간 작업 직접 쓰기
  files:
  - name: billing.yaml
    text: |
      apiVersion: argoproj.io/v1alpha1
      kind: WorkflowTemplate
      metadata:
        name: billing
      spec:
        # 여기에 처음부터 적습니다.
  - name: nightly.yaml
    replace:
      "  retryStrategy:\n    limit: 4\n    backoff: {duration: 1m}\n": "  activeDeadlineSeconds: 60\n  onExit: unlock\n"
      "\"export-v1\"]\n": "\"export-v2\"]\n  - name: unlock\n    container:\n      image: alpine:3.20\n      command: [sh, -c, \"unlock-db\"]\n"
  open: billing.yaml
  world:
    programs:
      make-bills: {seconds: 60, exitCodes: [0], output: made}
      send-bills: {seconds: 20, exitCodes: [0], output: sent}
      unlock-db: {seconds: 5, exitCodes: [0], output: unlocked}
  setup: [apply: nightly.yaml]
  situation: |
    청구서를 보내는 야간 작업을 새로 맡았습니다. 이 작업은 DB를 잠그므로, 어떻게 끝나든 마지막에 잠금을 풀어야 합니다.

    쓰기 전에 `nightly.yaml`로 한 가지를 확인합니다. 2분이 걸리는 추출에 제한 시간 60초를 걸고, 잠금을 푸는 `unlock`을 `onExit`에 적었습니다.
  predict:
    ask: 제한 시간이 지나 추출이 끊기면 `unlock`은 어떻게 될까요?
    steps: [argo submit --from workflowtemplate/nightly, settle]
    choices:
    - {id: a, say: 제한 시간이 지나 실행되지 않습니다, if: "'unlocked' not in workflow.logs", why: 워크플로의 제한 시간은 종료 핸들러에는 걸리지 않습니다.}
    - {id: b, say: "실행되지만 워크플로는 실패로 끝납니다", right: true, if: "'unlocked' in workflow.logs && workflow.phase == 'Failed'", why: 종료 핸들러는 제한 시간이 지난 뒤에도 실행됩니다. 워크플로는 그 뒤에 Failed로 끝납니다.}
    - {id: c, say: "실행되고, 워크플로도 성공합니다", if: workflow.phase == 'Succeeded', why: 종료 핸들러가 성공해도 앞의 실패는 그대로 남습니다.}
  task: |
    `billing.yaml`의 `spec`을 처음부터 쓰고 ‘적용’을 누르세요. 이미지는 `alpine:3.20`이고, 명령마다 템플릿을 하나씩 둡니다.

    | 명령 | 걸리는 시간 | 조건 |
    |---|---|---|
    | `make-bills` | 1분 | 가끔 실패하므로 모두 세 번까지 시도합니다. |
    | `send-bills` | 20초 | 청구서를 만든 뒤에만 실행하고, 실패해도 다시 보내지 않습니다. |
    | `unlock-db` | 5초 | 어떻게 끝나든 마지막에 한 번 실행합니다. |

    명령이 응답하지 않는 밤에도 잠금 해제까지 6분 안에 끝나야 합니다. 청구서를 보내지 못했으면 워크플로는 실패해야 합니다.
  trials:
    flaky:
      title: 두 번 실패하는 밤
      steps: &billing [argo submit --from workflowtemplate/billing, settle]
      vary:
      - {world: {programs: {make-bills: {exitCodes: [1, 1, 0]}}}}
      - {world: {programs: {make-bills: {exitCodes: [75, 2, 0]}}}}
    down:
      title: 청구서를 만들지 못하는 밤
      steps: *billing
      vary:
      - {world: {programs: {make-bills: {exitCodes: [1]}}}}
      - {world: {programs: {make-bills: {seconds: 2, exitCodes: [2]}}}}
    unsent: {title: 전송이 실패하는 밤, steps: *billing, world: {programs: {send-bills: {exitCodes: [1]}}}}
    stuck:
      title: 명령이 응답하지 않는 밤
      steps: *billing
      vary:
      - {world: {programs: {make-bills: {seconds: 3000}}}}
      - {world: {programs: {send-bills: {seconds: 3000}}}}
  goals:
  - name: 두 번 실패해도 청구서를 보내고 잠금을 풉니다
    in: flaky
    now: workflow.phase == 'Succeeded' && workflow.logs == ['made', 'made', 'made', 'sent', 'unlocked'] && workflow.seconds <= 360
    seen: &ran "워크플로 상태: ${workflow?.phase}, 걸린 시간(초): ${workflow?.seconds}, 로그: ${workflow?.logs}"
  - name: 세 번 실패하면 보내지 않고 잠금을 푼 뒤 실패합니다
    in: down
    now: workflow.phase == 'Failed' && workflow.logs == ['made', 'made', 'made', 'unlocked']
    seen: *ran
  - name: 전송이 실패하면 다시 보내지 않고 잠금을 푼 뒤 실패합니다
    in: unsent
    now: workflow.phase == 'Failed' && workflow.logs == ['made', 'sent', 'unlocked']
    seen: *ran
  - name: 명령이 응답하지 않아도 6분 안에 잠금을 풀고 실패합니다
    in: stuck
    now: workflow.phase == 'Failed' && last(workflow.logs) == 'unlocked' && workflow.seconds <= 360
    seen: *ran
  hints:
  - "`entrypoint`가 가리키는 템플릿에 `steps`로 두 단계를 적고, 잠금 해제는 `onExit`에 둡니다."
  - "`retryStrategy`는 `make-bills`를 실행하는 템플릿에만 적습니다."
  - 종료 핸들러는 제한 시간이 지난 뒤에 실행되므로 `activeDeadlineSeconds`는 360보다 짧아야 합니다. 300이면 충분합니다.
  solution:
  - &written
    edit: billing.yaml
    replace:
      "  # 여기에 처음부터 적습니다.\n": |2
          entrypoint: main
          activeDeadlineSeconds: 300
          onExit: unlock
          templates:
          - name: main
            steps:
            - - {name: make, template: make}
            - - {name: send, template: send}
          - name: make
            retryStrategy: {limit: 2}
            container:
              image: alpine:3.20
              command: [sh, -c, "make-bills"]
          - name: send
            container:
              image: alpine:3.20
              command: [sh, -c, "send-bills"]
          - name: unlock
            container:
              image: alpine:3.20
              command: [sh, -c, "unlock-db"]
  - apply: billing.yaml
  alternatives:
    a DAG with a back-off:
    - *written
    - apply: billing.yaml
      replace:
        "steps:\n    - - {name: make": "dag:\n      tasks:\n      - {name: make"
        "- - {name: send, ": "  - {name: send, depends: make.Succeeded, "
        "limit: 2": "limit: 2, backoff: {duration: 10s}"
  shortcuts:
    no deadline: [*written, {apply: billing.yaml, set: {activeDeadlineSeconds: null}}]
    no time left to unlock: [*written, {apply: billing.yaml, set: {activeDeadlineSeconds: 360}}]
    unlock as a last step: [*written, {apply: billing.yaml, set: {onExit: null}, replace: {"template: send}": "template: send}\n    - - {name: unlock, template: unlock}"}}]
    retries everywhere: [*written, {apply: billing.yaml, replace: {"entrypoint: main": "entrypoint: main\n  retryStrategy: {limit: 2}"}}]
  remember: 재시도는 다시 실행해도 안전한 템플릿에만 적습니다. 제한 시간을 정할 때는 종료 핸들러가 쓸 시간을 남겨 둡니다.

real:
  files:
  - {name: nightly.yaml, from: nightly.yaml, replace: {"export-v1": "sleep 10; exit 1", "duration: 1m": "duration: 10s"}}
  - {name: nightly-fixed.yaml, from: nightly.yaml, replace: {"export-v1": "sleep 10"}}
  text: |
    내려받는 파일은 시간을 줄여 두었습니다. 고친 템플릿을 적용한 뒤에도 실패가 이어지는 것을 확인하고 중지합니다.

    ```sh
    kubectl apply -f nightly.yaml
    argo submit --from workflowtemplate/nightly --name tonight
    sleep 30
    kubectl apply -f nightly-fixed.yaml
    sleep 90
    argo get tonight
    argo stop tonight
    argo wait tonight
    argo resubmit tonight --watch
    ```
