panels: [workflow, terminal]
files: [nightly.yaml]
world:
  programs:
    export-v1: {seconds: 120, exitCodes: [1], output: "error: column orders.coupon does not exist"}
    export-v2: {seconds: 120, exitCodes: [0], output: exported 48210 orders}

stages:
- id: tonight
  title: 오늘 밤의 작업
  setup:
  - apply: nightly.yaml
  - argo submit --from workflowtemplate/nightly --name tonight
  - 8m
  - {apply: nightly.yaml, replace: {"alpine:3.19": "alpine:3.20", "export-v1": "export-v2"}}
  - 12m
  situation: |
    새벽 2시 20분에 호출을 받았습니다. 10분 안에 끝나야 하는 주문 내보내기 [[워크플로]] `tonight`가 20분째 돌고 있습니다.

    동료가 남긴 말은 이렇습니다. "원인은 찾아서 12분 전에 템플릿을 고쳐 적용했어요. 알아서 재시도하니까 곧 끝날 거예요."
  predict:
    ask: 동료의 말대로 기다리면 언제 끝날까요?
    steps: [settle]
    choices:
    - id: a
      say: 누가 멈출 때까지 끝나지 않습니다
      if: workflow.phase == 'Running'
      why: "`limit`이 있으므로 언젠가는 끝납니다. 다만 적어 둔 숫자보다 훨씬 많이 시도합니다."
    - id: b
      say: 이미 다섯 번을 넘겼으니 곧 포기합니다
      if: workflow.attempts < 10
      why: 워크플로 전체에 건 `limit`은 `main`과 `export`에 겹쳐 걸립니다.
    - id: c
      say: 한 시간쯤 더 실패한 뒤에 포기합니다
      right: true
      if: workflow.phase == 'Failed' && workflow.attempts == 25 && workflow.seconds > 4200
      why: 재시도도 고치기 전에 복사한 템플릿을 씁니다. 그렇게 5 × 5, 모두 스물다섯 번을 시도합니다.
  task: |
    오늘 밤의 내보내기를 끝내세요. 내보내기 둘이 동시에 돌면 DB가 버티지 못하고, 실패한 기록은 아침에 살펴볼 수 있게 남겨야 합니다.
  goals:
  - name: 고친 템플릿으로 내보내기가 성공합니다
    now: any(workflows, .phase == 'Succeeded' && 'alpine:3.20' in .images)
    seen: "워크플로 상태: ${map(workflows, .phase)}"
  - name: 옛 워크플로는 끝났고 기록은 남아 있습니다
    now: Workflow.tonight.status.phase == 'Failed'
    seen: "tonight 워크플로의 상태: ${Workflow?.tonight?.status?.phase}"
  - name: 내보내기 둘이 동시에 돌지 않습니다
    never: count(pods, .status.phase == 'Running') > 1
    seen: 파드 둘이 함께 돌았습니다. 되감아서 순서를 바꿔 보세요.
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
    delete the evidence: [argo delete tonight, 5s, argo submit --from workflowtemplate/nightly]
  remember: 도는 워크플로에는 고친 템플릿이 반영되지 않습니다. 멈추고 새로 제출합니다.

