panels: [gap, rollout, analysis, rehearsal]
files:
- name: web.yaml
  set:
    replicas: 2
    steps: |
      - setWeight: 10
      - analysis:
          templates:
          - templateName: gate
          args:
          - name: service
            value: web-.*
      - setWeight: 50
      - pause: {duration: 10s}
  replace:
    "    canary:\n": |2
          canary:
            stableService: web-stable
            canaryService: web-canary
            trafficRouting:
              istio:
                virtualService:
                  name: web
- gate.yaml
- mesh.yaml
world:
  requestsPerSecond: 100
  images: {"web:v2": {errorRate: 0.2}}
setup: [apply: mesh.yaml, apply: gate.yaml, apply: web.yaml, settle]

stages:
- id: rehearse
  title: 어디까지 통과하는가
  situation: |
    결제 팀의 매니페스트를 검토해 달라는 부탁을 받았습니다. Istio가 요청을 나누고, `gate.yaml`의 [[분석]]이 [[오류율]]을 봅니다.
    팀은 이 분석이 한 번도 배포를 중단한 적이 없다고 합니다. `web.yaml`과 `gate.yaml`을 읽어 보세요.
  predict:
    ask: 안정 버전에는 오류가 없습니다. 새 버전의 오류율이 몇 퍼센트쯤부터 배포가 중단될까요?
    when: analysis?.phase == 'Successful'
    # The measurement grows in proportion to the true rate, which is 20% here.
    number: round(20 * 0.03 / fromJSON(analysis.values[1])[0])
    unit: "%"
    within: 2
    why: 오류율이 20%인 v2를 분석은 2%로 쟀습니다. 실제의 10분의 1로 재므로, [[임계값]] 3%에 닿으려면 30%가 실패해야 합니다.
  dial:
    label: 새 버전의 오류율(0.1은 10%)
    values: [0.05, 0.1, 0.2, 0.28, 0.32, 0.5]
    steps:
    - world: {images: {"web:v2": {errorRate: "${value}"}}}
    - &release {apply: web.yaml, set: {image: "web:v2"}}
    - settle
    measured: {label: 분석이 잰 오류율, is: "fromJSON(analysis.values[0])[0] * 100"}
    truth: {label: 실제 오류율, is: value * 100}
    unit: "%"
  task: |
    먼저 [[리허설]]로 확인합니다. ‘리허설’을 누르고, 오류율이 몇 퍼센트인 버전까지 승격되는지 읽으세요.

    그다음 `web.yaml`의 이미지를 오류율이 20%인 `web:v2`로 고쳐 ‘적용’하고 ‘끝까지’를 누르세요.
  goals:
  - name: 분석이 v2를 통과시킵니다
    once: analysis?.phase == 'Successful' && analysis.successful >= 2
    seen: "분석 상태: ${analysis?.phase}"
    advice:
    - when: aborted
      say: 배포가 중단되었습니다. 매니페스트를 고쳤다면 처음대로 돌리고 재시도하세요.
    lost:
    - when: promoted == 'v2'
      say: 분석이 끝나기 전에 v2를 승격했습니다.
    excused: analysis?.phase == 'Failed'
  - name: 배포의 결과가 나옵니다
    now: (stable == 'v2' && phase == 'Healthy') || (aborted && analysis?.phase == 'Failed')
    seen: 안정 버전은 ${stable}, 상태는 ${phase}입니다.
  hints:
  - "`image: web:v1` 줄을 고쳐 적용한 뒤 [분석](panel:analysis)의 측정값을 보세요."
  solution: [*release, settle]
  alternatives:
    set image: [kubectl argo rollouts set image web app=web:v2, settle]
  shortcuts:
    abort by hand: [*release, 10s, kubectl argo rollouts abort web]
  myth:
    said: 분석이 중단한 배포가 없으니 그동안의 배포는 안전했습니다.
    actual: 이 분석은 요청 다섯 건 중 한 건이 실패하는 버전도 통과시킵니다.
  remember: 분석을 믿으려면 나쁜 버전으로 시험해 봐야 합니다. 리허설은 운영에 배포하지 않고 그 시험을 합니다.

