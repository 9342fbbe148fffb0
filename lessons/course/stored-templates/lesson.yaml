panels: [gap, templates, workflow]
files: [library.yaml, build.yaml]
setup: [apply: library.yaml]

stages:
- id: edit
  title: 도는 중에 고치기
  panels: [gap, workflow]
  situation: |
    `build.yaml`은 빌드 [[워크플로]]입니다. `compile` 단계가 1분쯤 돌고 나면 `report` 단계가 돕니다.
    두 단계 모두 `library`라는 [[WorkflowTemplate]]에서 `templateRef`로 가져옵니다.

    빌드를 시작한 직후에 `report`의 이미지를 올려야 할 일이 생깁니다. `report` 파드는 아직 만들어지기 전입니다.
  predict:
    ask: |
      `compile`이 도는 동안 WorkflowTemplate의 이미지를 `alpine:3.20`으로 바꾸면 이 워크플로의 `report`는 어떻게 될까요?
    choices:
    - id: a
      say: 이전 이미지 `alpine:3.19`로 돕니다
      right: true
      if: workflow.nodes.report.image == 'alpine:3.19'
      why: 컨트롤러는 첫 [[조정]] 때 `status.storedTemplates`에 복사해 둔 템플릿으로 파드를 만듭니다.
    - id: b
      say: 방금 고친 이미지 `alpine:3.20`으로 돕니다
      if: workflow.nodes.report.image == 'alpine:3.20'
      why: 파드는 나중에 생기지만 템플릿은 워크플로가 시작할 때 이미 복사해 두었습니다. 아직 오지 않은 단계도 마찬가지입니다.
    - id: c
      say: 템플릿이 달라져서 실패합니다
      if: workflow.phase != 'Succeeded'
      why: 컨트롤러는 원본의 내용이 바뀌었는지 비교하지 않습니다.
  task: |
    빌드를 시작하고 ‘다음 변화’를 누르세요.

    ```sh
    argo submit build.yaml
    ```

    `compile`이 돌기 시작하면 `library.yaml`의 `alpine:3.19`를 `alpine:3.20`으로 고쳐 적용하고, ‘끝까지’를 누르세요.
  goals:
  - name: 이전 템플릿으로 빌드를 시작합니다
    once: "'alpine:3.19' in workflow.storedImages"
    seen: alpine:3.19가 든 템플릿으로 시작한 워크플로가 아직 없습니다.
  - name: report가 시작하기 전에 템플릿을 고칩니다
    once: >
      workflow.phase == 'Running' && workflow.nodes.report == nil && 'alpine:3.19' in workflow.storedImages &&
      any(WorkflowTemplate.library.spec.templates, .container?.image == 'alpine:3.20')
    seen: >
      ${workflow?.nodes?.report == nil ? '빌드가 도는 동안 고친 적이 아직 없습니다.'
      : 'report가 이미 시작되었습니다. 빌드를 하나 더 제출하거나 compile이 돌던 때로 되감으세요.'}
    lost:
    - when: any(WorkflowTemplate.library.spec.templates, .container?.image == 'alpine:3.20')
      say: >
        ${any(workflows, 'alpine:3.19' in .storedImages) ? 'compile 단계가 끝난 뒤에' : '빌드가 시작되기 전에'}
        템플릿을 고쳐서, 도는 중에 고치면 어떻게 되는지 볼 수 없습니다.
  - name: 워크플로가 끝까지 돕니다
    now: workflow.phase == 'Succeeded'
    seen: "워크플로 상태: ${workflow?.phase}"
  stops:
  - when: workflow.nodes.compile.phase == 'Running' && 'alpine:3.19' in workflow.storedImages
    say: compile이 돌고 있습니다. 지금 library.yaml을 고쳐 적용하세요.
  - when: workflow.nodes.report != nil
    say: report 파드가 생겼습니다. 어느 이미지인지 보세요.
  hints:
  - 고칠 곳은 `build.yaml`이 아니라 `library.yaml`의 `report` 템플릿입니다.
  - 적용하고 나면 [맨 위 그림](panel:gap)의 두 칸이 달라집니다. 그 뒤에 ‘끝까지’를 누르세요.
  solution:
  - argo submit build.yaml
  - until: workflow.nodes.compile.phase == 'Running'
  - {apply: library.yaml, replace: {"alpine:3.19": "alpine:3.20"}}
  - settle
  shortcuts:
    edit before the start: [{apply: library.yaml, replace: {"alpine:3.19": "alpine:3.20"}}, argo submit build.yaml]
    edit after the end: [argo submit build.yaml, settle, {apply: library.yaml, replace: {"alpine:3.19": "alpine:3.20"}}]
    edit without applying: [argo submit build.yaml, 10s, {edit: library.yaml, replace: {"alpine:3.19": "alpine:3.20"}}]
  myth:
    said: "`templateRef`는 참조이므로 단계가 시작할 때마다 최신 내용을 읽습니다."
    actual: WorkflowTemplate은 3.20인데 파드는 3.19로 떴습니다. [고정된 템플릿](panel:templates) 그림에서 둘을 나란히 볼 수 있습니다.
  remember: 고친 내용이 반영되지 않으면 그 워크플로의 [[고정된 템플릿]]부터 확인합니다.

