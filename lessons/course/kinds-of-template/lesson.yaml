panels: [workflow, editor, terminal]
world: {programs: {deploy: {seconds: 5, exitCodes: [0]}}}

stages:
- id: script
  title: 스크립트의 결과
  files: [{name: release.yaml, from: pick.yaml}]
  setup: [apply: release.yaml]
  situation: |
    릴리스 [[워크플로]]의 `pick` 단계는 다음 태그를 정합니다. 진행 메시지 `checking`을 한 줄 출력하고, 이어서 태그 `v2`를 출력합니다.
    다음 단계는 `{{steps.pick.outputs.result}}`를 태그로 받습니다.
  predict:
    ask: "`pick` 단계의 `result`는 무엇일까요?"
    steps: &run [&submit argo submit --from workflowtemplate/release, settle]
    choices:
    - {id: a, say: "`checking`과 `v2`, 두 줄 모두입니다", right: true, if: "workflow.nodes.pick.result == 'checking\\nv2'", why: "`result`는 표준 출력 전체입니다. 진행 메시지도 태그에 섞여 들어갑니다."}
    - {id: b, say: 마지막 줄인 `v2`입니다, if: workflow.nodes.pick.result == 'v2', why: 마지막 줄만 골라 주지 않습니다.}
    - {id: c, say: 종료 코드인 `0`입니다, if: workflow.nodes.pick.result == '0', why: 종료 코드는 `exitCode`로 따로 읽습니다.}
  task: |
    그대로 제출하고 ‘다음 변화’로 결과를 보세요. 그런 다음 `pick`을 `script` 템플릿으로 다시 쓰고, `result`에 태그만 남게 해서 적용하고 제출하세요.
    `script`에는 `image`, `command`와 여러 줄의 `source`를 적습니다. `source`는 파일로 저장되어 `command`의 인자로 넘어갑니다.

    ```sh
    argo submit --from workflowtemplate/release
    ```
  trials:
    later: {title: last=9로 돌린 날, steps: [argo submit --from workflowtemplate/release -p last=9, settle]}
  goals:
  - name: pick이 script 템플릿입니다
    now: any(WorkflowTemplate.release.spec.templates, .name == 'pick' && .script != nil)
    seen: 적용된 pick 템플릿에 script가 없습니다.
  - name: 다음 단계가 web:v2를 출력합니다
    now: workflow.phase == 'Succeeded' && 'web:v2' in workflow.logs && workflow.nodes.pick.result == 'v2'
    seen: &result "pick의 result: ${workflow?.nodes?.pick?.result}"
  - name: last가 9이면 v10을 고릅니다
    in: later
    now: workflow.nodes.pick.result == 'v10'
    seen: *result
  hints:
  - "`container`를 `script`로, `command`를 `[sh]`로 바꾸고 `source: |` 아래에 명령을 한 줄씩 적습니다."
  - 진행 메시지는 `echo checking >&2`로 표준 오류에 보내면 로그에만 남습니다.
  solution:
  - *submit
  - settle
  - &script
    apply: release.yaml
    replace:
      "  - name: pick\n    container:": "  - name: pick\n    script:"
      "[sh, -c, \"echo checking; echo v$(( {{workflow.parameters.last}} + 1 ))\"]": "[sh]\n      source: |\n        echo checking >&2\n        echo v$(( {{workflow.parameters.last}} + 1 ))"
  - *submit
  - settle
  alternatives:
    no message: [*script, {apply: release.yaml, replace: {"        echo checking >&2\n": ""}}, *submit, settle]
  shortcuts:
    a fixed tag: [*script, {apply: release.yaml, set: {source: "echo v2\n"}}, *submit]
    both lines: [*script, {apply: release.yaml, replace: {" >&2": ""}}, *submit]
  remember: "`script`는 여러 줄의 코드를 적기 편한 `container`입니다. 어느 쪽이든 표준 출력 전체가 `result`가 됩니다."

