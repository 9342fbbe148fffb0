panels: [workflow, editor, terminal]
world:
  programs:
    compile: {seconds: 5, output: build-41}
    run-tests: {seconds: 5, exitCodes: [0]}

stages:
- id: artifact
  title: 빌드한 파일 테스트하기
  files: [package.yaml]
  setup: [apply: package.yaml]
  situation: |
    `build` 단계가 `/work/app`을 만들고 `test` 단계가 그 파일을 읽는 [[워크플로]]입니다.
    `emptyDir` 볼륨 `work`를 `spec.volumes`에 한 번 선언하고, 두 템플릿이 같은 경로에 마운트했습니다.
  predict:
    ask: 이대로 돌리면 `test` 단계는 어떻게 될까요?
    steps: [&submit argo submit --from workflowtemplate/package, settle]
    choices:
    - {id: a, say: 파일을 읽고 성공합니다, if: workflow.phase == 'Succeeded', why: 선언은 한 번이지만 `emptyDir`는 파드마다 새로 생깁니다.}
    - {id: b, say: 볼륨을 기다리며 시작하지 못합니다, if: workflow.nodes.test.phase == 'Pending', why: "`emptyDir`는 기다릴 것 없이 파드와 함께 만들어집니다."}
    - {id: c, say: 파일이 없어서 실패합니다, right: true, if: workflow.nodes.test.phase == 'Failed', why: 단계마다 파드가 따로 뜹니다. `test`의 `/work`는 새로 만든 빈 폴더입니다.}
  task: |
    그대로 제출하고 ‘다음 변화’로 결과를 보세요. 그런 다음 파일을 [[아티팩트]]로 넘기도록 고쳐 적용하고 다시 제출하세요.
    만드는 템플릿의 `outputs`, 읽는 템플릿의 `inputs`, 둘을 잇는 단계의 `arguments`에 각각 `artifacts`를 적습니다.

    ```sh
    argo submit --from workflowtemplate/package
    ```
  trials:
    other:
      title: 다른 커밋을 빌드한 날
      steps: &run [*submit, settle]
      vary: &builds
      - {world: {programs: {compile: {output: build-77}}}}
      - {world: {programs: {compile: {seconds: 120, output: build-77}}}}
  goals:
  - &passes
    name: 워크플로가 성공합니다
    now: workflow.phase == 'Succeeded'
    seen: "워크플로 상태: ${workflow?.phase}"
  - name: test가 build의 파일을 아티팩트로 받아 읽습니다
    in: other
    now: >
      workflow.phase == 'Succeeded' && 'build-77' in workflow.logs
      && any(values(Workflow[workflow.name].status.nodes), .templateName == 'test' && len(.inputs?.artifacts ?? []) > 0)
    seen: &logs "워크플로 상태: ${workflow?.phase}, 로그: ${workflow?.logs}"
  stops:
  - when: workflow.nodes.test.phase == 'Failed'
    say: test가 실패했습니다. argo logs @latest 명령으로 이유를 보세요.
  hints:
  - "`outputs.artifacts`와 `inputs.artifacts`의 항목은 둘 다 `{name: app, path: /work/app}`입니다."
  - "`test` 단계의 `arguments.artifacts`에 `{name: app, from: \"{{steps.build.outputs.artifacts.app}}\"}`를 적으세요."
  solution:
  - *submit
  - settle
  - apply: package.yaml
    replace:
      "template: test": "template: test\n        arguments:\n          artifacts:\n          - name: app\n            from: \"{{steps.build.outputs.artifacts.app}}\""
      "  - name: build\n    container:": "  - name: build\n    outputs:\n      artifacts:\n      - {name: app, path: /work/app}\n    container:"
      "  - name: test\n    container:": "  - name: test\n    inputs:\n      artifacts:\n      - {name: app, path: /work/app}\n    container:"
  - *submit
  - settle
  alternatives:
    without the volume: [{apply: package.yaml, from: with-artifact.yaml}, *submit, settle]
  shortcuts:
    built twice: [{apply: package.yaml, replace: {"cat /work/app": "compile"}}, *submit]
    the error hidden: [{apply: package.yaml, replace: {"cat /work/app &&": "cat /work/app;"}}, *submit]
  remember: "`emptyDir`는 한 파드 안의 컨테이너끼리만 공유합니다. 아티팩트는 단계가 끝날 때 스토리지에 올라가고, 다음 단계가 시작하기 전에 내려옵니다."

