panels: [schedule, workflow, editor, terminal]
world:
  programs:
    make-report: {seconds: 300, exitCodes: [0]}
    back-up: {seconds: 60, exitCodes: [0]}

stages:
- id: overlap
  title: 주기보다 긴 작업
  files: [report.yaml]
  setup: &started [apply: report.yaml, 125s]
  situation: |
    [[CronWorkflow]] `report`는 2분마다 보고서를 만듭니다. 처음에는 금방 끝났지만 데이터가 늘어 이제 5분이 걸립니다.
    겹칠 때 어떻게 할지는 적지 않았습니다. 방금 첫 실행이 시작되었습니다.
  predict:
    ask: 이대로 4분 30초가 지나면 [[워크플로]] 몇 개가 돌고 있을까요?
    steps: [270s]
    number: count(workflows, .phase == 'Running')
    unit: 개
    why: "`concurrencyPolicy`의 기본값은 `Allow`입니다. 첫 실행이 끝나기 전에 2분 뒤와 4분 뒤의 실행이 시작됩니다."
  task: |
    ‘다음 변화’를 누르며 [일정 그림](panel:schedule)을 보세요. 그런 다음 앞의 실행이 돌고 있으면 그 차례를 건너뛰도록 `spec.concurrencyPolicy`를 적어 적용하세요.
    값은 `Allow`, `Forbid`, `Replace` 가운데 하나이고, 주기는 그대로 둡니다.
  trials:
    slow: {title: 보고서에 5분이 걸리는 날, steps: [10m]}
    quick: {title: 보고서가 금방 끝나는 날, world: {programs: {make-report: {seconds: 20}}}, steps: [7m]}
  goals:
  - name: 실행이 겹치는 것을 봅니다
    once: count(workflows, .phase == 'Running') >= 3
    excused: true
    seen: &running 워크플로 ${count(workflows, .phase == 'Running')}개가 돌고 있습니다.
  - name: 실행이 겹치지 않습니다
    in: slow
    never: count(workflows, .phase == 'Running') > 1
    seen: *running
  - name: 시작한 보고서는 끝까지 만듭니다
    in: slow
    now: any(workflows, .phase == 'Succeeded') && none(workflows, .phase in ['Failed', 'Pending'])
    seen: &phases "워크플로의 상태: ${map(workflows, .phase)}"
  - name: 금방 끝나는 날에는 2분마다 만듭니다
    in: quick
    now: count(workflows, .phase == 'Succeeded') >= 3
    seen: *phases
  stops:
  - when: count(workflows, .phase == 'Running') == 3
    say: 같은 보고서를 세 실행이 동시에 만들고 있습니다.
  hints:
  - "`schedules`와 같은 깊이에 `concurrencyPolicy: Forbid`를 적습니다."
  solution: [270s, &forbid {apply: report.yaml, replace: {"  workflowSpec:": "  concurrencyPolicy: Forbid\n  workflowSpec:"}}]
  alternatives:
    by a patch: ["kubectl patch cronworkflow report --type merge -p '{\"spec\":{\"concurrencyPolicy\":\"Forbid\"}}'"]
  shortcuts:
    less often: [{apply: report.yaml, replace: {"*/2": "*/6"}}]
    more often: [{apply: report.yaml, replace: {"*/2": "*/3"}}]
  remember: "`Forbid`는 앞의 실행이 돌고 있으면 그 차례를 건너뜁니다. 그래서 끝나지 않는 실행 하나가 뒤의 모든 차례를 막을 수 있습니다."