- id: approval
  title: 승인 기다리기
  files: [{name: release.yaml, from: approval.yaml}]
  setup: [apply: release.yaml]
  situation: |
    배포 앞에 승인 단계를 두었습니다. `suspend` 템플릿은 파드 없이 기다리다가 `argo resume` 명령을 받으면 다음 단계로 넘어갑니다.
    동료는 끝없이 기다리지 않도록 `duration: 10m`을 적었습니다.
  predict:
    ask: 아무도 승인하지 않은 채 10분이 지나면 어떻게 될까요?
    steps: *run
    choices:
    - {id: a, say: 시간 초과로 워크플로가 실패합니다, if: workflow.phase == 'Failed', why: "`duration`은 제한 시간이 아니라 기다릴 시간입니다."}
    - {id: b, say: 배포 단계가 실행됩니다, right: true, if: workflow.nodes.ship.phase == 'Succeeded', why: "`duration`이 지나면 승인한 것과 똑같이 다음 단계로 넘어갑니다."}
    - {id: c, say: 배포를 건너뛰고 성공으로 끝납니다, if: workflow.phase == 'Succeeded' && workflow.attempts == 0, why: 뒤의 단계는 `suspend`가 왜 끝났는지 따지지 않습니다.}
  task: |
    그대로 제출하고 ‘끝까지’를 눌러 보세요. 그런 다음 승인해야만 배포하고, 제출한 지 10분이 지나도록 승인이 없으면 실패하게 고쳐 적용하세요.
    다시 제출하고, 이번에는 ‘다음 변화’로 승인 단계까지 간 뒤 승인합니다.

    ```sh
    argo submit --from workflowtemplate/release
    ```

    ```sh
    argo resume @latest
    ```
  trials:
    ignored: {title: 아무도 승인하지 않은 날, steps: [*submit, 12m]}
    approved:
      vary:
      - {title: 10초 뒤에 승인한 날, steps: [*submit, 10s, &resume argo resume @latest, settle]}
      - {title: 9분 뒤에 승인한 날, steps: [*submit, 9m, *resume, settle]}
  goals:
  - name: 직접 승인해서 배포합니다
    once: workflow.nodes.ship.phase == 'Succeeded' && workflow.nodes.approve.seconds < 600
    seen: 승인을 받아 배포한 실행이 아직 없습니다.
  - name: 승인이 없으면 배포하지 않고 실패합니다
    in: ignored
    now: workflow.phase == 'Failed' && workflow.attempts == 0
    seen: &pods 파드 ${workflow?.attempts}개가 떴고 워크플로는 ${workflow?.phase} 상태입니다.
  - name: 10분 안에 승인하면 배포합니다
    in: approved
    now: workflow.phase == 'Succeeded' && workflow.nodes.ship.phase == 'Succeeded'
    seen: *pods
  hints:
  - "`suspend: {}`는 승인할 때까지 기다립니다. 제한 시간은 워크플로 전체에 겁니다."
  - "`duration`을 지워 `suspend: {}`로 만들고, `entrypoint` 아래에 `activeDeadlineSeconds: 600`을 적으세요."
  solution:
  - *submit
  - settle
  - &deadline {apply: release.yaml, replace: {"suspend:\n      duration: 10m": "suspend: {}", "entrypoint: main": "entrypoint: main\n  activeDeadlineSeconds: 600"}}
  - *submit
  - 10s
  - *resume
  - settle
  alternatives:
    mended first: [*deadline, *submit, 10s, *resume, settle]
  shortcuts:
    waits for ever: [{apply: release.yaml, set: {suspend: {}}}, *submit, 10s, *resume]
    a longer wait: [{apply: release.yaml, set: {duration: 24h}}, *submit, 10s, *resume]
  remember: 승인에는 `duration` 없는 `suspend`를 씁니다. `activeDeadlineSeconds`에는 승인 뒤의 단계에 걸리는 시간도 들어갑니다.

