panels: [gap, rollout, terminal]
files:
- name: web.yaml
  set:
    replicas: 3
    strategy: |
      blueGreen:
        activeService: web
        previewService: web-next
        autoPromotionEnabled: false
- services.yaml
world: {requestsPerSecond: 50, podStartSeconds: 20}
setup: [apply: services.yaml, apply: web.yaml, settle]

stages:
- id: preview
  title: 서비스 둘로 배포하기
  situation: |
    [[블루그린]]은 [[서비스]] 둘을 씁니다. 사용자는 `web`으로 들어오고, `web-next`는 새 버전을 확인하는 [[미리 보기]]입니다.
    `autoPromotionEnabled: false`를 적어 두었으므로 [[승격]]은 사람이 합니다. 파드가 뜨는 데는 20초가 걸립니다.
  predict:
    ask: v2를 적용하고 승격하기까지 일어나는 일을 순서대로 놓아 보세요.
    order:
    - {say: "`web-next`의 셀렉터가 v2로 바뀝니다", if: "Service['web-next'].spec.selector != Service.web.spec.selector"}
    - {say: v2 파드가 모두 준비됩니다, if: podCount.v2 == 3}
    - {say: 롤아웃이 일시 정지합니다, if: phase == 'Paused'}
    - {say: v2가 사용자 요청을 받기 시작합니다, if: "'v2' in serving"}
    why: 미리 보기의 셀렉터는 파드가 준비되기 전에 바뀝니다. `web`의 셀렉터에는 승격할 때까지 v1의 해시가 들어 있어서, v2 파드가 다 떠도 사용자 요청은 v1이 받습니다.
  task: |
    이미지를 `web:v2`로 고쳐 적용하고 ‘다음 변화’를 누르세요. 일시 정지하면 두 서비스의 셀렉터를 확인하고 승격하세요.

    ```sh
    kubectl get services -o yaml
    kubectl argo rollouts promote web
    ```
  goals:
  - name: v2가 다 뜬 채로 승격을 기다립니다
    once: phase == 'Paused' && podCount.v2 == 3
    seen: "상태: ${phase}, 준비된 v2 파드: ${podCount.v2 ?? 0}개"
    lost:
    - when: promoted == 'v2'
      say: 미리 보기에서 일시 정지하기 전에 v2가 승격되었습니다.
  - name: 요청이 모두 v2로 넘어갑니다
    now: serving == ['v2'] && stable == 'v2'
    seen: 요청을 받는 버전은 ${serving}입니다.
  stops:
  - when: phase == 'Paused' && podCount.v2 == 3
    say: 파드가 두 배가 되었습니다. 미리 보기를 확인하고 승격하세요.
  hints: [v2 파드가 뜨는 데 20초가 걸립니다. ‘다음 변화’를 계속 누르세요.]
  solution: [{apply: web.yaml, set: {image: "web:v2"}}, settle, kubectl argo rollouts promote web, 5s]
  honest: [promote-full]
  remember: 블루그린은 서비스의 셀렉터만 바꿔서 요청을 넘깁니다. `autoPromotionEnabled`를 적지 않으면 파드가 준비되자마자 스스로 넘어갑니다.

- id: back-in-time
  title: 5초 뒤에 돌아가기
  from: preview
  situation: 승격하고 5초 만에 v2에서 문제를 찾았습니다.
  predict:
    ask: 지금 선언을 v1으로 되돌리면 요청은 언제 v1으로 돌아올까요?
    choices:
    - {id: a, say: 적용하자마자 곧바로 돌아옵니다, right: true, if: seconds < 3, why: v1 파드가 아직 떠 있어서 일시 정지도 분석도 없이 셀렉터만 바꿉니다.}
    - {id: b, say: 파드가 새로 뜨는 20초 뒤에 돌아옵니다, if: seconds >= 20, why: 파드 템플릿이 같으면 떠 있는 v1 파드를 그대로 씁니다.}
    - {id: c, say: 다시 승격해야 돌아옵니다, if: phase == 'Paused', why: "이전 파드가 남아 있는 동안에는 `autoPromotionEnabled: false`도 건너뜁니다."}
  task: 시간을 보내기 전에 이미지를 `web:v1`으로 고치고 ‘적용’을 누르세요. 그다음 ‘다음 변화’를 누르세요.
  goals:
  - name: 파드를 새로 띄우지 않고 요청이 v1으로 돌아옵니다
    now: serving == ['v1'] && stable == 'v1' && 'SuccessfulCreate' not in events
    seen: 요청을 받는 버전은 ${serving}, v1 파드는 ${podCount.v1 ?? 0}개입니다.
    lost:
    - when: rollout == nil
      say: 롤아웃이 지워져서 남아 있던 v1 파드도 함께 사라집니다.
    - when: podCount.v1 == 0
      say: 승격하고 30초가 지나 v1 파드가 내려갔습니다. 이제는 파드를 새로 띄워야만 돌아갈 수 있습니다.
    - when: "'SuccessfulCreate' in events"
      say: 파드가 새로 만들어졌습니다. 이 실습에서는 떠 있는 파드만으로 돌아가야 합니다.
  hints: [v1 파드는 25초 뒤에 내려갑니다. ‘적용’부터 누르세요.]
  solution: [{apply: web.yaml, set: {image: "web:v1"}}, 2s]
  alternatives:
    undo: [kubectl argo rollouts undo web, 2s]
  shortcuts:
    too late: [1m, kubectl argo rollouts undo web, settle, kubectl argo rollouts promote web]
  honest: [promote-full]
  remember: "이전 파드는 `scaleDownDelaySeconds` 동안 남습니다. 기본값은 30초입니다."

