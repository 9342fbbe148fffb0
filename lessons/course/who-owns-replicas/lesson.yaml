panels: [autoscaler, application, rollout, editor, terminal]
files:
- name: deploy/web.yaml
  from: web.yaml
  replace: {"web:v1\n": "web:v1\n        resources:\n          requests:\n            cpu: 100m\n"}
  set:
    replicas: 2
    steps: |
      - setWeight: 50
      - pause: {duration: 10s}
- {name: app.yaml, set: {automated: {}}}
world: {requestsPerSecond: 190, cpuMillisPerRequest: 1}
setup: [push: Deploy web v1, apply: app.yaml, settle]

stages:
- id: two-writers
  title: HPA 붙이기
  setup: [{edit: deploy/hpa.yaml, from: hpa.yaml, set: {scaleTargetRef: "# 여기에 대상을 적습니다.\n"}}]
  open: deploy/hpa.yaml
  situation: |
    `web` 롤아웃은 Argo CD가 자동으로 [[동기화]]합니다. [[자가 치유]]는 꺼져 있고, 저장소에는 `replicas: 2`가 적혀 있습니다.

    요청이 늘어 파드 2개가 CPU를 합쳐서 190m 씁니다. 파드 하나의 CPU 요청량은 100m입니다. 평균 사용률을 50%에 맞추는 [[HPA]]를 붙이려고 합니다.
  predict:
    ask: HPA를 배포하고 나면 파드 수와 Application의 상태는 어떻게 될까요?
    choices:
    - {id: a, say: 4개이고 Synced입니다, if: sync == 'Synced' && podCount.v1 == 4, why: "HPA는 파드를 직접 띄우지 않고 롤아웃의 `spec.replicas`를 고칩니다. 저장소에도 적혀 있는 필드입니다."}
    - {id: b, say: 2개이고 Synced입니다, if: sync == 'Synced' && podCount.v1 == 2, why: 자가 치유가 꺼져 있으면 Argo CD는 새 커밋이 올 때까지 덮어쓰지 않습니다.}
    - {id: c, say: 4개이고 OutOfSync입니다, right: true, if: sync == 'OutOfSync' && podCount.v1 == 4, why: "파드마다 50m 이하가 되려면 4개가 필요합니다. HPA가 `spec.replicas`를 4로 고쳐서 저장소의 2와 달라집니다."}
  task: |
    `deploy/hpa.yaml`의 `scaleTargetRef`에 롤아웃의 `apiVersion`, `kind`, `name`을 적어 저장하세요. 푸시하고 ‘다음 변화’를 누르세요.

    ```sh
    git add . && git commit -m "Autoscale web" && git push
    argocd app get shop --refresh
    ```
  goals:
  - name: 저장소에서 배포한 HPA가 롤아웃을 가리킵니다
    now: HorizontalPodAutoscaler.web.spec.scaleTargetRef.kind == 'Rollout' && syncs > 1
    seen: "HPA가 가리키는 종류: ${HorizontalPodAutoscaler?.web?.spec?.scaleTargetRef?.kind}, 동기화 횟수: ${syncs}"
  - name: HPA가 파드를 늘리고 Argo CD가 그것을 확인합니다
    now: podCount.v1 == 4 && sync == 'OutOfSync' && HorizontalPodAutoscaler.web.status.desiredReplicas == 4
    seen: 파드는 ${podCount.v1 ?? 0}개, Application은 ${sync}입니다.
  hints:
  - "대상은 디플로이먼트가 아닙니다. `deploy/web.yaml`의 첫 네 줄에 필요한 값이 모두 있습니다."
  - "`apiVersion: argoproj.io/v1alpha1`, `kind: Rollout`, `name: web`을 적고 푸시하세요."
  solution:
  - &target {edit: deploy/hpa.yaml, from: hpa.yaml}
  - push: Autoscale web
  - 1m
  alternatives:
    at the next poll: [*target, git add ., git commit -m "Autoscale web", git push, 5m]
  shortcuts:
    scale by hand: [kubectl scale rollout web --replicas=4]
    a deployment: [{edit: deploy/hpa.yaml, from: hpa.yaml, replace: {"argoproj.io/v1alpha1": apps/v1, "kind: Rollout": "kind: Deployment"}}, push: Autoscale web]
  remember: "HPA와 Argo CD가 같은 `spec.replicas`를 씁니다. 자가 치유까지 켜면 한쪽이 늘린 값을 다른 쪽이 되돌리는 일이 반복됩니다."