- id: replace
  title: 새 실행으로 바꾸기
  files: [{name: report.yaml, replace: {"  workflowSpec:": "  concurrencyPolicy: Replace\n  workflowSpec:"}}]
  setup: *started
  situation: |
    보고서가 가끔 DB 응답을 기다리며 끝나지 않습니다. 그런 실행이 다음 차례를 막지 않도록 동료가 정책을 `Replace`로 바꿨습니다.
    주기는 2분이고, 정상적인 실행은 5분이 걸립니다. 방금 첫 실행이 시작되었습니다.
  predict:
    ask: DB에 문제가 없는 날, 앞으로 11분 동안 보고서는 몇 개 완성될까요?
    steps: [11m]
    number: count(workflows, .phase == 'Succeeded')
    unit: 개
    why: "`Replace`는 다음 차례가 오면 돌던 실행을 강제로 끝냅니다. 모든 실행이 2분 만에 Failed가 됩니다."
  task: |
    ‘다음 변화’로 실행이 어떻게 끝나는지 보세요. 그런 다음 `Replace`는 그대로 두고 일정을 고쳐 적용하세요.
    7분이 걸리는 날에도 보고서가 완성되어야 하고, 적어도 10분에 한 번은 새로 시작해야 합니다.
  trials:
    usual:
      steps: [29m]
      vary:
      - {title: 보고서에 5분이 걸리는 날}
      - {title: 보고서에 7분이 걸리는 날, world: {programs: {make-report: {seconds: 420}}}}
      - {title: 정각을 지나는 때, delay: 2700, world: {programs: {make-report: {seconds: 420}}}}
    hung: {title: 보고서가 끝나지 않는 날, world: {programs: {make-report: {seconds: 7200}}}, steps: [21m]}
  goals:
  - name: 돌던 실행이 교체되는 것을 봅니다
    once: any(workflows, .phase == 'Failed')
    excused: true
    seen: *phases
  - name: 정상적인 실행은 모두 완성됩니다
    in: usual
    now: count(workflows, .phase == 'Succeeded') >= 2 && none(workflows, .phase == 'Failed')
    seen: *phases
    advice:
    - {when: "any(workflows, .phase == 'Succeeded') && any(workflows, .phase == 'Failed')", say: 분 자리의 간격은 정각마다 0부터 다시 셉니다. 60을 나누어떨어지게 하지 않는 간격은 정각 앞에서 짧아집니다.}
  - name: 끝나지 않는 실행은 새 실행으로 바뀝니다
    in: hung
    now: any(workflows, .phase == 'Failed') && count(workflows, .phase == 'Running') == 1
    seen: *phases
  stops:
  - when: any(workflows, .phase == 'Failed')
    say: 다음 차례가 와서 첫 실행이 끝나기 전에 종료되었습니다.
  hints:
  - 주기가 가장 오래 걸리는 정상 실행보다 길어야 합니다.
  - "일정을 `\"*/10 * * * *\"`로 고치세요."
  solution: [11m, {apply: report.yaml, replace: {"*/2": "*/10"}}]
  alternatives:
    the minutes written out: [{apply: report.yaml, replace: {"*/2": "0,10,20,30,40,50"}}]
  shortcuts:
    six minutes: [{apply: report.yaml, replace: {"*/2": "*/6"}}]
    eight minutes: [{apply: report.yaml, replace: {"*/2": "*/8"}}]
    forbidden: [{apply: report.yaml, set: {concurrencyPolicy: Forbid}}]
  remember: "`Replace`에서는 주기가 곧 제한 시간입니다. 작업이 주기보다 길어지면 하나도 완성되지 않습니다."