- id: tomorrow
  title: 내일부터의 예산
  from: tonight
  situation: |
    오늘 밤은 넘겼습니다. 이제 같은 일이 반복되지 않게 할 차례입니다. 내보내기는 한 번에 2분이 걸리고, 가끔 두 번까지 연달아 실패합니다.
    DB가 잠겨 명령이 응답 없이 멈춰 버린 날도 있었습니다.
  predict:
    ask: "`limit`만 2로 줄이면 계속 실패하는 날에도 10분 안에 끝날까요?"
    steps:
    - {world: {programs: {export-v2: {exitCodes: [1]}}}}
    - {apply: nightly.yaml, set: {limit: 2}}
    - argo submit --from workflowtemplate/nightly
    - settle
    choices:
    - id: a
      say: 세 번 시도하고 8분쯤에 끝납니다
      if: workflow.seconds <= 600
      why: "`spec` 아래의 규칙은 여전히 두 겹으로 걸립니다."
    - id: b
      say: 여섯 번 시도하고 17분쯤에 끝납니다
      if: workflow.attempts == 6
      why: 겹친 재시도는 더해지지 않고 곱해집니다.
    - id: c
      say: 아홉 번 시도하느라 25분을 넘깁니다
      right: true
      if: workflow.attempts == 9 && workflow.seconds > 1500
      why: 3 × 3번의 시도에 그 사이의 [[백오프]]까지 더해집니다.
  task: |
    어떤 날이든 10분 안에 결론이 나도록 `nightly.yaml`을 고쳐 적용하세요. 적용한 템플릿을 세 가지 상황에서 돌려 보고 채점합니다.
  trials:
    flaky: {world: {programs: {export-v2: {exitCodes: [1, 1, 0]}}}, steps: &run [argo submit --from workflowtemplate/nightly, settle]}
    down: {world: {programs: {export-v2: {exitCodes: [1]}}}, steps: *run}
    stuck: {world: {programs: {export-v2: {seconds: 3000}}}, steps: *run}
  goals:
  - name: 두 번 실패한 밤에도 10분 안에 성공합니다
    in: flaky
    now: workflow.phase == 'Succeeded' && workflow.seconds <= 605
    seen: &tally "결과: ${workflow?.phase}, 시도: ${workflow?.attempts}, 걸린 시간(초): ${workflow?.seconds}"
  - name: 계속 실패하는 밤에는 세 번만 시도하고 실패로 끝납니다
    in: down
    now: workflow.phase == 'Failed' && workflow.attempts == 3 && workflow.seconds <= 605
    seen: *tally
  - name: 명령이 멈춰 버린 밤에도 10분 뒤에는 끝납니다
    in: stuck
    now: workflow.phase == 'Failed' && workflow.seconds <= 605
    seen: *tally
  hints:
  - "[재시도가 몇 겹인지](lesson:retry-limit), [무엇이 시간을 끊는지](lesson:timeout-budget) 따로 살펴보세요."
  - "`retryStrategy`를 `limit: 2`로 줄여 `export` 템플릿으로 옮기고, `spec`에 `activeDeadlineSeconds: 600`을 넣으세요."
  solution:
  - apply: nightly.yaml
    replace:
      "  retryStrategy:\n    limit: 4\n    backoff: {duration: 1m}\n": "  activeDeadlineSeconds: 600\n"
      "    container:": "    retryStrategy:\n      limit: 2\n      backoff: {duration: 1m}\n    container:"
  alternatives:
    a deadline for each pod:
    - apply: nightly.yaml
      replace:
        "limit: 4": "limit: 2"
        "    steps:": "    retryStrategy: {limit: 0}\n    steps:"
        "    container:": "    activeDeadlineSeconds: 150\n    container:"
  shortcuts:
    only a lower limit: [{apply: nightly.yaml, set: {limit: 2}}]
    only a deadline: [{apply: nightly.yaml, replace: {"entrypoint: main": "entrypoint: main\n  activeDeadlineSeconds: 600"}}]
    no retries: [{apply: nightly.yaml, set: {limit: 0}, replace: {"entrypoint: main": "entrypoint: main\n  activeDeadlineSeconds: 600"}}]
  remember: 재시도는 한 겹에만 걸고, 모든 시도와 백오프가 들어가는 제한 시간을 함께 겁니다.

real:
  files:
  - {name: nightly.yaml, from: nightly.yaml, replace: {"export-v1": "sleep 10; exit 1", "duration: 1m": "duration: 10s"}}
  - {name: nightly-fixed.yaml, from: nightly.yaml, replace: {"export-v1": "sleep 10"}}
  text: |
    내려받는 파일은 시간을 줄여 두었습니다. 고친 템플릿을 적용한 뒤에도 실패가 이어지는 것을 확인하고 멈춥니다.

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
