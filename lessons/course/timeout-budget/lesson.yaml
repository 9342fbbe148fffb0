panels: [workflow, terminal]

stages:
- id: deadline
  edition: 2
  title: 제한 시간과 재시도
  files: [backup.yaml]
  world: {programs: {dump-db: {seconds: 20, exitCodes: [1, 1, 0]}}}
  setup: [apply: backup.yaml]
  situation: |
    백업은 2분 안에 끝나야 해서 [[워크플로]]에 `activeDeadlineSeconds: 120`을 걸었습니다. 한 번 시도하는 데 20초가 걸리고,
    [[재시도]]는 두 번까지 합니다. 재시도 전에는 [[백오프]]로 30초를 쉬며, 쉬는 시간은 매번 두 배가 됩니다.

    오늘은 DB가 바빠서 두 번 실패하고 세 번째에야 성공하는 날입니다.
  predict:
    ask: 이 워크플로는 어떻게 끝날까요?
    when: workflow.phase in ['Succeeded', 'Failed']
    choices:
    - id: a
      say: 세 번째 시도에서 성공합니다
      if: workflow.phase == 'Succeeded'
      why: 20초씩 세 번이면 60초이지만, 제한 시간에는 쉬는 시간 30초와 60초도 들어갑니다.
    - id: b
      say: 세 번째 시도가 도중에 끊깁니다
      if: workflow.attempts == 3 && workflow.phase == 'Failed'
      why: 20 + 30 + 20 + 60은 130초입니다. 세 번째 파드가 뜨기 전에 이미 제한 시간이 지납니다.
    - id: c
      say: 세 번째 시도는 시작도 못 합니다
      right: true
      if: workflow.attempts == 2 && workflow.phase == 'Failed'
      why: 두 번째 백오프 도중에 120초가 지납니다. 컨트롤러는 백오프가 끝난 뒤에야 그것을 확인하고 워크플로를 실패로 끝냅니다.
  dial:
    label: 첫 백오프(초)
    values: [5, 10, 15, 20, 30]
    steps:
    - {apply: backup.yaml, set: {activeDeadlineSeconds: null, duration: "${value}s"}}
    - argo submit --from workflowtemplate/backup
    - settle
    measured: {label: 세 번 시도하는 데 필요한 시간, is: workflow.seconds}
    truth: {label: 제한 시간, is: "120"}
    unit: 초
  task: |
    그대로 제출하고 ‘다음 변화’를 누르면서 [시도와 대기](panel:workflow) 그림을 보세요. 그런 다음 세 번의 시도가 2분 안에 들어가도록 `backup.yaml`을 고쳐 적용하세요.
    DB의 부하가 줄도록 백오프는 합쳐서 20초 이상 남겨야 합니다. 실패할 때의 종료 코드는 그때그때 다르고, 명령이 응답하지 않는 날에도 2분은 지켜야 합니다.

    ```sh
    argo submit --from workflowtemplate/backup
    ```
  trials:
    busy:
      title: 두 번 실패하는 날
      world: &counted {programs: {dump-db: {output: dumping}}}
      # Calls are counted from the pods' logs, so the trial keeps the pods.
      steps: &run
      - >-
        kubectl patch workflowtemplate backup --type merge -p '{"spec": {"podGC": null}}'
      - argo submit --from workflowtemplate/backup
      - settle
      vary:
      - {world: {programs: {dump-db: {exitCodes: [1, 1, 0]}}}}
      - {world: {programs: {dump-db: {exitCodes: [75, 2, 0]}}}}
      - {world: {programs: {dump-db: {seconds: 4, exitCodes: [137, 1, 0]}}}}
    hopeless: &hopeless
      title: 백업이 되지 않는 날
      steps: *run
      vary:
      - {world: {programs: {dump-db: {seconds: 900, exitCodes: [1]}}}}
      - {world: {programs: {dump-db: {seconds: 20, exitCodes: [1]}}}}
      - {world: {programs: {dump-db: {seconds: 40, exitCodes: [1]}}}}
      - {world: {programs: {dump-db: {seconds: 100, exitCodes: [2]}}}}
      - title: 재시도한 명령이 응답하지 않는 날
        world: {programs: {dump-db: {seconds: 20, exitCodes: [1]}}}
        steps: [argo submit --from workflowtemplate/backup, 25s, {world: {programs: {dump-db: {seconds: 900}}}}, settle]
  goals:
  - &tried
    name: 고치기 전의 실패를 봅니다
    once: workflow.phase == 'Failed'
    seen: "워크플로 상태: ${workflow?.phase}"
    excused: true
  - name: 두 번 실패해도 2분 안에 성공합니다
    in: busy
    now: >
      workflow.phase == 'Succeeded' && count(workflow.logs, # == 'dumping') == 3 && workflow.seconds <= 121
    seen: &tally 시도는 ${workflow?.attempts}번, 걸린 시간은 ${workflow?.seconds}초이고 워크플로는 ${workflow?.phase} 상태입니다.
    advice: &skipped
    - when: workflow.phase == 'Succeeded' && workflow.seconds <= 121
      say: 시도마다 dump-db 명령을 한 번씩 끝까지 실행해야 합니다.
  - name: 시도 사이에 백오프로 합쳐서 20초 이상 쉽니다
    in: busy
    # Each retry takes two seconds more than its back-off.
    now: sum(workflow.restSeconds) - 2 * len(workflow.restSeconds) >= 20
    seen: 시도는 ${workflow?.attempts}번이고 백오프는 합쳐서 ${max(0, sum(workflow?.restSeconds ?? []) - 2 * len(workflow?.restSeconds ?? []))}초입니다.
  - &bounded
    name: 응답이 없거나 계속 실패해도 2분 뒤에는 명령이 돌지 않고 실패로 끝납니다
    in: hopeless
    # A deadline that passes during a back-off is noticed only when that ends, so the last attempt's end is what counts.
    now: workflow.phase == 'Failed' && sum(workflow.attemptSeconds) + sum(workflow.restSeconds) <= 125
    seen: *tally
  stops:
  - when: workflow.nodes[workflow.name].message startsWith 'Backoff for 1 minute'
    say: 두 번째 백오프는 60초입니다. 남은 시간과 비교해 보세요.
  hints:
  - 시도마다 파드가 뜨는 시간이 몇 초 더 붙습니다. 세 번이면 70초쯤이니 쉬는 데 쓸 수 있는 시간은 50초가 안 됩니다.
  - "`duration: 10s`로 줄이면 10초와 20초를 쉽니다."
  solution:
  - &submit argo submit --from workflowtemplate/backup
  - settle
  - {apply: backup.yaml, set: {duration: 10s}}
  alternatives:
    a cap: [*submit, settle, {apply: backup.yaml, set: {backoff.cap: 20s}}]
    an even back-off: [*submit, settle, {apply: backup.yaml, set: {duration: 10s, factor: 1}}]
    as long as fits: [*submit, settle, {apply: backup.yaml, set: {duration: 15s}}]
    cleaned up: [*submit, settle, {apply: backup.yaml, replace: {"30s": "10s", "entrypoint: dump": "entrypoint: dump\n  podGC: {strategy: OnPodCompletion}"}}]
    more retries: [*submit, settle, {apply: backup.yaml, set: {duration: 10s, limit: 5}}]
    a deadline for each pod: [*submit, settle, {apply: backup.yaml, replace: {"  activeDeadlineSeconds: 120\n": "", "30s": "10s", "    container:": "    activeDeadlineSeconds: 28\n    container:"}}]
  shortcuts:
    a longer deadline: [*submit, settle, {apply: backup.yaml, set: {activeDeadlineSeconds: 300}}]
    no deadline: [*submit, settle, {apply: backup.yaml, set: {activeDeadlineSeconds: null, duration: 10s}}]
    no rest: [*submit, settle, {apply: backup.yaml, set: {backoff: null}}]
    too short a rest: [*submit, settle, {apply: backup.yaml, set: {duration: 6s}}]
    a sleep before the first attempt: [*submit, settle, {apply: backup.yaml, replace: {"30s": "1s", "dump-db": "[ {{retries}} = 0 ] && sleep 25; dump-db"}}]
    two attempts skipped: [*submit, settle, {apply: backup.yaml, replace: {"30s": "10s", "dump-db": "[ {{retries}} = 2 ] && dump-db"}}]
    the last failure hidden: [*submit, settle, {apply: backup.yaml, replace: {"30s": "10s", "dump-db": "dump-db || [ {{retries}} = 2 ]"}}]
    retries only after a short attempt: [*submit, settle, {apply: backup.yaml, replace: {"  activeDeadlineSeconds: 120\n": "", "30s": "10s", "limit: 2": "limit: 2\n      expression: asInt(lastRetry.duration) < 30", "    container:": "    activeDeadlineSeconds: 110\n    container:"}}]
    one exit code: [*submit, settle, {apply: backup.yaml, replace: {"30s": "10s", "limit: 2": "limit: 2\n      expression: lastRetry.exitCode == '1'"}}]
  remember: 필요한 시간은 (`limit` + 1) × (실행 시간 + 파드가 뜨는 시간) + 백오프의 합입니다.

- id: max-duration
  edition: 2
  title: maxDuration으로 바꾸면
  files:
  - {name: backup.yaml, set: {activeDeadlineSeconds: null, duration: 10s, backoff.maxDuration: 60s}}
  world: {programs: {dump-db: {seconds: 40, exitCodes: [1, 0]}}}
  setup: [apply: backup.yaml]
  situation: |
    데이터가 늘어 한 번 시도하는 데 40초가 걸립니다. 동료는 `activeDeadlineSeconds`를 빼고 백오프에 `maxDuration: 60s`를 넣었습니다.

    오늘은 한 번 실패하고 두 번째에 성공하는 날입니다. 두 번째 시도는 54초쯤에 시작합니다.
  predict:
    ask: 두 번째 시도는 어떻게 될까요?
    when: workflow.phase in ['Succeeded', 'Failed']
    choices:
    - id: a
      say: 60초 전에 시작했으니 끝까지 돕니다
      if: workflow.phase == 'Succeeded'
      why: "`maxDuration`은 새 시도를 막을 뿐 아니라 돌고 있는 재시도도 끊습니다."
    - id: b
      say: 60초가 되는 순간 끊깁니다
      right: true
      if: workflow.attempts == 2 && workflow.message == 'Max duration limit exceeded'
      why: 첫 시도가 시작한 때부터 60초를 셉니다. 성공했을 시도가 종료 코드 143으로 끝납니다.
    - id: c
      say: 시간이 모자라 시작하지 않습니다
      if: workflow.attempts == 1
      why: 컨트롤러는 명령이 얼마나 걸릴지 모릅니다. 백오프가 기한 안에 끝나기만 하면 시작합니다.
  task: |
    그대로 제출하고 ‘다음 변화’를 누르면서 지켜보세요. 그런 다음 두 번째 시도가 끝까지 돌도록 고쳐 적용하세요. 2분 제한은 그대로입니다.
    첫 시도가 응답하지 않는 날에도, 계속 실패하는 날에도 지켜야 합니다. 실패할 때의 종료 코드는 그때그때 다릅니다.

    ```sh
    argo submit --from workflowtemplate/backup
    ```
  trials:
    busy:
      title: 한 번 실패하는 날
      world: *counted
      steps: *run
      vary:
      - {world: {programs: {dump-db: {exitCodes: [1, 0]}}}}
      - {world: {programs: {dump-db: {exitCodes: [75, 0]}}}}
      - {world: {programs: {dump-db: {seconds: 4, exitCodes: [137, 0]}}}}
    hopeless: *hopeless
  goals:
  - *tried
  - name: 한 번 실패해도 2분 안에 성공합니다
    in: busy
    now: >
      workflow.phase == 'Succeeded' && count(workflow.logs, # == 'dumping') == 2 && workflow.seconds <= 121
    seen: *tally
    advice: *skipped
  - *bounded
  stops:
  - when: workflow.attempts == 2
    say: 두 번째 시도가 시작되었습니다. 40초가 필요한데 기한까지는 6초 남았습니다.
  hints:
  - "`maxDuration`은 첫 시도를 끊지 않습니다. 값을 늘리기만 해서는 응답하지 않는 첫 시도를 막지 못합니다."
  - "`maxDuration`을 빼고 `spec`에 `activeDeadlineSeconds: 120`을 다시 넣으세요."
  solution:
  - argo submit --from workflowtemplate/backup
  - settle
  - {apply: backup.yaml, set: {maxDuration: null}, replace: {"entrypoint: dump": "entrypoint: dump\n  activeDeadlineSeconds: 120"}}
  alternatives:
    a deadline for each pod: [*submit, settle, {apply: backup.yaml, replace: {"60s": "120s", "    container:": "    activeDeadlineSeconds: 50\n    container:"}}]
    both limits: [*submit, settle, {apply: backup.yaml, replace: {"60s": "110s", "entrypoint: dump": "entrypoint: dump\n  activeDeadlineSeconds: 120"}}]
    two short attempts: [*submit, settle, {apply: backup.yaml, replace: {"60s": "5m", "limit: 2": "limit: 1", "    container:": "    activeDeadlineSeconds: 50\n    container:"}}]
  shortcuts:
    only a longer maxDuration: [*submit, settle, {apply: backup.yaml, set: {maxDuration: 120s}}]
    the whole budget for each pod: [*submit, settle, {apply: backup.yaml, replace: {"60s": "10m", "    container:": "    activeDeadlineSeconds: 120\n    container:"}}]
    no retry after a long attempt: [*submit, settle, {apply: backup.yaml, replace: {"60s": "10m", "limit: 2": "limit: 2\n      expression: asInt(lastRetry.duration) < 60", "    container:": "    activeDeadlineSeconds: 110\n    container:"}}]
    the first attempt skipped: [*submit, settle, {apply: backup.yaml, replace: {"dump-db": "[ {{retries}} = 1 ] && dump-db"}}]
    a deadline that leaves maxDuration in: [*submit, settle, {apply: backup.yaml, replace: {"entrypoint: dump": "entrypoint: dump\n  activeDeadlineSeconds: 120"}}]
  myth:
    said: "`maxDuration`은 백오프로 쉬는 시간의 상한입니다."
    actual: 그 상한은 `cap`입니다. `maxDuration`은 첫 시도부터 잰 전체 시간이고, 돌고 있는 재시도까지 끊습니다.
  remember: |
    | 필드 | 재는 것 |
    |---|---|
    | `spec`의 `activeDeadlineSeconds` | 워크플로 전체 |
    | 템플릿의 `activeDeadlineSeconds` | 시도 한 번 |
    | `backoff.maxDuration` | 첫 시도부터의 시간. 첫 시도는 끊지 않습니다. |

real:
  files:
  - {name: backup.yaml, from: backup.yaml, replace: {"dump-db": "sleep 20; [ {{retries}} -ge 2 ]"}}
  text: |
    내려받는 파일의 명령은 20초를 쓰고 세 번째 시도에서만 성공합니다. 실제 컨트롤러는 기본 설정에서 변화를 10초마다
    모아 보므로 예산을 더 넉넉히 잡아야 합니다.

    ```sh
    kubectl apply -f backup.yaml
    argo submit --from workflowtemplate/backup --watch
    ```