- id: close-the-gap
  title: 통과하는 이유 고치기
  situation: |
    배포 전으로 돌아왔습니다. 팀이 바라는 기준은 새 버전의 오류율 3%입니다.
    Istio의 지표에서 `destination_service_name` [[라벨]]은 요청을 받은 [[서비스]]의 이름입니다.
  predict:
    ask: "`web.yaml`에서 분석이 엉뚱한 요청까지 재게 만드는 줄은 어디일까요?"
    line: {file: web.yaml, has: "value: web-.*"}
    why: 이 정규식은 `web-canary`와 `web-stable`에 모두 맞습니다. 안정 버전이 받는 90%의 요청이 측정값에 섞입니다.
  task: |
    오류율이 3% 이상인 새 버전은 중단되고 그보다 낮은 버전은 끝까지 배포되게 고쳐 ‘적용’하세요. 안정 버전이 오류를 내는 날에도 그래야 합니다.
    고친 뒤 ‘리허설’을 다시 눌러 결과를 비교하세요.
  trials:
    bad:
      title: 나쁜 버전
      release: web:v2
      vary:
      - {errorRate: 0.2}
      - {errorRate: 0.035, requestsPerSecond: 500, tags: [v2, v3]}
    good:
      title: 멀쩡한 버전
      release: web:v2
      vary:
      - {errorRate: 0, baseErrorRate: 0.05}
      - {errorRate: 0.025, requestsPerSecond: 500}
  goals:
  - name: 나쁜 버전은 측정에 실패해 자동 롤백됩니다
    in: bad
    now: trial.ending == 'failed'
    seen: ${trial.told}
  - name: 멀쩡한 버전은 끝까지 승격됩니다
    in: good
    now: trial.ending == 'promoted'
    seen: ${trial.told}
    advice:
    - when: trial.ending == 'failed' && trial.baseErrorRate > 0
      say: 안정 버전의 오류가 측정값에 섞였습니다.
  hints:
  - 배포하는 동안 새 버전의 파드만 고르는 서비스는 `canaryService`에 적은 것입니다.
  - "`service` 인자의 값을 `web-canary`로 고쳐 적용하세요."
  solution: [{apply: web.yaml, replace: {"web-.*": web-canary}}]
  alternatives:
    any canary Service: [{apply: web.yaml, replace: {"web-.*": .*-canary}}]
  shortcuts:
    a tenth of the threshold: [{apply: gate.yaml, replace: {"0.03": "0.003"}}]
    the stable Service: [{apply: web.yaml, replace: {"web-.*": web-stable}}]
  remember: Istio의 지표는 카나리 서비스로 골라서 잽니다. 임계값만 낮추면 안정 버전의 오류 때문에 멀쩡한 버전이 중단됩니다.

