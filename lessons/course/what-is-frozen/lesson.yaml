panels: [workflow, terminal]

stages:
- id: whole
  edition: 2
  title: 원본을 지우면
  files:
  - name: library.yaml
    replace:
      "  templates:\n": |2
          entrypoint: main
          templates:
          - name: main
            steps:
            - - {name: compile, template: compile}
            - - {name: report, template: report}
  - {name: build.yaml, replace: {"generateName: build-": "name: parts"}}
  - whole.yaml
  setup: [apply: library.yaml, apply: build.yaml, apply: whole.yaml, 10s]
  situation: |
    [[워크플로]] 둘이 같은 [[WorkflowTemplate]]으로 돌고 있습니다. `parts`는 단계마다 `templateRef`로 템플릿을 참조하고,
    `whole`은 `workflowTemplateRef`로 선언 전체를 가져옵니다. 둘 다 [[고정된 템플릿]]을 갖고 있습니다.
  predict:
    ask: 지금 WorkflowTemplate을 지우면 어느 쪽이 끝까지 돌까요?
    choices:
    - id: a
      say: 둘 다 끝까지 돕니다
      if: Workflow.parts.status.phase == 'Succeeded'
      why: "`templateRef`는 사본으로 실행하면서도 원본이 있는지는 매번 확인합니다."
    - id: b
      say: "`whole`만 끝까지 돕니다"
      right: true
      if: Workflow.whole.status.phase == 'Succeeded' && Workflow.parts.status.phase == 'Failed'
      why: "`whole`은 `status.storedWorkflowTemplateSpec`에 복사한 선언만 읽고 원본을 다시 찾지 않습니다."
    - id: c
      say: 둘 다 실패합니다
      if: Workflow.whole.status.phase != 'Succeeded'
      why: "`workflowTemplateRef`는 시작할 때 한 번만 원본을 읽습니다."
  task: |
    먼저 원본을 지우고, 두 워크플로가 끝날 때까지 ‘다음 변화’를 누르세요.

    ```sh
    kubectl delete workflowtemplate library
    ```
  goals:
  - name: 도는 중에 WorkflowTemplate을 지웁니다
    once: len(WorkflowTemplate) == 0 && Workflow.parts.status.phase == 'Running'
    seen: 워크플로가 도는 동안 지운 적이 아직 없습니다.
    advice:
    - when: Workflow.parts.status.phase in ['Failed', 'Error'] && len(WorkflowTemplate) > 0
      say: parts 워크플로가 먼저 실패했습니다. 재시도해서 다시 돌기 시작하면 지우세요.
    lost:
    - when: Workflow.parts.status.phase == 'Succeeded'
      say: 원본을 지우기 전에 parts 워크플로가 끝났습니다.
  - name: 두 워크플로가 모두 끝납니다
    now: all([Workflow.parts, Workflow.whole], .status.finishedAt != nil)
    seen: "상태: ${map(workflows, .phase)}"
  hints:
  - 지운 직후에는 아무 일도 없습니다. 파드가 끝나 컨트롤러가 다시 조정할 때까지 ‘다음 변화’를 누르세요.
  solution: [kubectl delete workflowtemplate library, settle]
  alternatives:
    play a little first: [5s, kubectl delete workflowtemplate library, settle]
  shortcuts:
    delete after the end: [settle, kubectl delete workflowtemplate library]
  remember: 템플릿의 내용이 고정되어도 원본은 있어야 합니다. `templateRef`로 부른 원본은 그 워크플로가 끝날 때까지 지우거나 이름을 바꾸면 안 됩니다.

- id: own
  edition: 2
  title: 직접 적은 템플릿
  files: [own.yaml]
  setup: [apply: own.yaml, 10s]
  situation: |
    `own`은 아무것도 참조하지 않고 자기 `spec.templates`에 템플릿을 직접 적었습니다. 지금은 `compile` 단계가 돌고 있습니다.
  predict:
    ask: 도는 워크플로의 `report` 이미지를 `alpine:3.20`으로 고치면 어떻게 될까요?
    choices:
    - id: a
      say: 새 이미지로 돕니다
      right: true
      if: workflow.nodes.report.image == 'alpine:3.20' && len(workflow.storedImages) == 0
      why: 컨트롤러는 [[조정]]할 때마다 `spec`을 새로 읽습니다. 파드가 아직 없는 단계에는 고친 내용이 들어갑니다.
    - id: b
      say: 이전 이미지로 돕니다
      if: workflow.nodes.report.image == 'alpine:3.19'
      why: 복사해 두는 것은 밖에서 가져온 템플릿뿐입니다. 이 워크플로에는 `status.storedTemplates`가 없습니다.
    - id: c
      say: API 서버가 수정을 거부합니다
      why: 워크플로의 `spec`은 도는 중에도 고칠 수 있습니다.
  task: 먼저 `own.yaml`의 `alpine:3.19`를 `alpine:3.20`으로 고치고 ‘적용’을 누르세요. 그다음 ‘끝까지’를 누르세요.
  goals:
  - name: 도는 중에 워크플로를 고칩니다
    once: >
      find(workflows, .name == 'own').nodes.compile.phase == 'Running' &&
      any(Workflow.own.spec.templates, .container?.image == 'alpine:3.20')
    seen: compile 단계가 도는 동안 고친 적이 아직 없습니다.
    lost:
    - when: find(workflows, .name == 'own').nodes.compile.phase == 'Succeeded'
      say: 워크플로를 고치기 전에 compile 단계가 끝나서 report 파드가 이미 만들어졌습니다.
  - name: 워크플로가 끝까지 돕니다
    now: workflow.phase == 'Succeeded'
    seen: "워크플로 상태: ${workflow?.phase}"
  hints:
  - 이 워크플로는 이름이 정해져 있어서 `kubectl apply -f own.yaml`로 고칠 수 있습니다.
  solution: [{apply: own.yaml, replace: {"alpine:3.19": "alpine:3.20"}}, settle]
  shortcuts:
    edit after the end: [settle, {apply: own.yaml, replace: {"alpine:3.19": "alpine:3.20"}}]
    edit while a copy runs: [settle, argo resubmit own, 10s, {apply: own.yaml, replace: {"alpine:3.19": "alpine:3.20"}}]
  myth:
    said: 워크플로는 시작하는 순간에 정의 전체가 고정됩니다.
    actual: 고정되는 것은 참조한 템플릿뿐입니다. 자기 `spec.templates`를 고치면 남은 단계가 바뀝니다.
  remember: 워크플로에 직접 적은 템플릿은 고정되지 않습니다.