- id: next-run
  title: 다음 실행
  from: edit
  open: build.yaml
  situation: |
    첫 빌드는 이전 이미지로 끝났고 WorkflowTemplate에는 새 이미지가 들어 있습니다. `build.yaml`은 한 글자도 고치지 않았습니다.
  predict:
    ask: 같은 `build.yaml`로 빌드를 하나 더 돌리면, 두 워크플로 가운데 고정된 템플릿이 `alpine:3.20`인 것은 몇 개일까요?
    number: count(workflows, 'alpine:3.20' in .storedImages)
    unit: 개
    why: 워크플로마다 시작할 때의 사본을 하나씩 갖습니다. 3.20은 새 빌드의 사본에만 들어가고, 첫 빌드에는 그때 실행한 3.19가 남습니다.
  task: |
    첫 빌드의 기록은 남겨 두고, `report`가 새 이미지로 도는 빌드를 한 번 더 제출하고 ‘끝까지’를 누르세요.
  goals:
  - name: 새 워크플로가 alpine:3.20으로 성공합니다
    now: any(workflows, .phase == 'Succeeded' && 'alpine:3.20' in .images)
    seen: 워크플로는 ${len(workflows)}개이고 마지막 것은 ${workflow?.phase} 상태입니다.
  - name: 첫 빌드의 기록이 남아 있습니다
    never: none(workflows, 'alpine:3.19' in .storedImages)
    seen: 첫 빌드의 워크플로가 지워졌습니다.
  hints:
  - 워크플로 오브젝트 하나는 실행 한 번입니다. 다시 돌리려면 오브젝트를 새로 만듭니다.
  - 터미널에서 `argo submit build.yaml`을 실행하고 ‘끝까지’를 누르세요.
  solution: [argo submit build.yaml, settle]
  alternatives:
    resubmit: ["argo resubmit ${workflow.name}", settle]
  shortcuts:
    apply the template again: [apply: library.yaml]
    delete the first: ["kubectl delete workflow ${workflow.name}", argo submit build.yaml]
  remember: |
    워크플로는 저마다 시작할 때의 WorkflowTemplate을 복사해 둡니다. 그 덕분에 한 실행에 이전 정의와 새 정의가 섞이지 않고,
    이전 실행이 무엇을 돌렸는지 확인해서 그대로 재현할 수 있습니다.

real:
  files: [library.yaml, build.yaml, {name: library-new.yaml, from: library.yaml, replace: {"alpine:3.19": "alpine:3.20"}}]
  text: |
    `compile` 단계가 도는 1분 안에 새 템플릿을 적용합니다.

    ```sh
    kubectl apply -f library.yaml
    argo submit build.yaml
    sleep 15
    argo get @latest
    kubectl apply -f library-new.yaml
    argo wait @latest
    argo submit build.yaml --wait
    kubectl get workflows -o jsonpath='{range .items[*]}{.status.storedTemplates}{"\n"}{end}'
    ```
