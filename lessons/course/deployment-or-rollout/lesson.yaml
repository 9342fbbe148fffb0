panels: [gap, workloads, editor, terminal]
files: [{name: web.yaml, from: deployment.yaml, set: {replicas: 4}}]
world:
  requestsPerSecond: 40
  images: {"web:v2": {errorRate: 0.3}}
setup: [apply: web.yaml, settle]

stages:
- id: stall
  title: 뜨지 않는 버전
  world: {images: {"web:v2": {errorRate: null, fault: CrashLoopBackOff}}}
  setup: [{apply: web.yaml, replace: {"  replicas: 4\n": "  replicas: 4\n  progressDeadlineSeconds: 60\n"}}, settle]
  situation: |
    `web`은 아직 롤아웃이 아니라 [[디플로이먼트]]이고, v1 파드 4개가 돌고 있습니다. 배포할 v2는 시작하자마자 죽습니다.

    [[maxSurge]]와 [[maxUnavailable]]은 기본값인 25%입니다. 제한 시간인 `progressDeadlineSeconds`는 60초입니다.
  predict:
    ask: v2를 배포하고 제한 시간이 지난 뒤에 v1 파드는 몇 개일까요?
    steps: [{apply: web.yaml, set: {image: "web:v2"}}, 2m]
    number: podCount.v1
    unit: 개
    why: 디플로이먼트는 v2가 준비되기 전에 v1을 25%인 1개까지 내립니다. 제한 시간이 지나도 상태에 기록만 하고, 내린 파드를 되살리지 않습니다.
  task: |
    `web.yaml`의 이미지를 `web:v2`로 고쳐 적용하고, 제한 시간이 지날 때까지 ‘다음 변화’를 누르세요. 그다음 직접 되돌립니다.

    ```sh
    kubectl rollout undo deployment/web
    ```
  goals:
  - name: v2의 배포가 제한 시간을 넘깁니다
    once: &late declared == 'v2' && any(workload.status.conditions, .reason == 'ProgressDeadlineExceeded')
    seen: 선언은 ${declared}, 준비된 v1 파드는 ${podCount.v1 ?? 0}개입니다.
  - name: 그 뒤에 v1 파드 4개로 돌아옵니다
    once: [*late, "declared == 'v1' && podCount.v1 == 4 && len(pods) == 4"]
    seen: 선언은 ${declared}, 준비된 v1 파드는 ${podCount.v1 ?? 0}개입니다.
  stops:
  - {when: *late, say: ProgressDeadlineExceeded가 기록되었습니다. 파드는 그대로이고 더 기다려도 롤백되지 않습니다. 이제 직접 되돌리세요.}
  hints:
  - 적용하고 60초 넘게 기다린 뒤에 되돌리세요.
  - 너무 일찍 되돌렸다면 v2를 다시 적용하면 됩니다.
  solution: [{apply: web.yaml, set: {image: "web:v2"}}, 70s, kubectl rollout undo deployment/web, 20s]
  alternatives:
    by the file: [{apply: web.yaml, set: {image: "web:v2"}}, 70s, {apply: web.yaml, set: {image: "web:v1"}}, 20s]
  shortcuts:
    only waiting: [{apply: web.yaml, set: {image: "web:v2"}}]
  myth:
    said: 디플로이먼트는 배포에 실패하면 알아서 롤백합니다.
    actual: 제한 시간을 넘겼다고 기록할 뿐입니다. 사람이나 파이프라인이 되돌릴 때까지 파드가 모자란 채로 남습니다.
  remember: 디플로이먼트는 새 파드가 준비되지 않으면 그 자리에서 멈춥니다. 자동 롤백은 없습니다.