- id: slow
  title: 느린 버전
  from: close-the-gap
  open: gate.yaml
  world:
    images: {"web:v2": {errorRate: 0, latencyMs: 300}}
  situation: |
    오류율 기준은 이제 맞지만, 리허설에서 느린 버전은 여전히 승격됩니다. 이번 v2는 오류가 없는 대신 모든 응답이 정확히 300ms 걸립니다.

    Istio는 응답 시간을 히스토그램 `istio_request_duration_milliseconds_bucket`에 기록합니다. 버킷의 경계는 50, 100, 250, 500, 1000ms 등입니다.
  predict:
    ask: 이 히스토그램으로 v2의 95번째 백분위수를 구하면 몇 ms쯤 나올까요?
    steps:
    - apply: gate.yaml
      set:
        successCondition: result[0] > 0
        query: |
          histogram_quantile(0.95, sum by (le) (rate(istio_request_duration_milliseconds_bucket{destination_service_name="web-canary"}[1m])))
    - *release
    - until: len(analysis.values) > 0
    number: round(fromJSON(analysis.values[0])[0])
    unit: ms
    within: 20
    why: 히스토그램에는 250ms와 500ms 사이였다는 것만 남습니다. Prometheus는 요청이 그 구간에 고르게 퍼져 있다고 보고 95% 지점을 계산합니다.
  task: |
    `gate.yaml`의 `metrics`에 응답 시간을 재는 항목을 하나 더 쓰고 ‘적용’하세요. 새 버전의 95번째 백분위수가 250ms를 넘으면 중단해야 합니다.

    라벨은 오류율의 [[지표]]와 같습니다. 백분위수는 `histogram_quantile(0.95, sum by (le) (rate(…[1m])))` 꼴로 구합니다.
  trials:
    bad:
      release: web:v2
      vary:
      - {title: 300ms 걸리는 버전}
      - {title: 50ms 걸리는 버전, errorRate: 0.2, world: {images: {"web:v2": {latencyMs: 50}}}}
    good:
      release: web:v2
      vary:
      - {title: 200ms 걸리는 버전, world: {images: {"web:v2": {latencyMs: 200}}}}
      - {title: 느린 안정 버전을 고친 버전, world: {images: {"web:v1": {latencyMs: 800}, "web:v2": {latencyMs: 50}}}}
  goals:
  - name: 느리거나 오류를 내는 버전은 자동 롤백됩니다
    in: bad
    now: trial.ending == 'failed'
    seen: ${trial.told}
  - name: 충분히 빠른 버전은 끝까지 승격됩니다
    in: good
    now: trial.ending == 'promoted'
    seen: ${trial.told}
  hints:
  - 새 항목에도 `name`, `initialDelay`, `successCondition`, `provider`가 필요합니다. 값의 단위는 밀리초입니다.
  - '조건은 `result[0] <= 250`입니다. 쿼리에는 `destination_service_name=~"{{args.service}}"` 조건을 넣으세요.'
  solution:
  - &latency
    edit: gate.yaml
    replace:
      "  metrics:\n": |2
          metrics:
          - name: latency
            initialDelay: 70s
            successCondition: result[0] <= 250
            provider:
              prometheus:
                address: http://prometheus.monitoring.svc:9090
                query: |
                  histogram_quantile(0.95, sum by (le) (rate(
                    istio_request_duration_milliseconds_bucket{
                      reporter="source",
                      destination_service_name="{{args.service}}"}[1m])))
  - apply: gate.yaml
  alternatives:
    a failure condition: [*latency, {apply: gate.yaml, replace: {"successCondition: result[0] <= 250": "failureCondition: result[0] > 250"}}]
  shortcuts:
    in seconds: [*latency, {apply: gate.yaml, replace: {"<= 250": "<= 0.25"}}]
    both Services: [*latency, {apply: gate.yaml, replace: {'name="{{args.service}}"': 'name=~"web-.*"'}}]
  remember: 응답 시간의 임계값은 버킷의 경계에 맞춥니다. 분석은 적어 둔 지표만, 재는 동안만 봅니다. 리허설에 남은 다른 상황도 열어 보고 어디까지 막을지 정하세요.

real:
  files: [web.yaml, gate.yaml, mesh.yaml]
  text: |
    Istio와, 그 지표를 모으는 Prometheus가 필요합니다. `gate.yaml`의 주소를 맞추고, 메시 안에서 `web-stable`로 요청을 계속 보내면서 배포합니다.

    ```sh
    kubectl apply -f mesh.yaml -f gate.yaml -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl get analysisruns -o yaml
    ```

    우리 팀의 매니페스트는 클러스터 없이 시험할 수 있습니다. 샌드박스에서 파일을 열고 ‘리허설’을 누르세요.
