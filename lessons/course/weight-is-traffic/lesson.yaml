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
    ask: v2 파드가 하나 뜨면 요청의 몇 퍼센트를 받을까요?
    choices:
    - {id: a, say: 10%입니다, right: true, if: abs(requestShare.v2 - 10) < 1, why: 라우터가 가중치대로 서비스를 고른 다음 그 안에서 파드를 고릅니다. 파드 수는 비율과 상관없습니다.}
    - {id: b, say: 25%입니다, if: abs(requestShare.v2 - 25) < 1, why: 파드의 비율은 25%가 맞습니다. 요청의 비율은 라우터가 따로 정합니다.}
    - {id: c, say: 33%입니다, if: abs(requestShare.v2 - 33) < 1, why: 라우터 없이 파드 세 개 가운데 하나를 바꿨을 때의 값입니다.}
  task: 이미지를 `web:v2`로 고쳐 적용하세요. 일시 정지하면 [오브젝트](panel:objects)에서 `web-web-canary` 인그레스의 `canary-weight` 어노테이션을 찾아보세요.
  goals:
  - name: v2가 요청의 10%를 받으며 일시 정지합니다
    now: phase == 'Paused' && abs(requestShare.v2 - 10) < 1
    seen: 상태는 ${phase}, 요청을 받는 버전은 ${serving}입니다.
    lost: &passed
    - when: promoted == 'v2'
      say: v2가 끝까지 승격되어, 일시 정지할 단계가 남지 않았습니다.
  hints: ["`web.yaml`을 고쳐 적용한 뒤 재생하세요. 가중치는 v2 파드가 준비된 뒤에야 오릅니다."]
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
    ask: 50%에서 일시 정지했을 때 파드는 모두 몇 개일까요?
    choices:
    - {id: a, say: "네 개(v1 둘, v2 둘)입니다", if: len(pods) == 4, why: 라우터가 없을 때의 모습입니다. 라우터가 있으면 안정 버전을 줄이지 않습니다.}
    - {id: b, say: "여섯 개(v1 넷, v2 둘)입니다", right: true, if: podCount.v1 == 4 && podCount.v2 == 2, why: 중단하면 곧바로 요청을 모두 받을 수 있도록 안정 버전을 그대로 둡니다.}
    - {id: c, say: "여덟 개(v1 넷, v2 넷)입니다", if: len(pods) == 8, why: 새 버전은 가중치만큼만 띄웁니다. 네 개의 50%는 두 개입니다.}
  task: 이미지를 `web:v2`로 고쳐 적용하세요. 일시 정지하면 [오브젝트](panel:objects)에서 VirtualService의 `weight` 두 개를 파일과 비교하세요.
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
    ask: 배포하는 동안 파드는 가장 많을 때 몇 개일까요?
    choices:
    - {id: a, say: 네 개입니다, if: peakPods == 4, why: "라우터가 있으면 `maxSurge`를 보지 않습니다."}
    - {id: b, say: 여섯 개입니다, right: true, if: peakPods == 6, why: 새 버전이 세 개가 될 때까지 안정 버전도 세 개입니다. 이전 파드는 승격하고 30초 뒤에 내려갑니다.}
  task: |
    이미지를 `web:v2`로 고쳐 적용하고, 10%에서 일시 정지하면 승격하세요.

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
  hints: [승격한 뒤에도 30초 넘게 재생하세요.]
  solution: [{apply: web.yaml, set: {image: "web:v2"}}, settle, kubectl argo rollouts promote web, settle]
  honest: [promote-full]
  myth:
    said: 카나리는 자원을 조금만 더 씁니다.
    actual: 라우터가 없을 때만 그렇습니다. 라우터를 쓰는 카나리는 마지막에 파드가 두 배가 됩니다.
  remember: "라우터를 쓰면 비율은 정확해지지만 파드가 더 필요합니다. `dynamicStableScale`을 켜면 파드를 아끼지만, 중단할 때 안정 버전이 다시 뜨기를 기다려야 합니다."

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