- id: resource
  title: 롤아웃 배포하기
  panels: [workflow, rollout, editor, terminal]
  files:
  - {name: release.yaml, from: ship.yaml}
  - {name: web.yaml, set: {replicas: 2}, replace: {"      - setWeight: 60\n      - pause: {duration: 30s}\n": ""}}
  - {name: check.yaml, set: {count: 2, failureLimit: 0}}
  world: {requestsPerSecond: 20, images: {"web:v2": {errorRate: 0.3}}}
  setup: [apply: check.yaml, apply: web.yaml, apply: release.yaml, settle]
  situation: |
    `resource` 템플릿은 `kubectl`로 오브젝트를 만들거나 고칩니다. `ship` 단계는 [[롤아웃]] `web`의 이미지를 v2로 바꿉니다.
    오늘의 v2는 요청의 30%가 실패해서 [[분석]]에 걸려 [[자동 롤백]]될 것입니다.
  predict:
    ask: 이대로 돌리면 워크플로는 어떻게 끝날까요?
    steps: *run
    choices:
    - {id: a, say: 자동 롤백될 때 Failed로 끝납니다, if: workflow.phase == 'Failed', why: 조건을 적지 않으면 오브젝트의 상태를 보지 않습니다.}
    - {id: b, say: Healthy를 기다리며 끝나지 않습니다, if: workflow.phase == 'Running', why: 무엇을 기다릴지 적지 않았으므로 기다리지 않습니다.}
    - {id: c, say: 분석이 끝나기 전에 Succeeded로 끝납니다, right: true, if: workflow.phase == 'Succeeded' && workflow.seconds < 20 && aborted, why: API 서버가 변경을 받아 주면 단계는 성공입니다. 그 뒤의 자동 롤백은 워크플로에 남지 않습니다.}
  task: |
    그대로 제출하고 ‘끝까지’를 눌러 워크플로와 [롤아웃](panel:rollout)을 비교하세요.

    ```sh
    argo submit --from workflowtemplate/release
    ```

    그런 다음 `ship` 뒤에 배포 결과를 기다리는 단계를 써서 적용하세요. `action: get`인 `resource` 템플릿에 `successCondition`과 `failureCondition`을 `status.필드 == 값` 꼴로 적습니다.
  trials:
    bad: {title: v2가 나쁜 버전인 날, base: "web:v1", steps: &release [1m, *submit, 4m]}
    good:
      title: v2가 멀쩡한 날
      base: web:v1
      steps: *release
      vary:
      - {world: {images: {"web:v2": {errorRate: 0}}}}
      - {title: 파드가 늦게 뜨는 날, world: {podStartSeconds: 30, images: {"web:v2": {errorRate: 0}}}}
  goals:
  - name: 워크플로가 배포한 v2가 자동 롤백되는 것을 봅니다
    once: aborted && len(workflows) > 0
    excused: true
    seen: 롤아웃은 ${phase} 상태입니다.
  - name: 자동 롤백되면 워크플로도 실패합니다
    in: bad
    now: aborted && workflow.phase == 'Failed' && workflow.seconds > 25
    seen: &both 롤아웃은 ${phase}, 워크플로는 ${workflow?.phase} 상태입니다.
    advice:
    - {when: workflow.phase == 'Succeeded', say: 조건은 ship 다음의 단계에 적으세요. 이미지를 바꾼 바로 그 순간의 status는 아직 이전 배포의 Healthy입니다.}
    - {when: workflow.phase == 'Running', say: 실패 조건이 맞지 않아 계속 기다리고 있습니다.}
  - name: 배포가 끝나면 워크플로도 성공합니다
    in: good
    now: stable == 'v2' && workflow.phase == 'Succeeded'
    seen: *both
  - name: 배포가 끝나기 전에는 성공하지 않습니다
    in: good
    never: workflow?.phase == 'Succeeded' && stable != 'v2'
    seen: 안정 버전이 아직 ${stable}인데 워크플로가 성공했습니다.
  hints:
  - "`manifest`에는 `apiVersion`, `kind`, `metadata.name`만 있으면 됩니다. 새 템플릿을 `main`의 다음 단계로 부르세요."
  - "`successCondition: status.phase == Healthy`와 `failureCondition: status.phase == Degraded`를 적습니다."
  solution:
  - *submit
  - settle
  - &verify
    edit: release.yaml
    replace:
      "        template: ship\n": |2
                template: ship
            - - name: verify
                template: verify
          - name: verify
            resource:
              action: get
              successCondition: status.phase == Healthy
              failureCondition: status.phase == Degraded
              manifest: |
                apiVersion: argoproj.io/v1alpha1
                kind: Rollout
                metadata:
                  name: web
  - apply: release.yaml
  alternatives:
    by the abort: [*verify, {apply: release.yaml, set: {failureCondition: status.abort == true}}]
  shortcuts:
    on the patch: [{apply: release.yaml, set: {resource.successCondition: status.phase == Healthy, resource.failureCondition: status.phase == Degraded}}]
    only success: [*verify, {apply: release.yaml, set: {failureCondition: null}}]
    any progress: [*verify, {apply: release.yaml, set: {successCondition: status.phase == Progressing}}]
  remember: |
    `resource` 단계는 조건을 적어야 결과를 기다립니다. 롤아웃 컨트롤러가 변경을 보기 전의 `status`는 이전 배포의 것이라는 점에 주의하세요.
    더 엄밀한 판정은 [배포 완료를 판정하는 레슨](lesson:judge-by-stable-rs)에서 다룹니다.

