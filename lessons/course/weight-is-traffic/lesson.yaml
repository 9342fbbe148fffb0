panels: [gap, rollout, objects]
files:
- name: web.yaml
  set:
    replicas: 3
    canary: |
      stableService: web
      canaryService: web-next
      trafficRouting:
        nginx:
          stableIngress: web
      steps:
      - setWeight: 10
      - pause: {}
- services.yaml
world: {requestsPerSecond: 100}

stages:
- id: nginx
  title: NGINX로 나누기
  files: [ingress.yaml]
  open: web.yaml
  setup: [apply: services.yaml, apply: ingress.yaml, apply: web.yaml, settle]
  situation: |
    파드 세 개에 [[가중치]] 10입니다. [라우터가 없을 때](lesson:weight-is-pods)는 요청의 25%가 새 버전으로 갔습니다.
    이번에는 `trafficRouting`으로 NGINX [[라우터]]를 연결했습니다. `web` 서비스는 안정 버전을, `web-next` 서비스는 새 버전을 가리킵니다.
  predict:
    ask: 이미지를 v2로 바꾸면 어떤 순서로 일어날까요?
    order:
    - {say: v2 파드가 만들어집니다, if: len(pods) == 4}
    - {say: v2 파드가 Ready가 됩니다, if: podCount.v2 == 1}
    - {say: 인그레스의 가중치가 10이 됩니다, if: "Ingress['web-web-canary'].metadata.annotations['nginx.ingress.kubernetes.io/canary-weight'] == '10'"}
    - {say: 롤아웃이 일시 정지합니다, if: phase == 'Paused'}
    why: 컨트롤러는 요청을 받을 파드가 준비된 뒤에야 가중치를 올립니다. 파드의 비율은 25%이지만 라우터가 가중치대로 서비스를 고르므로 v2가 받는 요청은 10%입니다.
  dial:
    label: setWeight
    values: [5, 10, 20, 30, 40, 50, 60, 75, 90]
    steps: [{apply: web.yaml, set: {setWeight: "${value}", image: "web:v2"}}, settle]
    measured: {label: v2가 받는 요청, is: requestShare.v2}
    truth: {label: 선언한 가중치, is: value}
    unit: "%"
  task: 이미지를 `web:v2`로 고쳐 적용하고 ‘다음 변화’를 누르며 순서를 확인하세요. 일시 정지하면 [오브젝트](panel:objects)에서 `web-web-canary` 인그레스의 `canary-weight` 어노테이션을 찾아보세요.
  goals:
  - name: v2가 요청의 10%를 받으며 일시 정지합니다
    now: phase == 'Paused' && abs(requestShare.v2 - 10) < 1
    seen: 상태는 ${phase}, 요청을 받는 버전은 ${serving}입니다.
    lost: &passed
    - when: promoted == 'v2'
      say: v2가 끝까지 승격되어, 일시 정지할 단계가 남지 않았습니다.
  hints: ["`web.yaml`을 고쳐 적용한 뒤 ‘다음 변화’를 계속 누르세요. 가중치는 v2 파드가 준비된 뒤에야 오릅니다."]
  solution: &release [{apply: web.yaml, set: {image: "web:v2"}}, settle]
  remember: 컨트롤러는 요청을 직접 나누지 않습니다. 인그레스를 하나 더 만들어 가중치를 적고, 나누는 일은 NGINX가 합니다.

- id: istio
  title: Istio로 나누기
  files:
  - name: web.yaml
    set:
      setWeight: 50
      replicas: 4
      trafficRouting: |
        istio:
          virtualService:
            name: web
  - virtual-service.yaml
  setup: [apply: services.yaml, apply: virtual-service.yaml, apply: web.yaml, settle]
  situation: 라우터를 Istio로 바꿨습니다. 파드는 네 개, 가중치는 50입니다.
  predict:
    ask: 50%에서 일시 정지했을 때 v1 파드는 몇 개일까요?
    number: podCount.v1
    unit: 개
    why: 중단하면 곧바로 요청을 모두 받을 수 있도록 안정 버전을 줄이지 않았습니다. v2는 가중치만큼 두 개를 띄우므로 파드는 모두 여섯 개입니다.
  task: 이미지를 `web:v2`로 고쳐 적용하고 ‘끝까지’를 누르세요. 일시 정지하면 [오브젝트](panel:objects)에서 VirtualService의 `weight` 두 개를 파일과 비교하세요.
  goals:
  - name: v2가 요청의 50%를 받으며 일시 정지합니다
    now: phase == 'Paused' && abs(requestShare.v2 - 50) < 1
    seen: 상태는 ${phase}, 요청을 받는 버전은 ${serving}입니다.
    lost: *passed
  hints: [VirtualService는 직접 고치지 않습니다. 롤아웃의 이미지만 바꾸세요.]
  solution: *release
  remember: 컨트롤러가 VirtualService를 고쳐 쓰므로 배포 중에는 파일의 가중치와 클러스터의 가중치가 다릅니다.