- id: claim
  title: 새로 설치한 클러스터에서
  files: [{name: package.yaml, from: with-artifact.yaml}]
  world: {artifactRepository: false}
  setup: [apply: package.yaml]
  situation: |
    아티팩트로 고친 워크플로를 다른 클러스터로 옮겼습니다. Argo Workflows를 막 설치한 곳이어서 S3 같은 스토리지는 설정하지 않았습니다.
  predict:
    ask: 같은 워크플로를 여기에서 돌리면 어떻게 될까요?
    steps: *run
    choices:
    - {id: a, say: "`build` 단계에서 오류로 끝납니다", right: true, if: "workflow.nodes.build.phase == 'Error'", why: 아티팩트를 올릴 곳이 없습니다. Argo Workflows에는 내장 스토리지가 없습니다.}
    - {id: b, say: "`test` 단계에서 파일을 찾지 못합니다", if: "workflow.nodes.test?.phase in ['Failed', 'Error']", why: 파일을 내보내는 단계에서 이미 오류가 나서 `test`는 시작되지 않습니다.}
    - {id: c, say: 컨트롤러가 파일을 전달해서 성공합니다, if: workflow.phase == 'Succeeded', why: 컨트롤러는 파일의 위치만 전달합니다. 파일 자체는 스토리지를 거칩니다.}
  task: |
    그대로 제출하고 ‘다음 변화’로 결과를 보세요. 그런 다음 아티팩트 대신 [[볼륨 클레임]]으로 `/work`를 공유하게 고쳐 적용하고 다시 제출하세요.
    `spec.volumeClaimTemplates`에 적은 클레임은 실행마다 하나씩 생깁니다. 크기는 `1Gi`, 접근 모드는 `ReadWriteOnce`로 합니다.

    ```sh
    argo submit --from workflowtemplate/package
    ```
  trials:
    other: {title: 다른 커밋을 빌드한 날, steps: *run, vary: *builds}
  goals:
  - *passes
  - name: 실행마다 클레임이 생깁니다
    in: other
    once: len(Workflow[workflow.name].status.persistentVolumeClaims) > 0
    seen: 워크플로가 만든 클레임이 없습니다.
  - name: test가 build의 파일을 읽습니다
    in: other
    now: workflow.phase == 'Succeeded' && 'build-77' in workflow.logs && workflow.nodes.test.seconds < 60
    seen: *logs
  hints:
  - "`artifacts`를 적은 세 곳을 지우고, 두 컨테이너에 `volumeMounts: [{name: work, mountPath: /work}]`를 적습니다."
  - "`volumeClaimTemplates`의 항목은 `metadata: {name: work}`와 `spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`입니다."
  solution:
  - *submit
  - settle
  - &claim
    apply: package.yaml
    from: package.yaml
    replace: &claimed
      "  volumes:\n  - name: work\n    emptyDir: {}\n": "  volumeClaimTemplates:\n  - metadata:\n      name: work\n    spec:\n      accessModes: [ReadWriteOnce]\n      resources:\n        requests:\n          storage: 1Gi\n"
  - *submit
  - settle
  alternatives:
    mended first: [*claim, *submit, settle]
  shortcuts:
    an emptyDir again: [{apply: package.yaml, from: package.yaml}, *submit]
    a repository: [{world: {artifactRepository: true}}, *submit]
  remember: 클레임은 파일을 복사하지 않고 같은 디스크를 마운트합니다. `ReadWriteOnce` 디스크는 한 번에 한 노드에만 붙으므로, 여러 노드에서 동시에 읽을 파일에는 아티팩트가 맞습니다.