- id: retry-or-resubmit
  edition: 2
  title: retry와 resubmit
  files:
  - {name: library.yaml, replace: {"sleep 60": "sleep 10", "echo done": "exit 1"}}
  - {name: build.yaml, replace: {"generateName: build-": "name: build"}}
  setup:
  - apply: library.yaml
  - apply: build.yaml
  - settle
  - {edit: library.yaml, replace: {"exit 1": "echo done"}}
  situation: |
    `build` 워크플로가 `report` 단계에서 실패했습니다. 원인은 템플릿에 남아 있던 `exit 1`이고, `library.yaml`은 방금 고쳐 두었습니다.
  predict:
    ask: 고친 템플릿을 적용하고 `argo retry build`로 다시 돌리면 어떻게 될까요?
    when: len(workflows) == 1 && workflow.phase in ['Succeeded', 'Failed'] && 'WorkflowRunning' in events
    choices:
    - id: a
      say: 고친 템플릿으로 성공합니다
      if: workflow.phase == 'Succeeded'
      why: "`argo retry`는 실패한 노드만 지웁니다. `status`에 있는 사본은 그대로 남습니다."
    - id: b
      say: 원본이 바뀌어서 명령이 거부됩니다
      if: failed
      why: "`argo retry`는 원본이 바뀌었는지 보지 않습니다."
    - id: c
      say: 고치기 전의 `exit 1`을 실행하고 실패합니다
      right: true
      if: workflow.phase == 'Failed'
      why: 같은 워크플로를 이어서 돌리므로 `exit 1`이 든 사본을 다시 씁니다.
  task: |
    아래 명령을 실행하고 ‘다음 변화’를 눌러 결과를 보세요. 그런 다음 고친 템플릿으로 빌드를 성공시키세요.

    ```sh
    kubectl apply -f library.yaml
    argo retry build
    ```
  goals:
  - name: 같은 워크플로를 다시 돌려 봅니다
    once: ["Workflow.build.status.phase == 'Running'", "Workflow.build.status.phase == 'Failed'"]
    seen: build 워크플로를 아직 끝까지 다시 돌리지 않았습니다.
    excused: Workflow.build.status.phase == 'Succeeded'
  - name: 빌드가 성공합니다
    now: any(workflows, .phase == 'Succeeded' && .nodes.report?.phase == 'Succeeded')
    seen: "워크플로 상태: ${map(workflows, .phase)}"
  hints:
  - "[고정된 템플릿](panel:templates) 그림에서 사본과 원본을 비교해 보세요. 사본은 새 워크플로에서만 새로 만듭니다."
  - "`argo resubmit build`를 실행하고 ‘끝까지’를 누르세요."
  solution: [apply: library.yaml, argo retry build, settle, argo resubmit build, settle]
  alternatives:
    create it again: [apply: library.yaml, argo retry build, settle, argo submit build.yaml --name again, settle]
  shortcuts:
    retry twice: [apply: library.yaml, argo retry build, settle, argo retry build]
  remember: 잠깐의 장애로 실패했다면 `argo retry`로 이어 갑니다. 템플릿을 고쳤다면 `argo resubmit`으로 새로 만듭니다.

real:
  files:
  - library.yaml
  - {name: library-broken.yaml, from: library.yaml, replace: {"echo done": "exit 1"}}
  - build.yaml
  text: |
    템플릿을 고친 뒤에도 `argo retry` 명령은 다시 실패하고, `argo resubmit` 명령은 성공합니다.

    ```sh
    kubectl apply -f library-broken.yaml
    argo submit build.yaml --wait
    kubectl apply -f library.yaml
    argo retry @latest --wait
    argo resubmit @latest --wait
    ```
