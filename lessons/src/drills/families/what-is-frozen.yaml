title: 실행 중에 고친 값
lessons: [stored-templates, what-is-frozen]
draw:
  seconds: [20, 30, 40, 85, 100, 150, 165]
  change:
  - {what: WorkflowTemplate의 `code=old`를 `code=new`로, old: code=old, new: code=new}
  - {what: "ConfigMap의 `mode: old`를 `mode: new`로", old: "mode: old", new: "mode: new"}
  - {what: "ConfigMap의 `mode: old`를 `mode: next`로", old: "mode: old", new: "mode: next"}
---
ask: >-
  이 템플릿으로 워크플로를 제출하고, ${seconds}초 뒤에 ${what} 고쳐 적용합니다. 네 단계 가운데 고친 값을 출력하는 단계는 몇 개일까요?
show: [library.yaml]
unit: 개
read: argo logs job | awk '/=ne/ { n++ } END { print n + 0 }'
why: 워크플로는 시작할 때 WorkflowTemplate을 복사해 두고 끝까지 그 사본을 씁니다. ConfigMap은 복사하지 않습니다. 컨테이너가 시작할 때마다 읽으므로, 고친 뒤에 시작한 단계는 새 값을 봅니다.
play:
  scenario: 1
  files:
    library.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {mode: old}
      ---
      apiVersion: argoproj.io/v1alpha1
      kind: WorkflowTemplate
      metadata: {name: library}
      spec:
        entrypoint: main
        templates:
        - name: main
          steps:
          - [{name: a, template: work}]
          - [{name: b, template: work}]
          - [{name: c, template: work}]
          - [{name: d, template: work}]
        - name: work
          container:
            image: busybox:1.36
            envFrom: [{configMapRef: {name: settings}}]
            command: [sh, -c, "echo code=old mode=$mode; sleep 60"]
  steps:
  - run: kubectl apply -f library.yaml
  - run: argo submit --from workflowtemplate/library --name job
  - wait: ${seconds}s
  - edit: {file: library.yaml, replace: "${old}", with: "${new}"}
  - run: kubectl apply -f library.yaml
  - settle: true
