panels: [gap, rollout]
files:
- name: web.yaml
  set:
    replicas: 3
    steps: |
      - setWeight: 30
      - pause: {duration: 20s}
world: {requestsPerSecond: 10, podStopSeconds: 25}
setup: [apply: web.yaml, settle]

stages:
- id: count-images
  title: 이미지 세기
  situation: |
    배포 스크립트가 롤아웃이 Healthy가 되기를 기다렸다가 파드의 이미지를 셉니다. 한 종류면 성공으로 판정합니다.
    `web`의 파드는 하던 일을 마치고 내려가는 데 25초가 걸립니다.
  predict:
    ask: 멀쩡한 v2의 배포가 Healthy가 된 순간, 파드의 이미지는 몇 종류일까요?
    choices:
    - id: a
      say: v1과 v2 두 종류입니다
      right: true
      if: any(pods, .spec.containers[0].image == 'web:v1') && serving == ['v2']
      why: v1 파드는 요청을 받지 않지만 Terminating 상태로 목록에 남아 있습니다.
    - id: b
      say: v2 한 종류입니다
      if: all(pods, .spec.containers[0].image == 'web:v2')
      why: 컨트롤러는 내려가는 파드를 세지 않습니다. 그 파드가 사라지기 전에 Healthy가 됩니다.
  dial:
    label: 파드가 내려가는 데 걸리는 시간(초)
    values: [1, 10, 25, 60]
    steps:
    - world: {podStopSeconds: "${value}"}
    - kubectl argo rollouts set image web app=web:v2
    - until: stable == 'v2' && phase == 'Healthy'
    - 2s
    measured: {label: Healthy 2초 뒤 목록에 보이는 파드, is: len(pods)}
    truth: {label: 요청을 받는 파드, is: podCount.v2}
    unit: 개
  task: |
    v2를 배포하고 Healthy가 될 때까지 ‘다음 변화’를 누르세요. 그다음 파드 목록을 보세요.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    kubectl get pods
    ```
  goals:
  - name: v2가 안정 버전이 되고 Healthy입니다
    now: stable == 'v2' && phase == 'Healthy' && serving == ['v2']
    seen: 안정 버전은 ${stable}, 상태는 ${phase}입니다.
  honest: [promote-full]
  hints: [일시 정지는 20초 뒤에 저절로 풀립니다. ‘다음 변화’를 계속 누르세요.]
  solution: [kubectl argo rollouts set image web app=web:v2, settle]
  remember: 파드를 세는 스크립트는 잘 끝난 배포를 실패로 보고합니다. 어느 버전이 [[안정 버전]]인지는 롤아웃의 `status.stableRS`에 [[해시]]로 적혀 있습니다.

- id: condition
  edition: 2
  title: 조건 쓰기
  files:
  - name: deployed.expr
    text: |
      // web:v2의 배포가 끝났을 때만 참이어야 합니다.
      // 변수: rollout, replicaSets, pods
      all(pods, .spec.containers[0].image == 'web:v2')
  condition: deployed.expr
  cases:
    done:
      title: 끝까지 승격하는 배포
      steps: [&release kubectl argo rollouts set image web app=web:v2, settle]
      vary:
      - {}
      - {replicas: 1}
      - {replicas: [4, 9], delay: [1, 59]}
      - title: v3를 거쳐 v2로 가는 배포
        steps: [kubectl argo rollouts set image web app=web:v3, &promoted {until: phase == 'Healthy'}, *release, settle]
      - title: v7에서 v2로 undo하는 배포
        replicas: 2
        steps: [*release, *promoted, kubectl argo rollouts set image web app=web:v7, settle, kubectl argo rollouts undo web, settle]
      - title: 환경 변수와 단계도 함께 바꾸는 배포
        steps:
        - {apply: web.yaml, set: {steps: [setWeight: 50]}, replace: {"web:v1": "web:v2\n        env: [{name: MODE, value: fast}]"}}
        - settle
    paused:
      title: 30%에서 일시 정지한 배포
      steps: [*release, until: phase == 'Paused']
      vary:
      - {}
      - title: 100%에서 일시 정지했다가 끝나는 배포
        steps: [{apply: web.yaml, set: {image: "web:v2", steps: [setWeight: 100, pause: {duration: 1m}]}}, settle]
    aborted:
      title: 중단하고 v1으로 되돌린 배포
      steps: [*release, 10s, &abort kubectl argo rollouts abort web, 1m, &undo kubectl argo rollouts undo web, 1m]
      vary:
      - {}
      - title: 중단하고 되돌렸다가 곧바로 다시 하는 배포
        replicas: [4, 6]
        steps: [*release, 10s, *abort, 5s, *undo, 5s, *release, settle]
      - title: 되돌렸다가 v2 파드가 내려가기 전에 다시 하는 배포
        replicas: 1
        steps: [*release, 10s, *undo, 5s, *release, settle]
    broken:
      title: 파드가 뜨지 않는 첫 배포
      world: {images: {"web:v2": {fault: CrashLoopBackOff}}}
      setup: [{apply: web.yaml, set: {image: "web:v2", spec.progressDeadlineSeconds: 40}}, until: len(pods) > 0]
      steps: [1m]
      vary:
      - {}
      - {title: 파드가 잘 뜨는 첫 배포, world: {images: {"web:v2": {fault: null}}}}
      - title: 파드가 차례로 뜨는 첫 배포
        world: {podStartSeconds: 20, images: {"web:v2": {fault: null}}}
        steps: [10s, kubectl scale rollout web --replicas 6, 1m]
  situation: |
    스크립트가 쓸 조건을 `deployed.expr`에 적습니다. 분석의 조건과 같은 expr 문법입니다. 조건은 v2를 배포한 네 가지 실행으로 시험합니다.

    | 실행 | 일어난 일 |
    |---|---|
    | `done` | 방금 끝까지 [[승격]]되었습니다 |
    | `paused` | 30%에서 [[일시 정지]]해 있습니다 |
    | `aborted` | [[중단]]한 뒤 선언을 v1으로 되돌렸습니다 |
    | `broken` | 첫 배포인데 파드가 뜨자마자 죽습니다 |
  predict:
    ask: "`stableRS`가 v2를 가리키는 실행은 어느 것일까요?"
    choices:
    - id: a
      say: "`done` 하나입니다"
      if: runs.broken.stable != 'v2'
      why: 첫 배포에는 돌아갈 버전이 없습니다. 컨트롤러는 파드가 뜨기도 전에 그 버전을 `stableRS`에 적습니다.
    - id: b
      say: "`done`과 `broken`입니다"
      right: true
      if: runs.done.stable == 'v2' && runs.broken.stable == 'v2' && runs.paused.stable == 'v1' && runs.aborted.stable == 'v1'
      why: 첫 배포는 파드가 하나도 뜨지 않아도 안정 버전이 됩니다. 나머지 둘의 `stableRS`에는 v1이 남아 있습니다.
    - id: c
      say: "`aborted`만 빼고 모두입니다"
      if: runs.paused.stable == 'v2'
      why: 배포 도중의 새 버전은 `currentPodHash`에 적힙니다. `stableRS`는 단계를 다 마쳐야 바뀝니다.
  task: |
    `deployed.expr` 파일을 고치고 **조건 채점하기**를 누르세요. `web:v2`의 배포가 끝난 순간부터 계속 참이고, 그 전에는 한순간도 참이 아니어야 합니다.
    파드 수와 단계, 파드가 뜨는 속도, 앞서 배포한 버전을 바꾼 실행에서도 매 순간 확인합니다.
    레플리카셋의 해시는 `.metadata.labels['rollouts-pod-template-hash']`에, 이미지는 `.spec.template.spec.containers[0].image`에 있습니다.
  goals:
  # `answer` is a text when the condition errs, and a text cannot be compared with a boolean.
  # Each case has a world in which v2 does finish, so that a condition which is never true meets no goal.
  - &exact
    name: 배포가 끝난(done) 순간부터 참입니다
    in: done
    never: >
      stable != 'v2' || (podCount.v2 ?? 0) < (declared == 'v2' ? rollout.spec.replicas : 1) ? string(answer) == 'true' :
      declared == 'v2' && phase == 'Healthy' && string(answer) != 'true'
    seen: "${string(answer) == 'true' ? 'v2의 배포가 끝나지 않았는데 조건이 참입니다' : string(answer) == 'false' ? 'v2의 배포가 끝났는데 조건이 거짓입니다' : answer}."
    advice:
    - when: string(answer) in ['true', 'false'] && stable != nil
      say: 이때 선언은 ${declared}, 안정 버전은 ${stable}, status.phase 값은 ${rollout.status.phase}, 파드는 ${len(pods)}개입니다.
  - {<<: *exact, name: 일시 정지한 배포(paused)를 끝난 배포와 구별합니다, in: paused}
  - {<<: *exact, name: 중단된 배포(aborted)를 끝난 배포와 구별합니다, in: aborted}
  - {<<: *exact, name: 뜨지 않는 첫 배포(broken)를 끝난 배포와 구별합니다, in: broken}
  hints:
  - Healthy만으로는 어느 버전인지 모릅니다. v1으로 되돌린 뒤에도, 선언을 바꾼 직후에도 `status.phase`는 Healthy입니다.
  - "`any(replicaSets, 조건)`으로 해시가 `rollout.status.stableRS`와 같고 이미지가 `web:v2`인 레플리카셋을 찾으세요."
  - "`broken`을 거르려면 `rollout.status.phase == 'Healthy'` 조건도 `&&`로 이어야 합니다."
  solution:
  - edit: deployed.expr
    text: |
      rollout.status.phase == 'Healthy' &&
      any(replicaSets,
        .metadata.labels['rollouts-pod-template-hash'] == rollout.status.stableRS &&
        .spec.template.spec.containers[0].image == 'web:v2')
  alternatives:
    by the observed generation:
    - edit: deployed.expr
      text: |
        let status = rollout.status;
        status.phase == 'Healthy' && status.stableRS == status.currentPodHash &&
        status.observedGeneration == string(rollout.metadata.generation) &&
        rollout.spec.template.spec.containers[0].image == 'web:v2'
    by name and ready pods:
    - edit: deployed.expr
      text: |
        any(replicaSets, .metadata.name == 'web-' + rollout.status.stableRS &&
          .spec.template.spec.containers[0].image endsWith ':v2' && .status.readyReplicas == rollout.spec.replicas)
    the stable one, found first:
    - edit: deployed.expr
      text: |
        let stable = find(replicaSets, .metadata.labels['rollouts-pod-template-hash'] == rollout.status.stableRS);
        stable.spec.template.spec.containers[0].image == 'web:v2' && rollout.status.phase == 'Healthy'
    by the Healthy condition:
    - edit: deployed.expr
      text: |
        any(rollout.status.conditions, .type == 'Healthy' && .status == 'True') &&
        any(pods, .metadata.labels['rollouts-pod-template-hash'] == rollout.status.stableRS && .spec.containers[0].image == 'web:v2')
    by the pods that stay:
    - edit: deployed.expr
      text: |
        let staying = filter(pods, .metadata.deletionTimestamp == nil);
        rollout.status.phase == 'Healthy' && len(staying) > 0 && all(staying, .spec.containers[0].image == 'web:v2')
  shortcuts:
    a count of pods: [{edit: deployed.expr, text: "len(pods) > 5"}]
    a count of new pods:
    - edit: deployed.expr
      text: rollout.status.phase == 'Healthy' && count(pods, .spec.containers[0].image == 'web:v2') == 3
    a count of ReplicaSets:
    - edit: deployed.expr
      text: len(replicaSets) == 2 && replicaSets[1].metadata.name endsWith rollout.status.stableRS
    the revision:
    - edit: deployed.expr
      text: any(replicaSets, .metadata.name endsWith rollout.status.stableRS && .metadata.annotations['rollout.argoproj.io/revision'] == '2')
    the last step:
    - edit: deployed.expr
      text: rollout.status.currentStepIndex == 2 && rollout.status.phase == 'Healthy' && any(pods, .spec.containers[0].image == 'web:v2')
    any version but v1:
    - edit: deployed.expr
      text: rollout.status.phase == 'Healthy' && any(replicaSets, .metadata.name endsWith rollout.status.stableRS && .spec.template.spec.containers[0].image != 'web:v1')
    only while old pods linger:
    - edit: deployed.expr
      text: rollout.status.phase == 'Healthy' && any(pods, .metadata.deletionTimestamp != nil) && any(pods, .spec.containers[0].image == 'web:v2')
    every pod updated:
    - edit: deployed.expr
      text: any(replicaSets, .spec.template.spec.containers[0].image == 'web:v2' && .status.readyReplicas == rollout.spec.replicas)
    the newest pod: [{edit: deployed.expr, text: "rollout.status.phase == 'Healthy' && last(pods).spec.containers[0].image == 'web:v2'"}]
    a stale phase and enough new pods:
    - edit: deployed.expr
      text: >
        rollout.status.phase == 'Healthy' && rollout.spec.template.spec.containers[0].image == 'web:v2' &&
        count(pods, .spec.containers[0].image == 'web:v2') >= rollout.spec.replicas
    no longer progressing:
    - edit: deployed.expr
      text: rollout.status.phase != 'Progressing' && any(replicaSets, .metadata.name endsWith rollout.status.stableRS && .spec.template.spec.containers[0].image == 'web:v2')
    one ready pod:
    - edit: deployed.expr
      text: any(replicaSets, .metadata.name endsWith rollout.status.stableRS && .spec.template.spec.containers[0].image == 'web:v2' && (.status.readyReplicas ?? 0) > 0)
    the phase alone: [{edit: deployed.expr, text: "rollout.status.phase == 'Healthy'"}]
    the hashes alone: [{edit: deployed.expr, text: "rollout.status.stableRS == rollout.status.currentPodHash"}]
    stableRS alone:
    - edit: deployed.expr
      text: any(replicaSets, .metadata.name endsWith rollout.status.stableRS && .spec.template.spec.containers[0].image == 'web:v2')
    a stale phase:
    - edit: deployed.expr
      text: rollout.status.phase == 'Healthy' && rollout.spec.template.spec.containers[0].image == 'web:v2'
  myth:
    said: Healthy는 믿을 수 없고, `stableRS`만 보면 배포가 끝났는지 알 수 있습니다.
    actual: "`stableRS`는 뜨지도 못한 첫 배포에도 적히고 중단된 뒤에도 남습니다. 원하는 버전을 가리키는지와 Healthy인지를 함께 봐야 합니다."
  remember: "`stableRS`는 어느 버전인지를, `phase`는 그 버전이 떠 있는지를 알려 줍니다. 배포 완료를 판정하려면 둘 다 필요합니다."

- id: write-revert-condition
  extra: true
  title: 되돌릴 조건 직접 쓰기
  files:
  - {name: revert.expr, text: "// 변수: rollout, replicaSets, pods\n"}
  condition: revert.expr
  world: {images: {"web:v2": {fault: CrashLoopBackOff}}}
  setup: [{apply: web.yaml, set: {spec.progressDeadlineSeconds: 40}}, settle]
  situation: |
    v2의 배포가 실패하면 [[되돌리는 커밋]]을 자동으로 만드는 스크립트를 붙이려고 합니다. 먼저 실패한 배포가 어떻게 보이는지 확인합니다.

    이번 v2는 파드가 뜨자마자 죽습니다. 롤아웃에 분석은 없고 `progressDeadlineSeconds: 40`이 적혀 있습니다.
  predict:
    ask: v2를 배포하고 1분이 지나면 롤아웃은 어떤 상태일까요?
    steps: [*release, 1m]
    choices:
    - {id: a, say: 배포가 중단되고 Degraded가 됩니다, if: aborted, why: "제한 시간을 넘겼을 때 중단까지 하려면 `progressDeadlineAbort: true`를 적어야 합니다."}
    - {id: b, say: 그대로 Progressing에 머물러 있습니다, if: phase == 'Progressing', why: 40초 동안 진전이 없으면 컨트롤러가 Degraded로 바꿉니다.}
    - {id: c, say: 중단 없이 Degraded가 됩니다, right: true, if: phase == 'Degraded' && !aborted, why: 제한 시간은 상태만 바꿉니다. `status.abort`만 보는 스크립트는 이 실패를 놓칩니다.}
  task: |
    빈 `revert.expr`에 조건을 쓰고 **조건 채점하기**를 누르세요. 아래 셋이 모두 맞는 동안에만 참이어야 합니다.

    - 선언한 이미지가 `web:v2`입니다.
    - 그 배포가 중단되었거나 제한 시간을 넘겼습니다.
    - 돌아갈 [[안정 버전]]이 따로 있습니다.
  cases:
    failed:
      title: 제한 시간을 넘긴 배포
      steps: [*release, 1m]
      vary:
      - {}
      - {title: 중단했다가 v1으로 되돌린 배포, world: &sound {images: {"web:v2": {fault: null}}}, steps: [*release, 10s, *abort, 10s, *undo, 10s]}
    other:
      title: 끝까지 승격하는 배포
      world: *sound
      steps: [*release, settle]
      vary:
      - {}
      - {title: v3를 중단한 배포, steps: [kubectl argo rollouts set image web app=web:v3, 10s, *abort, 10s]}
    first:
      title: 파드가 뜨지 않는 첫 배포
      setup: [{apply: web.yaml, set: {image: "web:v2", spec.progressDeadlineSeconds: 40}}, until: len(pods) > 0]
      steps: [1m]
  goals:
  # Between an abort and the controller's next look, either answer is fair.
  - &needed
    name: v2의 배포가 실패한 동안에만 참입니다
    in: failed
    never: >
      declared == 'v2' && stable != 'v2' && phase == 'Degraded' ? string(answer) != 'true' :
      !(declared == 'v2' && aborted) && string(answer) != 'false'
    seen: "${string(answer) == 'true' ? '되돌릴 때가 아닌데 조건이 참입니다' : string(answer) == 'false' ? 'v2의 배포가 실패했는데 조건이 거짓입니다' : answer}."
    advice:
    - when: string(answer) in ['true', 'false'] && stable != nil
      say: 이때 선언은 ${declared}, 안정 버전은 ${stable}, status.phase 값은 ${rollout.status.phase}입니다.
  - {<<: *needed, name: 성공한 배포와 다른 버전의 실패에는 거짓입니다, in: other}
  - {<<: *needed, name: 돌아갈 버전이 없는 첫 배포에서는 거짓입니다, in: first}
  hints:
  - 중단된 배포와 제한 시간을 넘긴 배포는 `rollout.status.phase`가 같습니다.
  - 첫 배포에서는 `rollout.status`의 `stableRS`와 `currentPodHash`가 같습니다.
  - 선언한 이미지는 `rollout.spec.template.spec.containers[0].image`에 있습니다. 세 조건을 `&&`로 이으세요.
  solution:
  - edit: revert.expr
    text: |
      rollout.spec.template.spec.containers[0].image == 'web:v2' &&
      rollout.status.phase == 'Degraded' &&
      rollout.status.stableRS != rollout.status.currentPodHash
  alternatives:
    by the stable ReplicaSet:
    - edit: revert.expr
      text: |
        rollout.spec.template.spec.containers[0].image == 'web:v2' &&
        (rollout.status.abort == true || rollout.status.phase == 'Degraded') &&
        any(replicaSets, .metadata.name endsWith rollout.status.stableRS && .spec.template.spec.containers[0].image != 'web:v2')
  shortcuts:
    only an abort: [{edit: revert.expr, text: "rollout.status.abort == true && rollout.spec.template.spec.containers[0].image == 'web:v2'"}]
    any version: [{edit: revert.expr, text: "rollout.status.phase == 'Degraded' && rollout.status.stableRS != rollout.status.currentPodHash"}]
    a first release too: [{edit: revert.expr, text: "rollout.status.phase == 'Degraded' && rollout.spec.template.spec.containers[0].image == 'web:v2'"}]
  remember: 되돌리는 커밋을 자동으로 만들 때는 어느 버전이 실패했는지, 돌아갈 버전이 있는지까지 확인합니다.

real:
  files: [web.yaml]
  text: |
    `status` 명령이 끝나자마자 파드를 보면 내려가는 파드가 아직 남아 있기도 합니다. 마지막 명령은 안정 버전의 이미지를 보여 줍니다.

    ```sh
    kubectl apply -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts status web && kubectl get pods
    kubectl get rs -o wide web-$(kubectl get rollout web -o jsonpath='{.status.stableRS}')
    ```