- id: back-too-late
  edition: 2
  title: 1분 뒤에 돌아가기
  from: preview
  setup: [1m]
  situation: 이번에는 승격하고 1분이 지나서야 문제를 찾았습니다.
  predict:
    ask: 선언을 v1으로 되돌리고 1분을 기다리면 v1은 사용자 요청의 몇 퍼센트를 받고 있을까요?
    steps: [{apply: web.yaml, set: {image: "web:v1"}}, 1m]
    number: requestShare.v1 ?? 0
    unit: "%"
    why: v1 파드가 내려간 뒤에는 돌아가는 것도 보통 배포와 같습니다. 20초 걸려 파드를 다시 띄운 뒤 사람의 승격을 기다립니다.
  dial:
    label: scaleDownDelaySeconds
    values: [10, 30, 50, 90, 300]
    steps:
    - {apply: web.yaml, set: {image: "web:v3", blueGreen.scaleDownDelaySeconds: "${value}"}}
    - until: phase == 'Paused'
    - kubectl argo rollouts promote web
    - 1m
    - kubectl argo rollouts undo web
    - 3s
    measured: {label: 승격 1분 뒤 undo한 직후 이전 버전이 받는 요청, is: "requestShare.v2 ?? 0"}
    truth: {label: 돌려보내려던 요청, is: "100"}
    unit: "%"
  task: 요청을 v1으로 되돌리세요. ‘다음 변화’를 누르면서 얼마나 걸리는지 시계를 보세요.
  goals:
  - name: v1이 안정 버전이 되어 요청을 모두 받습니다
    now: serving == ['v1'] && stable == 'v1'
    seen: 상태는 ${phase}, 요청을 받는 버전은 ${serving}입니다.
  - name: 서비스가 끊기지 않습니다
    never: len(serving) == 0
    seen: 요청을 받는 파드가 모두 사라졌습니다.
  hints: ["이미지를 `web:v1`으로 고쳐 적용하세요.", "Paused가 되면 `kubectl argo rollouts promote web` 명령이 필요합니다."]
  solution: [{apply: web.yaml, set: {image: "web:v1"}}, settle, kubectl argo rollouts promote web, 2s]
  shortcuts:
    delete and create: [kubectl delete rollout web, 10s, {apply: web.yaml, set: {image: "web:v1"}}]
  honest: [promote-full]
  myth:
    said: 블루그린은 되돌리기가 가장 빠릅니다.
    actual: 이전 파드가 살아 있는 동안만 그렇습니다. 그 뒤에는 파드가 뜨는 시간과 승격이 다시 필요합니다.
  remember: "문제를 알아채는 데 걸리는 시간만큼 `scaleDownDelaySeconds`를 늘립니다. 그동안 파드는 두 배입니다."

- id: retry
  title: 중단하자마자 재시도하기
  setup: [{apply: web.yaml, set: {image: "web:v2"}}, settle, kubectl argo rollouts abort web, 5s]
  situation: 미리 보기에서 본 v2가 이상해 보여서 5초 전에 배포를 [[중단]]했습니다. 그런데 한 번만 더 확인하고 싶어져 [[재시도]]하려고 합니다.
  predict:
    ask: 지금 `retry` 명령을 내리면 어떻게 될까요?
    steps: [kubectl argo rollouts retry rollout web, 5s]
    choices:
    - {id: a, say: 미리 보기에서 다시 일시 정지하고 승격을 기다립니다, if: phase == 'Paused', why: v2 파드가 다 내려간 뒤라면 그렇습니다. 지금은 아직 떠 있습니다.}
    - {id: b, say: 승격 없이 v2가 사용자 요청을 받습니다, right: true, if: stable == 'v2', why: 내려가기를 기다리는 레플리카셋으로는 승격 없이 넘어갑니다. 방금 중단한 버전도 예외가 아닙니다.}
    - {id: c, say: v2 파드를 새로 띄우기 시작합니다, if: "'SuccessfulCreate' in events", why: 중단된 파드도 30초 동안 남아 있어서 그 파드를 그대로 씁니다.}
  task: |
    먼저 곧바로 재시도하고 ‘다음 변화’를 눌러 보세요. 그다음 [[되감기]]로 돌아와, v2가 사용자 요청을 받지 않고 미리 보기에서 다시 일시 정지하게 하세요.

    ```sh
    kubectl argo rollouts retry rollout web
    ```
  goals:
  - name: v2가 미리 보기에서 다시 일시 정지합니다
    now: phase == 'Paused' && podCount.v2 == 3
    seen: 상태는 ${phase}입니다.
  - name: v2는 사용자 요청을 받지 않습니다
    never: "'v2' in serving"
    seen: v2가 미리 보기에서 기다리지 않고 사용자 요청을 받았습니다.
  hints: [중단된 파드도 30초 동안 남습니다., ‘다음 변화’를 눌러 v2 파드가 모두 내려간 뒤에 재시도하세요.]
  solution: [30s, kubectl argo rollouts retry rollout web, settle]
  shortcuts:
    at once: [kubectl argo rollouts retry rollout web]
  remember: 블루그린을 중단했다면 그 파드가 내려간 것을 보고 나서 재시도합니다.

real:
  files: [services.yaml, web.yaml]
  text: |
    ```sh
    kubectl apply -f services.yaml -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts get rollout web --watch
    ```

    Paused가 되면 승격합니다. `undo` 명령은 30초 안에 한 번, 다시 배포해 30초 뒤에 한 번 내려 봅니다.

    ```sh
    kubectl argo rollouts promote web
    kubectl argo rollouts undo web
    ```
