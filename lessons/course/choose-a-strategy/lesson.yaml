panels: [gap, rollout, compare]
files:
- {name: canary.yaml, from: web.yaml}
- name: blue-green.yaml
  from: web.yaml
  set:
    strategy: |
      blueGreen:
        activeService: web
        previewService: web-next
        postPromotionAnalysis:
          templates:
          - templateName: check
          args:
          - name: hash
            valueFrom:
              podTemplateHashValue: Latest
- check.yaml
- services.yaml
world:
  requestsPerSecond: 50
  podStartSeconds: 10
  images: {"web:v2": {errorRate: 0.3}}
setup: [apply: check.yaml, apply: services.yaml]

stages:
- id: measure
  edition: 2
  title: 나란히 재기
  situation: |
    [[카나리]]는 파드를 조금씩 바꾸면서 오류율을 잽니다. [[블루그린]]은 새 버전을 따로 다 띄워 요청을 한꺼번에 넘긴 뒤에 같은 [[분석]]을 합니다.
    두 전략으로 멀쩡한 v3를 배포해 봅니다. 두 버전이 함께 떠 있는 동안에는 DB 스키마 하나를 같이 써야 합니다.
  panels: [gap, rollout]
  setup: [apply: canary.yaml, settle]
  cases:
    canary: {title: 카나리, steps: [kubectl argo rollouts set image web app=web:v3, settle]}
    blue-green: {title: 블루그린, steps: [apply: blue-green.yaml, settle, kubectl argo rollouts set image web app=web:v3, settle]}
  compare: [canary, blue-green]
  predict:
    ask: 블루그린에서 두 버전의 파드가 함께 떠 있는 시간은 얼마나 될까요?
    choices:
    - {id: a, say: 2분이 넘습니다, right: true, if: "runs['blue-green'].coexistSeconds > 120 && runs.canary.coexistSeconds > 120", why: 요청이 섞이지 않을 뿐입니다. 돌아갈 수 있으려면 새 스키마에서도 이전 버전이 돌아야 합니다.}
    - {id: b, say: 셀렉터를 바꾸는 한순간입니다, if: "runs['blue-green'].coexistSeconds < 10", why: 한순간인 것은 요청의 전환입니다. 이전 파드는 분석이 끝나고도 30초 더 DB에 붙어 있습니다.}
    - {id: c, say: 30초쯤입니다, if: "runs['blue-green'].coexistSeconds in 10..60", why: 30초는 분석이 끝난 뒤부터 셉니다. 분석하는 동안에도 이전 파드는 떠 있습니다.}
  task: |
    [비교](panel:compare)에서 두 실행의 파드 수와 공존 시간을 읽으세요. 그다음 카나리로 나쁜 버전 v2를 배포해 요청이 안정 버전으로 돌아올 때까지 ‘다음 변화’를 누르세요.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    ```
  goals:
  - name: v2가 자동 롤백되어 요청이 안정 버전으로 돌아옵니다
    now: declared == 'v2' && aborted && analysis?.phase == 'Failed' && serving == [stable]
    seen: 상태는 ${phase}, 요청을 받는 버전은 ${serving}입니다.
    lost:
    - when: promoted == 'v2'
      say: v2가 분석의 판정 없이 승격되어, 자동 롤백할 배포가 남지 않았습니다.
  hints: [판정까지 1분 넘게 걸립니다. 명령을 실행하고 ‘다음 변화’를 계속 누르세요.]
  solution: [kubectl argo rollouts set image web app=web:v2, settle]
  myth:
    said: 블루그린에서는 두 버전이 잠깐만 공존합니다.
    actual: 요청을 함께 받는 시간은 없지만 파드는 분석과 대기 시간 내내 함께 떠 있습니다. 어느 전략이든 스키마는 두 버전과 호환되어야 합니다.
  remember: |
    | 비교할 것 | 카나리 | 블루그린 |
    |---|---|---|
    | 파드 수 | 조금 늘어납니다. [[라우터]]가 있으면 두 배까지 늘어납니다. | 두 배가 됩니다. |
    | 두 버전이 함께 요청을 받는 때 | 배포하는 내내 | 없습니다. |
    | 두 버전의 파드가 함께 뜬 시간 | 2분 이상 | 2분 이상 |
    | 돌아가는 방법 | 가중치를 0으로 내립니다. | 셀렉터를 바꿉니다. |

- id: busy
  edition: 2
  title: 요청이 많은 서비스
  setup: [apply: blue-green.yaml, settle]
  open: blue-green.yaml
  situation: |
    주문 서비스는 초당 50건을 받고, 지금은 블루그린입니다. 노드에는 파드 여덟 개만 들어갑니다.
    다음에 배포할 v2는 요청의 30%가 실패하고, 분석은 시작한 지 70초 만에 실패로 판정합니다.
  predict:
    ask: 이대로 v2를 배포하면 자동 롤백까지 요청이 몇 건쯤 실패할까요?
    steps: [kubectl argo rollouts set image web app=web:v2, settle]
    number: failedRequests
    unit: 건
    within: 150
    why: 이 분석은 요청을 모두 넘긴 뒤에 시작합니다. 그래서 70초 동안 초당 50건의 30%가 실패합니다.
  dial:
    label: 카나리로 바꿨을 때의 첫 가중치
    values: [20, 40, 60, 80]
    steps:
    - {apply: canary.yaml, replace: {"setWeight: 20": "setWeight: ${value}"}}
    - settle
    - kubectl argo rollouts set image web app=web:v2
    - settle
    measured: {label: 실패한 요청, is: failedRequests}
    truth: {label: 허용할 수 있는 실패, is: "300"}
    unit: 건
  task: 파드 다섯 개는 그대로 두고, 아래 목표에 맞는 전략의 파일을 열어 ‘적용’을 누르세요. 적용한 선언으로 나쁜 버전과 멀쩡한 버전을 따로 배포해 채점합니다.
  trials:
    bad:
      title: 나쁜 버전
      release: web:v2
      vary:
      - {errorRate: 0.3, replicas: 5}
      - {errorRate: [0.1, 0.2], replicas: 5, tags: [v2, v3]}
    good:
      title: 멀쩡한 버전
      release: web:v2
      vary:
      - {errorRate: 0, replicas: 5}
      - {errorRate: 0.02, replicas: 5, tags: [v2, v3]}
  goals:
  - {name: 나쁜 버전을 배포하면 자동 롤백됩니다, in: bad, now: "trial.ending == 'failed' && serving == [stable]", seen: "${trial.told}"}
  - {name: 멀쩡한 버전을 배포하면 끝까지 승격됩니다, in: good, now: trial.ending == 'promoted', seen: "${trial.told}"}
  - {name: 나쁜 버전으로 실패하는 요청이 300건 이하입니다, in: bad, now: failedRequests <= 300, seen: "${failedRequests}건이 실패했습니다."}
  - {name: 파드가 여덟 개를 넘지 않습니다, in: good, now: peakPods <= 8, seen: "가장 많을 때 ${peakPods}개였습니다."}
  hints: [실패하는 요청은 새 버전이 받는 요청의 비율에 비례합니다., "`canary.yaml`을 적용하세요."]
  solution: [apply: canary.yaml, settle]
  shortcuts:
    a large first step: [{apply: canary.yaml, replace: {"setWeight: 20": "setWeight: 40"}}]
    fewer pods and one glance:
    - {apply: blue-green.yaml, set: {replicas: 4}}
    - {apply: check.yaml, set: {initialDelay: 16s, count: 1, failureLimit: 0}}
    a threshold fitted to v2: [{apply: check.yaml, set: {successCondition: "result[0] < 0.25"}}, apply: canary.yaml]
  remember: 요청이 많은 서비스는 일부 요청만으로도 새 버전을 판정할 수 있습니다. 카나리를 쓰면 나쁜 버전도 그 일부에만 영향을 줍니다.

- id: quiet
  edition: 2
  title: 요청이 드문 서비스
  world: {requestsPerSecond: 0.002, images: {"web:v2": {errorRate: 0}}}
  setup: [apply: canary.yaml, settle]
  open: blue-green.yaml
  situation: 사내 정산 도구는 요청이 10분에 한 건쯤 옵니다. 주문 서비스의 카나리 설정을 그대로 가져왔습니다. 이번 v2에는 버그가 없습니다.
  predict:
    ask: 이대로 멀쩡한 v2를 배포하면 어떻게 될까요?
    steps: [kubectl argo rollouts set image web app=web:v2, settle]
    choices:
    - {id: a, say: 오류가 없으니 통과합니다, if: stable == 'v2', why: 요청이 없으면 오류율은 0이 아니라 빈 결과입니다. 빈 결과는 통과로 치지 않습니다.}
    - {id: b, say: 요청이 쌓일 때까지 분석이 기다립니다, if: "analysis?.phase == 'Running'", why: 분석은 요청 수와 상관없이 정해진 간격으로 측정합니다.}
    - {id: c, say: 잴 요청이 없어 분석이 오류로 끝나고 중단됩니다, right: true, if: "aborted && analysis?.phase == 'Error'", why: 카나리에 요청이 오지 않아 쿼리 결과가 비고 분석이 Error로 끝납니다.}
  task: |
    파드는 열 개까지 쓸 수 있지만, 확인하지 않은 버전이 사용자 요청을 받으면 안 됩니다.
    새 버전을 띄워 두고 사람이 확인해 승격하는 전략으로 고치고 ‘적용’을 누르세요.
  trials:
    unchecked: {title: 승격하지 않고 둘 때, world: {images: {"web:v2": {errorRate: 1}}}, steps: [kubectl argo rollouts set image web app=web:v2, 30m]}
    approved: {title: 한 번 승격할 때, steps: [kubectl argo rollouts set image web app=web:v2, 2m, kubectl argo rollouts promote web, 10m]}
  goals:
  - {name: 승격하기 전에는 새 버전에 사용자 요청이 가지 않습니다, in: unchecked, never: "'v2' in serving", seen: 승격하지 않은 v2가 요청을 받을 수 있었습니다.}
  - name: 새 버전이 뜬 채로 사람의 승격을 기다립니다
    in: unchecked
    now: phase == 'Paused' && podCount.v2 > 0 && settled
    seen: 상태는 ${phase}입니다.
    advice: {when: phase == 'Paused' && !settled, say: 시간이 더 지나면 사람이 확인하지 않아도 저절로 승격됩니다.}
  - {name: 한 번 승격하면 파드 열 개 안에서 안정 버전이 됩니다, in: approved, now: stable == 'v2' && phase == 'Healthy' && peakPods <= 10, seen: "안정 버전은 ${stable}, 상태는 ${phase}입니다."}
  hints:
  - 요청이 없으면 넘긴 뒤의 오류율 분석도 잴 것이 없습니다.
  - "`blue-green.yaml`에서 `postPromotionAnalysis`를 지우고 `autoPromotionEnabled: false`를 적어 적용하세요."
  solution: [{apply: blue-green.yaml, set: {postPromotionAnalysis: null, blueGreen.autoPromotionEnabled: false}}, settle]
  shortcuts:
    blue-green as it is: [apply: blue-green.yaml]
    a long timer: [{apply: blue-green.yaml, set: {postPromotionAnalysis: null, blueGreen.autoPromotionSeconds: 86400}}]
    the analysis left in: [{apply: blue-green.yaml, set: {blueGreen.autoPromotionEnabled: false}}]
  remember: |
    지금까지 확인한 것을 모으면 이렇습니다.

    | 비교할 것 | 카나리 | 블루그린 |
    |---|---|---|
    | 파드 수 | 조금 늘어납니다. [[라우터]]가 있으면 두 배까지 늘어납니다. | 두 배가 됩니다. |
    | 두 버전이 함께 요청을 받는 때 | 배포하는 내내 | 없습니다. |
    | 나쁜 버전이 받는 요청 | 가중치만큼 | 승격 전에는 없고, 승격 뒤에는 전부 |
    | 돌아가는 방법 | 가중치를 0으로 내립니다. | 셀렉터를 바꿉니다. 이전 파드가 남아 있을 때만 바로 됩니다. |
    | DB 스키마 | 두 버전과 호환되어야 합니다. | 두 버전과 호환되어야 합니다. |
    | 맞는 서비스 | 지표로 판정할 만큼 요청이 많은 곳 | 사람이 먼저 확인해야 하거나 버전이 섞이면 안 되는 곳 |

- id: write-strategy
  extra: true
  title: 전략 직접 쓰기
  files:
  - {name: blue-green.yaml, from: web.yaml, set: {strategy: "# 여기에 전략을 적습니다.\n"}}
  setup: [apply: canary.yaml, settle]
  open: blue-green.yaml
  situation: |
    결제 서비스는 두 버전이 동시에 요청을 받으면 세션이 깨집니다. 그래서 카나리를 블루그린으로 바꾸기로 했고, `blue-green.yaml`의 `strategy`는 비워 두었습니다.
    서비스 `web`과 `web-next`, AnalysisTemplate `check`는 클러스터에 있습니다.
  predict:
    ask: "`blueGreen` 아래에 `previewService: web-next` 한 줄만 적고 적용하면 어떻게 될까요?"
    steps: [{apply: blue-green.yaml, set: {strategy: "blueGreen:\n  previewService: web-next\n"}, fails: true}]
    choices:
    - {id: a, say: 롤아웃과 이름이 같은 `web` 서비스를 씁니다, if: "!failed && phase == 'Healthy'", why: 컨트롤러는 이름으로 서비스를 짐작하지 않습니다. `activeService`에 직접 적어야 합니다.}
    - {id: b, say: 저장은 되고 롤아웃이 Degraded가 됩니다, if: "!failed && phase == 'Degraded'", why: 없는 서비스의 이름을 적었다면 그렇습니다. 필수 필드가 빠진 선언은 저장되지 않습니다.}
    - {id: c, say: API 서버가 적용을 거부합니다, right: true, if: failed && printed contains 'activeService', why: "`activeService`는 [[CRD]]가 정한 필수 필드입니다."}
  task: |
    `strategy`를 처음부터 쓰고 ‘적용’을 누르세요. 적용한 선언으로 여러 버전을 배포해서 채점합니다.

    - 두 버전이 동시에 요청을 받으면 안 되고, 사람의 승격 없이 배포가 끝나야 합니다.
    - 오류율이 높은 버전은 `check` 분석으로 자동 롤백합니다.
    - 배포를 시작하고 5분 뒤에 undo해도 요청이 바로 돌아와야 합니다. 이전 파드는 20분 안에 내립니다.
  trials:
    bad:
      title: 나쁜 버전
      release: web:v2
      vary:
      - {errorRate: 0.3}
      - {errorRate: [0.1, 0.2], replicas: 2, tags: [v2, v3]}
    good:
      title: 멀쩡한 버전
      steps: [&sound kubectl argo rollouts set image web app=web:v3, 20m]
      vary: [{}, {replicas: 2}]
    late:
      title: 5분 뒤에 undo할 때
      steps: [*sound, 5m, kubectl argo rollouts undo web, 3s]
  goals:
  - {name: 나쁜 버전은 자동 롤백됩니다, in: bad, now: "trial.ending == 'failed' && serving == [stable]", seen: "${trial.told}"}
  - {name: 두 버전이 동시에 요청을 받지 않습니다, in: good, never: len(serving) > 1, seen: "요청을 받는 버전은 ${serving}입니다."}
  - name: 멀쩡한 버전은 스스로 승격되고 20분 안에 이전 파드가 내려갑니다
    in: good
    now: stable == 'v3' && phase == 'Healthy' && podCount.v1 == 0
    seen: 안정 버전은 ${stable}, 상태는 ${phase}, v1 파드는 ${podCount.v1 ?? 0}개입니다.
  - name: 5분 뒤에 undo해도 요청이 바로 돌아옵니다
    in: late
    now: serving == ['v1'] && podCount.v1 == rollout.spec.replicas
    seen: undo하고 3초 뒤에 요청을 받는 버전은 ${serving}, v1 파드는 ${podCount.v1 ?? 0}개입니다.
  hints:
  - "`blueGreen` 아래에 `activeService`부터 적으세요. 오류율은 요청을 넘긴 뒤에야 잴 수 있습니다."
  - "`postPromotionAnalysis` 아래에는 `canary.yaml`의 `analysis`처럼 `templates`와 `args`를 적습니다."
  - "`scaleDownDelaySeconds: 600`을 적으면 이전 파드가 10분 동안 남습니다."
  solution:
  - &written
    edit: blue-green.yaml
    set:
      strategy: |
        blueGreen:
          activeService: web
          previewService: web-next
          scaleDownDelaySeconds: 600
          postPromotionAnalysis:
            templates:
            - templateName: check
            args:
            - name: hash
              valueFrom:
                podTemplateHashValue: Latest
  - apply: blue-green.yaml
  alternatives:
    no preview: [*written, {apply: blue-green.yaml, set: {previewService: null, scaleDownDelaySeconds: 300}}]
  shortcuts:
    the default delay: [*written, {apply: blue-green.yaml, set: {scaleDownDelaySeconds: null}}]
    old pods for a day: [*written, {apply: blue-green.yaml, set: {scaleDownDelaySeconds: 86400}}]
    no analysis: [*written, {apply: blue-green.yaml, set: {postPromotionAnalysis: null}}]
    promoted by hand: [*written, {apply: blue-green.yaml, set: {blueGreen.autoPromotionEnabled: false}}]
  remember: 블루그린을 쓸 때는 누가 승격하는지, 무엇으로 판정하는지, 이전 파드를 얼마나 남기는지를 정합니다.

real:
  files:
  - services.yaml
  - {name: blue-green.yaml, set: {postPromotionAnalysis: null, blueGreen.autoPromotionEnabled: false}}
  text: |
    사람이 확인하는 블루그린입니다. 새 버전은 `localhost:8080`에서 미리 봅니다.

    ```sh
    kubectl apply -f services.yaml -f blue-green.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    sleep 30
    kubectl port-forward service/web-next 8080:80
    ```

    확인했으면 Ctrl+C로 끝내고 승격합니다.

    ```sh
    kubectl argo rollouts promote web
    ```
