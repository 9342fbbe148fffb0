panels: [gap, rollout]
files:
- name: web.yaml
  set:
    steps: |
      - setWeight: 20
      - pause: {}
world: {requestsPerSecond: 100}
setup: [apply: web.yaml, settle]

stages:
- id: five
  title: 다섯 개의 20%
  situation: |
    `web`은 파드 다섯 개로 돌고, 첫 단계의 [[가중치]]는 20입니다. [[라우터]]는 없고 `maxSurge`와 `maxUnavailable`은 기본값입니다.
  predict:
    ask: 이미지를 v2로 바꾸면 어떤 순서로 일어날까요?
    order:
    - {say: v2의 레플리카셋이 생깁니다, if: len(replicaSets) == 2}
    - {say: v1의 레플리카셋이 네 개로 줄어듭니다, if: "replicaSets[0].spec.replicas == 4"}
    - {say: v2 파드가 만들어집니다, if: "any(pods, .spec.containers[0].image == 'web:v2')"}
    - {say: v2가 요청을 받습니다, if: "'v2' in serving"}
    why: 라우터가 없을 때 컨트롤러가 조절할 수 있는 것은 파드 수뿐입니다. `maxUnavailable`이 하나를 허용하므로 v1을 먼저 줄이고 v2를 띄웁니다. 요청은 준비된 파드에 고르게 나뉩니다.
  task: "이미지를 `web:v2`로 고쳐 적용하고 ‘다음 변화’를 누르며 순서를 확인하세요. 일시 정지하면 가중치, 파드의 비율, 요청의 비율을 비교하세요."
  goals:
  - &paused
    name: v2를 배포하고 첫 단계 뒤에 일시 정지합니다
    now: phase == 'Paused' && step == 1 && 'v2' in serving
    seen: 상태는 ${phase}, 요청을 받는 버전은 ${serving}입니다.
    lost:
    - when: promoted == 'v2'
      say: v2가 끝까지 승격되어, 일시 정지할 단계가 남지 않았습니다.
  hints: &hints ["`image: web:v1` 줄을 고쳐 적용한 뒤, 일시 정지할 때까지 ‘다음 변화’를 누르세요."]
  solution: &release [{apply: web.yaml, set: {image: "web:v2"}}, settle]
  remember: 라우터가 없으면 가중치는 파드 수의 비율입니다.

- id: three
  title: 세 개의 10%
  setup: [{apply: web.yaml, set: {replicas: 3, setWeight: 10}}, settle]
  situation: 더 조심하려고 가중치를 10으로 낮췄습니다. 파드는 세 개로 줄였습니다. 세 개의 10%는 0.3개입니다.
  predict:
    ask: v2는 요청의 몇 퍼센트를 받을까요?
    number: round(requestShare.v2)
    unit: "%"
    within: 1
    why: 파드는 쪼갤 수 없어서 v2를 하나 띄웁니다. `maxSurge`만큼 파드를 더 띄울 수 있으므로 v1 세 개는 그대로 둡니다. 네 개 가운데 하나가 v2입니다.
  dial:
    label: setWeight
    values: [5, 10, 20, 30, 40, 50, 60, 75, 90]
    steps: [{apply: web.yaml, set: {setWeight: "${value}", image: "web:v2"}}, settle]
    measured: {label: v2가 받는 요청, is: requestShare.v2}
    truth: {label: 선언한 가중치, is: value}
    unit: "%"
  task: "이미지를 `web:v2`로 고쳐 적용하고 ‘끝까지’를 누른 뒤 파드를 세어 보세요. 슬라이더로 다른 가중치도 확인해 보세요."
  goals: [*paused]
  hints: *hints
  solution: *release
  remember: 컨트롤러는 만들 수 있는 조합 가운데 가장 가까운 것을 고릅니다. 그래도 실제 비율은 선언한 가중치의 두 배를 넘을 수 있습니다.