- id: exit-handler
  title: 어떻게 끝나든 알리기
  files: [{name: release.yaml, from: approval.yaml, set: {suspend: {}}}]
  setup: [apply: release.yaml]
  situation: |
    릴리스가 끝나면 결과를 팀에 알리려고 합니다. `spec.onExit`에 템플릿 이름을 적으면 [[종료 핸들러]]가 되고, 그 안에서 `{{workflow.status}}`로 결과를 읽습니다.
    오늘은 승인을 기다리는 실행을 `argo stop` 명령으로 반려할 것입니다.
  predict:
    ask: 반려한 실행에서 `{{workflow.status}}`를 출력하는 종료 핸들러는 어떻게 될까요?
    choices:
    - {id: a, say: 실행되지 않습니다, if: len(workflow.logs) == 0, why: 종료 핸들러까지 건너뛰는 명령은 `argo terminate`입니다.}
    - {id: b, say: "`Failed`를 출력합니다", right: true, if: "any(workflow.logs, # contains 'Failed')", why: "`argo stop`은 본체를 실패로 끝내고 종료 핸들러를 실행합니다."}
    - {id: c, say: "`Stopped`를 출력합니다", if: "any(workflow.logs, # contains 'Stopped')", why: "결과는 Succeeded, Failed, Error 가운데 하나입니다."}
  task: |
    결과를 `echo`로 출력하는 템플릿을 새로 쓰고 종료 핸들러로 지정해 적용하세요. 제출하고 ‘다음 변화’로 승인 단계까지 간 뒤 반려합니다.

    ```sh
    argo submit --from workflowtemplate/release
    ```

    ```sh
    argo stop @latest
    ```
  trials:
    good: {title: 배포에 성공한 날, steps: &approved [*submit, 10s, *resume, settle]}
    bad: {title: 배포에 실패한 날, world: {programs: {deploy: {exitCodes: [1]}}}, steps: *approved}
  goals:
  - name: 반려한 실행이 결과를 알립니다
    now: Workflow[workflow.name].spec.shutdown == 'Stop' && workflow.phase == 'Failed' && len(workflow.logs) > 0
    seen: &logs "워크플로 상태: ${workflow?.phase}, 로그: ${workflow?.logs}"
  - name: 배포에 성공하면 성공을 알립니다
    in: good
    now: "workflow.phase == 'Succeeded' && any(workflow.logs, # contains 'Succeeded') && none(workflow.logs, # contains 'Failed')"
    seen: *logs
  - name: 배포에 실패하면 실패를 알립니다
    in: bad
    now: "workflow.phase == 'Failed' && any(workflow.logs, # contains 'Failed')"
    seen: *logs
  hints:
  - "`templates`에 `container` 템플릿 `notify`를 더하고, `entrypoint` 아래에 `onExit: notify`를 적습니다."
  - "이미지는 `alpine:3.20`, 명령은 `[echo, \"{{workflow.status}}\"]`이면 됩니다."
  solution:
  - &notify {apply: release.yaml, replace: {"  templates:\n": "  onExit: notify\n  templates:\n  - name: notify\n    container:\n      image: alpine:3.20\n      command: [echo, \"{{workflow.status}}\"]\n"}}
  - *submit
  - 10s
  - &stop argo stop @latest
  - settle
  alternatives:
    an exit hook: [*notify, {apply: release.yaml, replace: {"onExit: notify": "hooks: {exit: {template: notify}}"}}, *submit, 10s, *stop, settle]
  shortcuts:
    terminated: [*notify, *submit, 10s, argo terminate @latest]
    one word: [*notify, {apply: release.yaml, replace: {"{{workflow.status}}": Failed}}, *submit, 10s, *stop]
  remember: 종료 핸들러는 성공, 실패, `argo stop` 뒤에 모두 실행됩니다. `argo terminate`는 종료 핸들러를 건너뜁니다.

real:
  files:
  - name: release.yaml
    from: approval.yaml
    replace:
      "deploy]": "echo shipped]"
      "  templates:\n": "  onExit: notify\n  templates:\n  - name: notify\n    container:\n      image: alpine:3.20\n      command: [echo, \"{{workflow.status}}\"]\n"
    set: {suspend: {}}
  text: |
    승인을 기다리는 실행을 반려하고 종료 핸들러의 로그를 봅니다. `stop` 대신 `resume`을 쓰면 배포 단계가 실행됩니다.

    ```sh
    kubectl apply -f release.yaml
    argo submit --from workflowtemplate/release
    argo stop @latest
    argo logs @latest --follow
    ```