- id: ship
  title: 뜨기는 하는 버전
  situation: |
    이번 v2는 잘 뜨고 Ready도 되지만, 받은 요청의 30%에 500으로 응답합니다. 같은 디플로이먼트로 배포합니다.
  predict:
    ask: 배포가 더 움직이지 않을 때 v2는 요청의 몇 퍼센트를 받고 있을까요?
    steps: [{apply: web.yaml, set: {image: "web:v2"}}, settle]
    number: requestShare.v2
    unit: "%"
    why: 디플로이먼트가 보는 것은 파드가 Ready인지뿐입니다. 응답의 오류는 보지 않으므로 끝까지 배포합니다.
  task: |
    이미지를 `web:v2`로 고쳐 적용하고 ‘다음 변화’로 배포를 끝까지 보세요. 그다음 되돌리고, [맨 위 그림](panel:gap)의 선언과 `web.yaml`을 비교하세요.

    ```sh
    kubectl rollout undo deployment/web
    ```

    파일을 다시 적용해도 v2가 배포되지 않게 해 두면 끝납니다.
  goals:
  - name: v2의 배포가 끝납니다
    once: &shipped serving == ['v2'] && podCount.v2 == 4
    seen: 요청을 받는 버전은 ${serving}입니다.
  - name: 그 뒤에 클러스터와 파일이 모두 v1으로 돌아옵니다
    once: [*shipped, "declared == 'v1' && serving == ['v1'] && podCount.v1 == 4 && written == 'v1'"]
    seen: 선언은 ${declared}, 파일은 ${written}, 요청을 받는 버전은 ${serving}입니다.
  stops:
  - {when: *shipped, say: 요청의 30%가 실패하는데도 배포는 성공으로 끝났습니다. 이제 되돌리세요.}
  - when: declared == 'v1' && written == 'v2' && serving == ['v1']
    say: undo가 클러스터의 spec.template을 v1으로 고쳐 썼습니다. 파일에는 v2가 남아 있습니다.
  hints: ["`undo`는 파일을 고치지 않습니다. `web.yaml`의 이미지도 `web:v1`으로 고쳐 적용하세요."]
  solution:
  - {apply: web.yaml, set: {image: "web:v2"}}
  - settle
  - kubectl rollout undo deployment/web
  - settle
  - {apply: web.yaml, set: {image: "web:v1"}}
  alternatives:
    by the file alone: [{apply: web.yaml, set: {image: "web:v2"}}, settle, {apply: web.yaml, set: {image: "web:v1"}}, settle]
  shortcuts:
    undo alone: [{apply: web.yaml, set: {image: "web:v2"}}, settle, kubectl rollout undo deployment/web]
  remember: "Ready이기만 하면 디플로이먼트는 나쁜 버전도 끝까지 배포합니다. `kubectl rollout undo`는 클러스터의 `spec.template`을 고쳐 쓰고, 파일은 그대로 둡니다."