- id: gateway
  title: Gateway API로 끝까지
  files:
  - name: web.yaml
    set:
      trafficRouting: |
        plugins:
          argoproj-labs/gatewayAPI:
            httpRoute: web
            namespace: default
  - http-route.yaml
  setup: [apply: services.yaml, apply: http-route.yaml, apply: web.yaml, settle]
  situation: 이번 라우터는 Gateway API이고, 가중치는 HTTPRoute에 적힙니다. 파드 세 개에 가중치 10으로 시작해 끝까지 승격합니다.
  predict:
    ask: 배포하는 동안 파드는 가장 많을 때 모두 몇 개일까요?
    number: peakPods
    unit: 개
    why: 라우터가 있으면 `maxSurge`는 적용되지 않습니다. 새 버전이 세 개가 될 때까지 안정 버전도 세 개이고, 이전 버전의 파드는 승격이 끝나고 30초 뒤에 내려갑니다.
  task: |
    이미지를 `web:v2`로 고쳐 적용하고 ‘끝까지’를 누르세요. 10%에서 일시 정지하면 아래 명령으로 승격하고 계속 진행하세요.

    ```sh
    kubectl argo rollouts promote web
    ```
  goals:
  - name: v2가 요청의 10%를 받으며 일시 정지합니다
    once: phase == 'Paused' && abs(requestShare.v2 - 10) < 1
    seen: 상태는 ${phase}, 요청을 받는 버전은 ${serving}입니다.
    lost: *passed
  - name: v2가 안정 버전이 되고 v1 파드가 내려갑니다
    now: stable == 'v2' && podCount.v2 == 3 && podCount.v1 == 0
    seen: 안정 버전은 ${stable}, v1 파드는 ${podCount.v1 ?? 0}개입니다.
    lost:
    - when: stable == 'v2' && podCount.v1 == nil
      say: 롤아웃이나 v1의 레플리카셋이 지워져서 v1 파드가 내려가는 과정을 볼 수 없습니다.
  stops:
  - when: phase == 'Paused' && abs(requestShare.v2 - 10) < 1
    say: HTTPRoute의 가중치가 90과 10이 되었습니다. 이제 승격하세요.
  - when: stable == 'v2' && serving == ['v2'] && podCount.v1 > 0
    say: 요청은 모두 v2가 받지만 v1 파드는 30초 더 남습니다.
  hints: [승격한 뒤에도 v1 파드가 내려갈 때까지 ‘끝까지’를 누르세요.]
  solution: [{apply: web.yaml, set: {image: "web:v2"}}, settle, kubectl argo rollouts promote web, settle]
  honest: [promote-full]
  myth:
    said: 카나리는 자원을 조금만 더 씁니다.
    actual: 라우터가 없을 때만 그렇습니다. 라우터를 쓰는 카나리는 마지막에 파드가 두 배가 됩니다.
  remember: "라우터를 쓰면 비율은 정확해지지만 파드가 더 필요합니다. `dynamicStableScale`을 켜면 파드를 아끼지만, 중단할 때 안정 버전이 다시 뜨기를 기다려야 합니다."