- id: remove
  title: 저장소에서 지우기
  from: two-writers
  open: deploy/web.yaml
  situation: |
    HPA가 파드를 4개로 늘렸고 Application은 OutOfSync입니다. HPA의 `minReplicas`는 2입니다.
    파드 수는 HPA에 맡기기로 하고 `deploy/web.yaml`에서 `replicas: 2` 줄을 지우려고 합니다.
  predict:
    ask: 그 커밋이 동기화된 직후에 롤아웃이 유지하려는 파드는 몇 개일까요?
    when: syncs > 2 && replicaSets[0].spec.replicas != 4
    number: replicaSets[0].spec.replicas
    unit: 개
    why: 전에 적용한 필드가 파일에서 사라지면 적용할 때 그 필드를 지웁니다. 지금 값을 HPA가 적었어도 지워지고, 기본값인 1이 됩니다.
  task: |
    `replicas` 줄을 지워 저장하고 푸시하세요. ‘다음 변화’를 누르며 파드 수가 안정될 때까지 보세요.

    ```sh
    git commit -am "Leave replicas to the HPA" && git push
    argocd app get shop --refresh
    ```
  goals:
  - name: replicas가 없는 매니페스트가 동기화됩니다
    now: &removed syncs > 2 && fromJSON(rollout.metadata.annotations['kubectl.kubernetes.io/last-applied-configuration']).spec.replicas == nil
    seen: Application은 ${sync}, 동기화 횟수는 ${syncs}번입니다.
  - name: 파드가 4개이고 Synced입니다
    now: podCount.v1 == 4 && sync == 'Synced' && rollout.spec.replicas == 4 && replicaSets[0].spec.replicas == 4
    seen: 파드는 ${podCount.v1 ?? 0}개, Application은 ${sync}입니다.
  stops:
  - {when: "syncs > 2 && podCount.v1 == 1", say: 파드 1개가 요청을 모두 받고 있습니다. HPA가 다음에 확인할 때 다시 늘립니다.}
  hints: ["`deploy/web.yaml`에서 `replicas: 2` 한 줄만 지웁니다. HPA는 15초마다 확인하므로 푸시한 뒤 1분쯤 기다리세요."]
  solution: [&remove {edit: deploy/web.yaml, set: {replicas: null}}, push: Leave replicas to the HPA, 90s]
  alternatives:
    by a manual sync: [*remove, git commit -am "Leave replicas to the HPA", git push, argocd app sync shop, 90s]
  shortcuts:
    today's number: [{edit: deploy/web.yaml, set: {replicas: 4}}, push: Four replicas]
  myth:
    said: HPA를 쓸 때는 매니페스트에서 `replicas`를 지우기만 하면 됩니다.
    actual: 처음부터 없었다면 그렇습니다. 적용한 적이 있는 필드를 지우면 파드가 한 번 1개로 줄어듭니다.
  remember: "`replicas`가 없는 매니페스트는 HPA와 충돌하지 않습니다. 다만 운영 중에 지울 때는 파드가 줄어드는 순간에 대비해야 합니다."