- id: migrate
  title: 롤아웃으로 옮기기
  panels: [gap, rollout, workloads, editor]
  files: [rollout.yaml]
  situation: |
    오류율을 보면서 배포하려고 [[롤아웃]]으로 옮깁니다. [[파드 템플릿]]은 복사하지 않고 [[workloadRef]]로 디플로이먼트의 것을 가리킬 계획입니다.

    `rollout.yaml`의 `replicas`는 4이고, 단계는 25%에서 30초 동안 일시 정지하는 것입니다.
  predict:
    ask: 이 롤아웃을 처음 적용하고 10초 뒤에, 롤아웃이 띄운 파드는 몇 개일까요?
    steps:
    - {apply: rollout.yaml, replace: {"  strategy:": "  workloadRef:\n    apiVersion: apps/v1\n    kind: Deployment\n    name: web\n  strategy:"}}
    - 10s
    number: rollout.status.replicas
    unit: 개
    why: 첫 배포에는 비교할 안정 버전이 없어서 단계를 건너뜁니다. 디플로이먼트의 파드를 넘겨받지도 않으므로 4개를 새로 띄웁니다.
  task: |
    `rollout.yaml`의 `spec`에 `workloadRef`를 적어 적용하고 ‘다음 변화’를 누르세요. 가리킬 디플로이먼트의 `apiVersion`, `kind`, `name`이 필요합니다.

    디플로이먼트의 파드를 언제 내릴지는 그 아래의 `scaleDown`이 정합니다. 요청이 끊기지 않게 롤아웃의 파드만 남기세요.

    | scaleDown | 디플로이먼트의 파드 |
    |---|---|
    | `never` (기본값) | 그대로 둡니다 |
    | `onsuccess` | 롤아웃이 Healthy가 되면 내립니다 |
    | `progressively` | 롤아웃의 파드가 뜨는 만큼 내립니다 |
  goals:
  - name: 디플로이먼트를 가리키는 롤아웃이 Healthy입니다
    now: rollout.spec.workloadRef.name == 'web' && phase == 'Healthy' && podCount.v1 >= 4
    seen: "롤아웃의 상태: ${rollout?.status?.phase}"
  - name: 롤아웃의 파드 4개만 남습니다
    now: rollout != nil && Deployment.web.spec.replicas == 0 && len(pods) == 4
    seen: 파드는 모두 ${len(pods)}개입니다.
    advice:
    - when: rollout != nil && phase == 'Healthy' && Deployment.web.spec.replicas > 0
      say: 디플로이먼트의 파드가 남아 있습니다. scaleDown을 적거나 디플로이먼트의 replicas를 0으로 줄이세요.
  - name: 요청을 받을 파드가 끊기지 않습니다
    never: none(pods, .metadata.deletionTimestamp == nil && .status?.phase == 'Running')
    seen: 요청을 받을 파드가 하나도 없는 순간이 있었습니다.
  hints:
  - "`workloadRef`는 `strategy`와 같은 깊이에 적습니다. 디플로이먼트는 템플릿을 담고 있으므로 지우면 안 됩니다."
  - "`apiVersion: apps/v1`, `kind: Deployment`, `name: web`, `scaleDown: onsuccess` 네 줄을 `workloadRef` 아래에 적으세요."
  solution:
  - apply: rollout.yaml
    replace: &refer {"  strategy:": "  workloadRef:\n    apiVersion: apps/v1\n    kind: Deployment\n    name: web\n    scaleDown: onsuccess\n  strategy:"}
  - settle
  alternatives:
    progressively: [{apply: rollout.yaml, replace: *refer, set: {scaleDown: progressively}}, settle]
    by hand: [{apply: rollout.yaml, replace: *refer, set: {scaleDown: null}}, settle, {apply: web.yaml, set: {replicas: 0}}, settle]
  shortcuts:
    both stay: [{apply: rollout.yaml, replace: *refer, set: {scaleDown: null}}]
    the old pods first: [kubectl scale deployment web --replicas=0, 5s, {apply: rollout.yaml, replace: *refer}]
  remember: "옮기는 동안에는 파드가 두 배까지 늘어납니다. 옮긴 뒤에는 `web.yaml`의 `replicas`도 0으로 고쳐야, 파일을 다시 적용해도 디플로이먼트의 파드가 뜨지 않습니다."