- id: leftovers
  title: 실행이 끝난 뒤의 디스크
  files: [{name: package.yaml, from: package.yaml, replace: *claimed}]
  world: {programs: {run-tests: {exitCodes: [1]}}}
  setup: [apply: package.yaml]
  situation: |
    클레임을 쓰는 워크플로를 커밋마다 돌립니다. 오늘은 테스트가 계속 실패합니다. 지금 클러스터에는 클레임이 없습니다.
  predict:
    ask: 두 번 제출해서 두 번 모두 실패로 끝나면 클레임은 몇 개 남을까요?
    steps: [*submit, *submit, settle]
    number: len(PersistentVolumeClaim)
    unit: 개
    why: 기본값에서는 성공한 실행의 클레임만 지웁니다. 실패한 실행의 것은 `argo retry`가 다시 쓸 수 있도록 워크플로가 삭제될 때까지 남습니다.
  task: |
    두 번 제출하고 ‘끝까지’를 누른 뒤 클레임을 세어 보세요.

    ```sh
    argo submit --from workflowtemplate/package
    kubectl get pvc
    ```

    이 팀은 실패한 실행을 재시도하지 않습니다. 실패해도 클레임이 지워지도록 `spec.volumeClaimGC`를 적어 적용하세요. 워크플로의 기록은 남겨 둡니다.
  trials:
    ended:
      steps: *run
      vary:
      - {title: 테스트가 실패한 날}
      - {title: 테스트를 통과한 날, world: {programs: {run-tests: {exitCodes: [0]}}}}
  goals:
  - name: 실패한 실행을 끝까지 봅니다
    once: workflow.phase == 'Failed'
    seen: "워크플로 상태: ${workflow?.phase}"
  - name: 파일은 넘어가고, 실행이 끝나면 클레임이 남지 않습니다
    in: ended
    now: "'build-41' in workflow.logs && workflow.phase in ['Succeeded', 'Failed'] && len(PersistentVolumeClaim) == 0"
    seen: "남은 클레임: ${len(PersistentVolumeClaim)}개, 로그: ${workflow?.logs}"
  hints:
  - "`kubectl explain workflow.spec.volumeClaimGC` 명령으로 필드를 볼 수 있습니다."
  - "`volumeClaimGC` 아래에 `strategy: OnWorkflowCompletion`을 적으세요."
  solution: [*submit, *submit, settle, &collect {apply: package.yaml, set: {spec.volumeClaimGC: {strategy: OnWorkflowCompletion}}}]
  alternatives:
    mended first: [*collect, *submit, settle]
  shortcuts:
    the default written out: [*submit, settle, {apply: package.yaml, set: {spec.volumeClaimGC: {strategy: OnWorkflowSuccess}}}]
    deleted by hand: [*submit, settle, argo delete --all]
  remember: 실패한 실행의 클레임은 기본값에서 남습니다. `OnWorkflowCompletion`은 디스크를 아끼지만 재시도할 때 앞 단계의 파일을 쓸 수 없습니다.

real:
  files:
  - {name: package.yaml, from: package.yaml, replace: {compile: date, " && run-tests": ""}}
  - name: package-claim.yaml
    from: package.yaml
    replace:
      compile: date
      " && run-tests": ""
      "  volumes:\n  - name: work\n    emptyDir: {}\n": "  volumeClaimTemplates:\n  - metadata:\n      name: work\n    spec:\n      accessModes: [ReadWriteOnce]\n      resources:\n        requests:\n          storage: 1Gi\n"
  text: |
    첫 실행은 `test`에서 실패하고 둘째 실행은 성공합니다. 클레임을 쓰려면 클러스터에 기본 StorageClass가 있어야 합니다.

    ```sh
    kubectl apply -f package.yaml
    argo submit --from workflowtemplate/package --watch
    kubectl apply -f package-claim.yaml
    argo submit --from workflowtemplate/package --watch
    ```