- id: write-a-canary
  extra: true
  title: 카나리 전략 직접 쓰기
  panels: [editor, gap, rollout]
  files:
  - {name: web.yaml, set: {strategy: "canary: {}\n"}}
  - ingress.yaml
  open: web.yaml
  setup: [apply: services.yaml, apply: ingress.yaml, apply: web.yaml, settle]
  situation: |
    `web.yaml`의 `canary`가 `{}`로 비어 있습니다. 클러스터에는 `web`과 `web-next` 서비스, 그리고 NGINX가 처리하는 `web` 인그레스가 있습니다.
  predict:
    ask: "`canary`가 빈 채로 이미지를 v2로 바꾸면 어떻게 될까요?"
    steps: [{apply: web.yaml, set: {image: "web:v2"}}, settle]
    choices:
    - {id: a, say: 어디서도 멈추지 않고 모두 v2로 바뀝니다, right: true, if: stable == 'v2' && 'RolloutPaused' not in events, why: 단계가 없는 카나리는 Deployment의 롤링 업데이트처럼 파드를 차례로 바꿉니다.}
    - {id: b, say: 단계가 없다며 컨트롤러가 거부합니다, if: phase == 'Degraded', why: "`steps`는 적지 않아도 되는 필드입니다."}
    - {id: c, say: v2 하나를 띄우고 승격을 기다립니다, if: phase == 'Paused', why: 기본으로 들어가는 단계는 없습니다. 일시 정지하려면 `pause`를 적어야 합니다.}
  task: |
    `{}`를 지우고 `canary` 블록을 쓴 뒤 ‘적용’을 누르세요. 이미지는 바꾸지 않아도 됩니다.

    1. 요청의 5%만 새 버전으로 보내고 사람의 승격을 기다립니다.
    2. 승격하면 50%를 보내고 1분 동안 기다립니다.
    3. 그 뒤에는 저절로 끝까지 배포됩니다.

    적용한 선언으로 새 버전을 배포해서 채점합니다. 파드 수가 달라져도 요청의 비율은 같아야 합니다.
  trials:
    release:
      title: 새 버전 배포
      release: web:v2
      vary: [{replicas: 3}, {replicas: 2, tags: [v2, v3]}, {replicas: 7}]
  goals:
  - name: 요청의 5%에서 사람의 승격을 기다립니다
    in: release
    once: &waiting >
      phase == 'Paused' && abs(requestShare[trial.release] - 5) < 0.5 &&
      rollout.spec.strategy.canary.steps[step].pause.duration == nil
    seen: 새 버전이 요청의 5%를 받으면서 승격을 기다린 적이 없습니다.
    advice:
    - when: rollout.spec.strategy.canary?.trafficRouting == nil
      say: 라우터가 없으면 파드 몇 개로는 5%를 만들 수 없습니다.
  - name: 그다음 요청의 50%에서 1분 동안 기다립니다
    in: release
    once:
    - *waiting
    - >
      phase == 'Paused' && abs(requestShare[trial.release] - 50) < 1 &&
      string(rollout.spec.strategy.canary.steps[step].pause.duration) in ['1m', '60s', '60', '1m0s']
    seen: 5% 다음에 요청의 50%를 받으면서 1분짜리 일시 정지를 거친 적이 없습니다.
  - name: 새 버전이 끝까지 배포됩니다
    in: release
    now: trial.ending == 'promoted'
    seen: ${trial.told}
  - name: 사람의 승격은 5%에서만 필요합니다
    in: release
    never: >
      phase == 'Paused' && (requestShare[trial.release] ?? 0) > 6 &&
      rollout.spec.strategy.canary.steps[step]?.pause != nil && rollout.spec.strategy.canary.steps[step].pause.duration == nil
    seen: 새 버전이 요청의 ${requestShare[trial.release]}%를 받을 때 승격을 기다렸습니다.
  hints:
  - "`canary` 아래에 `stableService`, `canaryService`, `trafficRouting`, `steps`가 필요합니다."
  - "인그레스의 이름은 `trafficRouting.nginx.stableIngress`에 적습니다."
  - "사람을 기다리는 단계는 `pause: {}`, 1분을 기다리는 단계는 `pause: {duration: 1m}`입니다."
  solution:
  - &written
    edit: web.yaml
    set:
      strategy: |
        canary:
          stableService: web
          canaryService: web-next
          trafficRouting:
            nginx:
              stableIngress: web
          steps:
          - setWeight: 5
          - pause: {}
          - setWeight: 50
          - pause: {duration: 1m}
  - apply: web.yaml
  alternatives:
    in seconds, with a last step: [*written, {apply: web.yaml, replace: {"{duration: 1m}": "{duration: 60}\n      - setWeight: 100"}}]
  shortcuts:
    twenty pods and no router: [*written, {apply: web.yaml, set: {trafficRouting: null, stableService: null, canaryService: null, replicas: 20}}]
    nobody is asked: [*written, {apply: web.yaml, replace: {"pause: {}": "pause: {duration: 1m}"}}]
    asked twice: [*written, {apply: web.yaml, replace: {"{duration: 1m}": "{duration: 1m}\n      - pause: {}"}}]
  remember: 라우터를 쓰는 카나리에는 서비스 두 개와 `trafficRouting`이 필요합니다. `steps`에는 가중치와 기다리는 방법을 순서대로 적습니다.

real:
  files: [services.yaml, ingress.yaml, web.yaml]
  text: |
    NGINX 인그레스 컨트롤러가 없어도 롤아웃 컨트롤러가 적는 어노테이션은 볼 수 있습니다.

    ```sh
    kubectl apply -f services.yaml -f ingress.yaml -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    sleep 30
    kubectl get ingress web-web-canary -o yaml
    ```