- id: again
  title: 같은 버전을 롤아웃으로
  panels: [gap, rollout, analysis, workloads, editor]
  files: [{name: rollout.yaml, replace: *refer}, check.yaml]
  setup: [apply: rollout.yaml, settle, {apply: web.yaml, set: {replicas: 0}}, apply: check.yaml, settle]
  situation: |
    롤아웃으로 옮겼고 `web.yaml`의 `replicas`도 0으로 고쳤습니다. 오류율을 재는 `check` 템플릿도 적용해 두었습니다.
    요청의 30%가 실패하는 v2를 다시 배포합니다. 이미지는 여전히 디플로이먼트의 파일에만 있습니다.
  predict:
    ask: 디플로이먼트의 이미지를 v2로 고치면 v2 파드는 누가 띄울까요?
    steps: [{apply: web.yaml, set: {image: "web:v2"}}, 10s]
    choices:
    - {id: a, say: 디플로이먼트가 4개를 차례로 띄웁니다, if: "(Deployment.web.status.replicas ?? 0) > 0", why: "디플로이먼트도 레플리카셋은 만들지만 `replicas`가 0이라 파드는 띄우지 않습니다."}
    - {id: b, say: 롤아웃이 첫 단계만큼 1개를 띄웁니다, right: true, if: podCount.v2 == 1 && phase == 'Paused', why: 롤아웃은 가리키는 디플로이먼트의 템플릿이 바뀌면 자기 단계대로 배포합니다.}
    - {id: c, say: 롤아웃을 다시 적용하기 전에는 뜨지 않습니다, if: "'v2' not in serving", why: 롤아웃 컨트롤러가 디플로이먼트를 지켜보고 있어서 다시 적용할 필요가 없습니다.}
  task: |
    **먼저** `rollout.yaml`의 단계에 분석을 더해 적용하세요. `check` 템플릿의 `hash` 인자에는 `valueFrom: {podTemplateHashValue: Latest}`로 새 버전의 [[해시]]를 넘깁니다.

    그다음 `web.yaml`의 이미지를 `web:v2`로 고쳐 적용하고 ‘다음 변화’를 누르세요.
  trials:
    good: {title: 멀쩡한 버전, release: web:v2, vary: [{errorRate: 0}]}
  goals:
  - name: 분석이 v2를 중단하고 v1 파드 4개가 요청을 받습니다
    now: aborted && analysis.phase == 'Failed' && serving == ['v1'] && podCount.v1 == 4
    seen: "롤아웃 상태: ${phase}, 분석 상태: ${analysis?.phase}"
    lost:
    - {when: stable == 'v2', say: v2가 분석에 걸리지 않고 끝까지 승격되었습니다. 분석 단계를 먼저 적용해야 합니다.}
  - {name: 같은 선언으로 멀쩡한 버전은 승격됩니다, in: good, now: trial.ending == 'promoted', seen: "${trial.told}"}
  hints:
  - "`setWeight` 다음에 `analysis` 단계를 넣고, 그 아래에 `templates`와 `args`를 적습니다."
  - "`- analysis: {templates: [{templateName: check}], args: [{name: hash, valueFrom: {podTemplateHashValue: Latest}}]}`"
  solution:
  - &analyse
    apply: rollout.yaml
    set:
      steps: |
        - setWeight: 25
        - analysis:
            templates:
            - templateName: check
            args:
            - name: hash
              valueFrom:
                podTemplateHashValue: Latest
        - pause: {duration: 30s}
  - &release {apply: web.yaml, set: {image: "web:v2"}}
  - settle
  alternatives:
    in the background:
    - apply: rollout.yaml
      set:
        canary: |
          analysis:
            templates: [{templateName: check}]
            args: [{name: hash, valueFrom: {podTemplateHashValue: Latest}}]
          steps: [{setWeight: 25}, {pause: {duration: 2m}}]
    - *release
    - settle
  shortcuts:
    no analysis: [*release]
    abort by hand: [*analyse, *release, 10s, kubectl argo rollouts abort web]
  remember: |
    디플로이먼트가 끝까지 배포했던 버전을 롤아웃은 25%에서 중단했습니다. 다만 `undo`와 달리 [[자동 롤백]]은 선언을 고치지 않아서, 디플로이먼트의 템플릿에는 v2가 남아 있습니다.

real:
  files:
  - web.yaml
  - {name: rollout.yaml, replace: *refer}
  text: |
    없는 태그를 배포해서 디플로이먼트가 멈추는 것을 보고 되돌립니다.

    ```sh
    kubectl apply -f web.yaml
    kubectl rollout status deployment/web
    kubectl set image deployment/web app=argoproj/rollouts-demo:no-such-tag
    kubectl get pods
    kubectl rollout undo deployment/web
    ```

    롤아웃으로 옮긴 뒤에도 이미지는 디플로이먼트에서 바꿉니다.

    ```sh
    kubectl apply -f rollout.yaml
    kubectl argo rollouts status web
    kubectl set image deployment/web app=web:v2
    kubectl argo rollouts get rollout web --watch
    ```