- id: ignore
  title: 파드를 줄이지 않고 배포하기
  from: two-writers
  open: app.yaml
  situation: |
    줄을 지우기 전으로 돌아왔습니다. 저장소는 2, 클러스터는 4이고 곧 v2를 배포해야 합니다. 동료가 `app.yaml`의 `spec`에 이것을 넣자고 합니다.

    ```yaml
    ignoreDifferences:
    - group: argoproj.io
      kind: Rollout
      jsonPointers: [/spec/replicas]
    ```
  predict:
    ask: 이 설정을 적용하고 이미지만 바꾼 커밋을 푸시하면, 동기화된 직후의 `spec.replicas`는 얼마일까요?
    steps:
    - &ignore {apply: app.yaml, replace: {"  syncPolicy:": "  ignoreDifferences:\n  - group: argoproj.io\n    kind: Rollout\n    jsonPointers: [/spec/replicas]\n  syncPolicy:"}}
    - &release {edit: deploy/web.yaml, set: {image: "web:v2"}}
    - push: Release web v2
    - until: declared == 'v2'
    number: rollout.spec.replicas
    why: "`ignoreDifferences`는 비교할 때만 그 필드를 뺍니다. 다른 이유로 동기화가 시작되면 `replicas: 2`까지 매니페스트 전체를 적용합니다."
  task: |
    동기화할 때도 그 필드를 건드리지 않게 하는 옵션은 `RespectIgnoreDifferences=true`이고, `syncPolicy` 아래의 `syncOptions` 목록에 적습니다.

    `app.yaml`을 **먼저** 고쳐 적용하세요. 그다음 `deploy/web.yaml`의 이미지를 `web:v2`로 고쳐 푸시하고 ‘다음 변화’를 누르세요.

    ```sh
    git commit -am "Release web v2" && git push
    argocd app get shop --refresh
    ```
  goals:
  - name: 저장소의 v2가 안정 버전이 되고 Synced입니다
    now: git == 'v2' && stable == 'v2' && sync == 'Synced'
    seen: 저장소는 ${git}, 안정 버전은 ${stable}, Application은 ${sync}입니다.
  - name: spec.replicas가 4 아래로 내려가지 않습니다
    never: (rollout?.spec?.replicas ?? 1) < 4
    seen: HPA가 정한 파드 수가 사라졌습니다. spec.replicas는 ${rollout?.spec?.replicas}입니다.
  - name: 파드 수는 계속 HPA가 정합니다
    now: >
      HorizontalPodAutoscaler.web.spec.minReplicas == 2 && 'RespectIgnoreDifferences=true' in Application.shop.spec.syncPolicy.syncOptions &&
      any(Application.shop.spec.ignoreDifferences, .kind == 'Rollout')
    seen: "HPA의 minReplicas: ${HorizontalPodAutoscaler?.web?.spec?.minReplicas}, 동기화 옵션: ${Application?.shop?.spec?.syncPolicy?.syncOptions}"
  hints:
  - "`ignoreDifferences`와 옵션이 둘 다 필요합니다. `app.yaml`은 `deploy` 폴더 밖에 있어서 푸시가 아니라 ‘적용’으로 반영합니다."
  - "`automated`와 같은 깊이에 `syncOptions: [RespectIgnoreDifferences=true]`를 적으세요."
  solution:
  - *ignore
  - &respect {apply: app.yaml, set: {syncPolicy.syncOptions: [RespectIgnoreDifferences=true]}}
  - *release
  - push: Release web v2
  - 90s
  alternatives:
    by a jq path:
    - *ignore
    - {edit: app.yaml, replace: {"jsonPointers: [/spec/replicas]": "jqPathExpressions: [.spec.replicas]"}}
    - *respect
    - *release
    - push: Release web v2
    - 90s
  shortcuts:
    only ignored: [*ignore, *release, push: Release web v2]
    only the option: [*respect, *release, push: Release web v2]
    today's number: [{edit: deploy/web.yaml, set: {replicas: 4, image: "web:v2"}}, push: Release web v2]
  honest: [promote-full]
  myth:
    said: "`ignoreDifferences`에 적은 필드는 Argo CD가 건드리지 않습니다."
    actual: Synced로 보일 뿐입니다. 옵션 없이는 다음 배포가 그 필드를 저장소의 값으로 덮어씁니다.
  remember: "한 필드는 한 곳에서만 고치게 합니다. 새 서비스라면 처음부터 `replicas`를 적지 않고, 이미 적었다면 `ignoreDifferences`와 `RespectIgnoreDifferences=true`를 함께 씁니다."

real:
  files:
  - {name: web.yaml, from: deploy/web.yaml}
  - {name: no-replicas.yaml, from: deploy/web.yaml, set: {replicas: null}}
  text: |
    Argo CD와 HPA가 없어도 필드를 지울 때의 동작은 볼 수 있습니다. HPA 대신 직접 4개로 늘린 뒤 `replicas`가 없는 파일을 적용합니다.

    ```sh
    kubectl apply -f web.yaml
    kubectl scale rollout web --replicas=4
    kubectl apply -f no-replicas.yaml
    kubectl get pods --watch
    ```