- id: mutex
  title: 같은 DB를 쓰는 두 일정
  files:
  - {name: report.yaml, replace: {"*/2": "*/10", "  workflowSpec:": "  concurrencyPolicy: Forbid\n  workflowSpec:"}}
  - {name: backup.yaml, from: report.yaml, replace: {"name: report": "name: backup", make-report: back-up, "*/2": "*/10", "  workflowSpec:": "  concurrencyPolicy: Forbid\n  workflowSpec:"}}
  setup: [apply: report.yaml, apply: backup.yaml, 590s]
  situation: |
    보고서 `report`와 백업 `backup`은 같은 DB를 쓰기 때문에 동시에 돌면 안 됩니다. 둘 다 10분마다 돌고, 둘 다 `concurrencyPolicy: Forbid`입니다. 곧 첫 차례가 옵니다.
  predict:
    ask: 두 일정의 차례가 함께 오면 어떻게 될까요?
    steps: [20s]
    choices:
    - {id: a, say: 두 작업이 동시에 돕니다, right: true, if: "count(pods, .status.phase == 'Running') == 2", why: "`Forbid`는 같은 CronWorkflow가 만든 실행만 봅니다."}
    - {id: b, say: 하나는 이번 차례를 건너뜁니다, if: len(workflows) == 1, why: 다른 CronWorkflow의 실행은 건너뛸 이유가 되지 않습니다.}
    - {id: c, say: 하나는 다른 쪽이 끝나기를 기다립니다, if: len(workflows) == 2 && len(pods) == 1, why: 기다리게 하려면 두 워크플로가 같은 잠금을 잡아야 합니다.}
  task: |
    ‘재생’을 눌러 첫 차례를 보세요. 그런 다음 두 작업이 같은 시각에 시작하더라도 하나씩 돌도록 [[뮤텍스]]를 걸어 두 파일을 적용하세요.
    `workflowSpec.synchronization.mutexes`에 `name`을 가진 항목을 적습니다.
  trials:
    both:
      vary:
      - {title: 평소와 같은 날, steps: [19m]}
      - title: 두 작업을 손으로 함께 돌린 날
        steps: [argo submit --from cronworkflow/backup, argo submit --from cronworkflow/report, 8m]
  goals:
  - name: 첫 차례에 두 작업이 어떻게 도는지 봅니다
    once: count(pods, .status.phase == 'Running') == 2
    excused: true
    seen: &pods 파드 ${count(pods, .status.phase == 'Running')}개가 돌고 있습니다.
  - name: 두 작업이 동시에 돌지 않습니다
    in: both
    never: count(pods, .status.phase == 'Running') > 1
    seen: *pods
  - name: 두 작업이 모두 끝납니다
    in: both
    now: any(workflows, .name startsWith 'report' && .phase == 'Succeeded') && any(workflows, .name startsWith 'backup' && .phase == 'Succeeded')
    seen: *phases
  stops:
  - when: count(pods, .status.phase == 'Running') == 2
    say: 보고서와 백업이 같은 DB를 동시에 쓰고 있습니다.
  hints:
  - 같은 네임스페이스에서 같은 이름을 적은 워크플로끼리만 서로 기다립니다.
  - "두 파일의 `entrypoint` 아래에 `synchronization: {mutexes: [{name: database}]}`를 적고 각각 적용하세요."
  solution:
  - 20s
  - &lock {apply: report.yaml, replace: &locked {"entrypoint: main": "entrypoint: main\n    synchronization:\n      mutexes:\n      - name: database"}}
  - {apply: backup.yaml, replace: *locked}
  alternatives:
    on the templates:
    - {apply: report.yaml, replace: &inner {"      container:": "      synchronization: {mutexes: [{name: db}]}\n      container:"}}
    - {apply: backup.yaml, replace: *inner}
  shortcuts:
    one side: [*lock]
    two names: [*lock, {apply: backup.yaml, set: {workflowSpec.synchronization: {mutexes: [{name: backup}]}}}]
    other minutes: [{apply: backup.yaml, replace: {"*/10": "7,17,27,37,47,57"}}]
  remember: 뮤텍스를 잡지 못한 워크플로는 차례를 건너뛰지 않고 기다립니다. 둘 이상을 함께 허용하려면 세마포어를 씁니다.