- id: no-surge
  title: 더 띄울 수 없다면
  from: three
  situation: v2 하나와 v1 세 개로 일시 정지해 있습니다. 그런데 노드에 자리가 없어 파드를 `replicas` 값보다 많이 띄울 수 없게 되었습니다.
  predict:
    ask: "`maxSurge: 0`을 적용하면 v2의 몫은 어떻게 될까요?"
    choices:
    - {id: a, say: v2가 내려가 0%가 됩니다, if: podCount.v2 == 0, why: 0%가 10%에 더 가깝지만 그러면 아무것도 검증하지 못합니다. 양쪽에 하나씩은 남깁니다.}
    - {id: b, say: 다음 배포 전까지는 25% 그대로입니다, if: podCount.v1 == 3, why: 컨트롤러는 일시 정지 중에도 파드 수를 선언에 맞춥니다.}
    - {id: c, say: v1 하나가 내려가 33%가 됩니다, right: true, if: podCount.v2 == 1 && podCount.v1 == 2, why: 파드가 모두 세 개이면 가장 작은 몫은 3분의 1입니다.}
  task: "`canary:` 아래, `steps`와 같은 깊이에 `maxSurge: 0`을 적어 적용하고 ‘끝까지’를 누르세요."
  goals:
  - name: 가중치는 10인 채로 파드 세 개가 두 버전을 나눠 맡습니다
    now: phase == 'Paused' && rollout.spec.replicas == 3 && rollout.spec.strategy.canary.steps[0].setWeight == 10 && len(pods) == 3 && len(serving) == 2
    seen: 파드는 모두 ${len(pods)}개입니다.
    lost: &over
    - when: promoted == 'v2'
      say: v2가 끝까지 승격되어, 요청을 나눠 받을 v1이 남지 않습니다.
    - when: rollout == nil
      say: 롤아웃이 지워져서 진행하던 배포도 함께 사라졌습니다.
  hints: ["`maxSurge`는 파드 템플릿 밖의 필드라 새 배포가 시작되지 않습니다. 파드 수만 다시 계산합니다."]
  solution: [{apply: web.yaml, set: {canary.maxSurge: 0}}, settle]
  myth:
    said: 파드 세 개에 가중치 10을 주면 하나가 바뀌어 약 33%가 됩니다.
    actual: "기본 설정에서는 새 버전 하나와 안정 버전 세 개여서 25%입니다. 33%는 `maxSurge: 0`일 때의 값입니다."
  remember: "같은 가중치라도 `replicas`와 `maxSurge`에 따라 실제 비율이 달라집니다."

- id: true-ten
  title: 진짜 10% 만들기
  from: three
  situation: "`maxSurge`를 기본값으로 되돌려 다시 v2 하나와 v1 세 개입니다. 새 버전이 받는 요청을 정말 10%로 제한하고 싶습니다."
  predict:
    ask: 가중치는 10으로 두고 `replicas`를 6으로 늘리면 v2는 요청의 몇 퍼센트를 받을까요?
    steps: [&six {apply: web.yaml, set: {replicas: 6}}, settle]
    when: rollout.spec.replicas == 6 && settled
    number: round(requestShare.v2)
    unit: "%"
    within: 1
    why: v1 여섯 개에 v2 하나를 더해 일곱 개 가운데 하나입니다. v2는 하나보다 줄일 수 없으므로 몫을 낮추려면 전체 파드 수를 늘려야 합니다.
  dial:
    label: replicas
    values: [1, 2, 3, 4, 6, 9, 10, 15, 20]
    steps: [{apply: web.yaml, set: {replicas: "${value}"}}, settle]
    measured: {label: v2가 받는 요청, is: requestShare.v2}
    truth: {label: 선언한 가중치, is: "10"}
    unit: "%"
  task: "`replicas`를 6으로 고쳐 적용하고 ‘끝까지’를 눌러 보세요. 그다음 라우터 없이, 일시 정지한 상태에서 v2가 요청의 10%를 받게 하세요."
  goals:
  - name: v2가 요청의 10%를 받으며 일시 정지해 있습니다
    stays: phase == 'Paused' && abs(requestShare.v2 - 10) < 0.3
    seen: "v2 파드 ${podCount.v2 ?? 0}개, v1 파드 ${podCount.v1 ?? 0}개입니다."
    lost: *over
  hints: ["파드 하나가 10%가 되려면 모두 몇 개여야 할까요?", "`replicas`를 10으로 고쳐 적용하세요."]
  solution: [*six, settle, {apply: web.yaml, set: {replicas: 10}}, settle]
  alternatives:
    nine and one of surge: [{apply: web.yaml, set: {replicas: 9}}, settle]
  shortcuts:
    a lower weight: [{apply: web.yaml, set: {setWeight: 1}}]
  remember: 작은 가중치에는 많은 파드가 필요합니다. 파드를 늘릴 수 없다면 [라우터](lesson:weight-is-traffic)를 씁니다.

real:
  files: [{name: web.yaml, set: {replicas: 3, setWeight: 10}}]
  text: |
    출력의 `SetWeight`와 `ActualWeight`를 비교합니다.

    ```sh
    kubectl apply -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts get rollout web --watch
    ```