- id: from-nothing
  title: 새벽 백업 만들기
  files:
  - {name: nightly.yaml, text: "# 여기에 CronWorkflow를 씁니다.\n"}
  - name: restore.yaml
    text: |
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata:
        name: restore
      spec:
        entrypoint: main
        synchronization:
          mutexes:
          - name: database
        templates:
        - name: main
          container:
            image: alpine:3.20
            command: [sh, -c, sleep 600]
  situation: |
    매일 서울 시각 새벽 2시에 백업을 돌리려고 합니다. 이 클러스터의 컨트롤러는 UTC로 돌고, 서울은 UTC보다 9시간 빠릅니다.
    DB를 복구할 때 쓰는 `restore.yaml`은 뮤텍스 `database`를 잡습니다.
  predict:
    ask: 일정에 `0 2 * * *`만 적으면 백업은 서울 시각으로 몇 시에 돌까요? 0에서 23 사이로 답하세요.
    steps: [{apply: nightly.yaml, from: report.yaml, replace: {"name: report": "name: nightly", make-report: back-up, "*/2 * * * *": "0 2 * * *"}}, 1h, 1h, 1m]
    number: (int(Workflow[workflow.name].metadata.creationTimestamp[11:13]) + 9) % 24
    unit: 시
    why: "`timezone`을 적지 않으면 컨트롤러의 시간대로 읽습니다. UTC 2시는 서울의 오전 11시입니다."
  task: |
    빈 `nightly.yaml`에 CronWorkflow `nightly`를 쓰고 ‘적용’을 누르세요. 여러 날의 상황으로 시험합니다.

    - 매일 서울 시각 2시에 한 번, `alpine:3.20`에서 `back-up` 명령을 실행합니다.
    - 실패하면 두 번까지 [[재시도]]합니다.
    - 복구가 돌고 있으면 끝나기를 기다렸다가 실행합니다.
    - 어떻게 끝나든 마지막에 워크플로의 결과(`Succeeded`나 `Failed`)를 출력합니다.
  trials:
    # A run starts at 09:00 in Seoul, and one step waits for an hour at most.
    usual:
      title: 평소와 같은 이틀
      steps: [1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h,
        1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h]
    flaky: {title: 백업이 두 번 실패한 날, world: {programs: {back-up: {exitCodes: [1, 1, 0]}}}, steps: &night [1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h]}
    broken: {title: 백업이 계속 실패한 날, world: {programs: {back-up: {exitCodes: [1, 1, 1, 0]}}}, steps: *night}
    busy: {title: 1시 55분에 복구를 시작한 날, steps: [1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 1h, 55m, {apply: restore.yaml}, 30m]}
  goals:
  - name: 매일 서울 시각 2시에 백업하고 성공을 알립니다
    in: usual
    now: >
      len(workflows) == 2 && all(values(Workflow), .metadata.creationTimestamp[11:16] == '17:00')
      && workflow.phase == 'Succeeded' && workflow.seconds >= 60 && any(workflow.logs, # contains 'Succeeded')
    seen: "시작 시각(UTC): ${map(values(Workflow), .metadata.creationTimestamp)}, 상태: ${workflow?.phase}, 로그: ${workflow?.logs}"
  - name: 두 번 실패해도 세 번째에 성공합니다
    in: flaky
    now: workflow.phase == 'Succeeded'
    seen: &outcome "워크플로 상태: ${workflow?.phase}, 파드: ${workflow?.attempts}개, 로그: ${workflow?.logs}"
  - name: 세 번 실패하면 그만두고 실패를 알립니다
    in: broken
    now: "workflow.phase == 'Failed' && any(workflow.logs, # contains 'Failed')"
    seen: *outcome
  - name: 복구와 동시에 돌지 않습니다
    in: busy
    never: count(pods, .status.phase == 'Running') > 1
    seen: *pods
  - name: 복구가 끝난 뒤에 백업합니다
    in: busy
    now: count(workflows, .phase == 'Succeeded') == 2
    seen: *phases
  hints:
  - "`spec`에는 `schedules`, `timezone`, `workflowSpec`을 둡니다. 서울의 시간대는 `Asia/Seoul`입니다."
  - "`workflowSpec`에는 `entrypoint`, `onExit`, `synchronization`, `templates`가 필요합니다."
  - "백업 템플릿에 `retryStrategy: {limit: 2}`를 적고, 종료 핸들러에서 `{{workflow.status}}`를 출력하세요."
  solution:
  - &nightly
    edit: nightly.yaml
    text: |
      apiVersion: argoproj.io/v1alpha1
      kind: CronWorkflow
      metadata:
        name: nightly
      spec:
        schedules:
        - "0 2 * * *"
        timezone: Asia/Seoul
        workflowSpec:
          entrypoint: main
          onExit: notify
          synchronization:
            mutexes:
            - name: database
          templates:
          - name: main
            retryStrategy:
              limit: 2
            container:
              image: alpine:3.20
              command: [sh, -c, back-up]
          - name: notify
            container:
              image: alpine:3.20
              command: [echo, "{{workflow.status}}"]
  - apply: nightly.yaml
  alternatives:
    in UTC: [*nightly, {apply: nightly.yaml, replace: {"0 2 ": "0 17 "}, set: {timezone: null}}]
  shortcuts:
    no zone: [*nightly, {apply: nightly.yaml, set: {timezone: null}}]
    no lock: [*nightly, {apply: nightly.yaml, set: {synchronization: null}}]
    one retry more: [*nightly, {apply: nightly.yaml, set: {limit: 3}}]
    no word at the end: [*nightly, {apply: nightly.yaml, set: {onExit: null}}]
  remember: 일정에는 시간대를 함께 적습니다. 재시도, 잠금, 종료 핸들러는 보통의 워크플로와 똑같이 `workflowSpec`에 적습니다.

real:
  files: [{name: report.yaml, from: report.yaml, replace: {make-report: sleep 300}}]
  text: |
    7분쯤 뒤에 겹쳐 도는 실행을 봅니다. 확인이 끝나면 CronWorkflow를 지웁니다.

    ```sh
    kubectl apply -f report.yaml
    sleep 420
    argo list
    kubectl delete -f report.yaml
    ```
