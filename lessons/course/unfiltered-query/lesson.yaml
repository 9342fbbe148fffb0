panels: [gap, rollout, analysis]
files: [check.yaml, web.yaml]
world:
  requestsPerSecond: 100
  images: {"web:v2": {errorRate: 0.2}}
setup: [apply: check.yaml, apply: web.yaml, settle]

stages:
- id: diluted
  edition: 2
  title: 다섯 번에 한 번 실패하는 버전
  situation: |
    파드 다섯 개 가운데 하나를 [[카나리]]로 바꾸고 [[분석]]으로 [[오류율]]을 잽니다. [[임계값]]은 5%입니다.
    배포할 v2는 받은 요청의 20%가 실패합니다. `check.yaml`의 쿼리를 읽어 보세요.
  predict:
    ask: 첫 측정값은 몇 퍼센트쯤 나올까요?
    when: len(analysis?.values ?? []) > 0
    number: round(fromJSON(analysis.values[0])[0] * 100)
    unit: "%"
    within: 0.5
    why: 쿼리가 v1의 요청까지 합쳐 잽니다. 요청의 20%를 받는 버전이 20% 실패하면 전체로는 4%여서 임계값 5%를 통과합니다.
  dial:
    label: v2의 오류율(0.2는 20%)
    values: [0.02, 0.05, 0.1, 0.15, 0.2]
    steps: &first-measurement
    - world: {images: {"web:v2": {errorRate: "${value}"}}}
    - kubectl argo rollouts set image web app=web:v2
    - until: len(analysis?.values ?? []) > 0
    measured: &measured {label: 쿼리가 잰 오류율, is: "fromJSON(analysis.values[0])[0] * 100"}
    truth: {label: v2의 실제 오류율, is: value * 100}
    unit: "%"
  task: |
    v2를 배포하고 ‘끝까지’를 누르며 [분석 그림](panel:analysis)의 측정값을 보세요. 슬라이더에서는 측정값과 v2의 실제 오류율을 나란히 볼 수 있습니다.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    ```
  goals:
  - name: 측정 다섯 번이 모두 성공합니다
    once: analysis.successful == 5
    seen: 성공한 측정은 ${analysis?.successful ?? 0}번입니다.
    advice:
    - when: aborted && analysis.phase in ['Failed', 'Error']
      say: 바꾼 분석이 v2를 중단했지만 새 버전의 오류율을 잰 것은 아닙니다. check.yaml을 처음대로 적용하고 재시도하세요.
    # Over all requests the error rate reads 0.04.
    excused: &filtered >
      aborted && analysis.phase == 'Failed' && none(analysis.values, hasPrefix(#, '[0.0'))
    lost:
    - when: promoted == 'v2'
      say: 다섯 번의 측정이 모두 성공하기 전에 v2가 승격되었습니다.
  - name: v2가 안정 버전이 됩니다
    now: stable == 'v2'
    seen: 안정 버전은 ${stable}입니다.
    excused: *filtered
  stops:
  - {when: analysis?.successful == 1 && analysis.phase == 'Running', say: 첫 측정이 나왔습니다. v2의 실제 오류율인 20%와 비교해 보세요.}
  hints: [첫 측정은 70초 뒤에 나옵니다. 도중에 멈추면 ‘끝까지’를 다시 누르세요.]
  solution: [kubectl argo rollouts set image web app=web:v2, settle]
  remember: 컨트롤러는 쿼리가 돌려준 숫자만 봅니다. 그것이 카나리의 숫자인지는 확인하지 않습니다.

- id: total-failure
  title: 전부 실패하는 버전
  world: {images: {"web:v2": {errorRate: 1}}}
  situation: 쿼리와 임계값은 그대로이고, 이번 v2는 받은 요청이 모두 실패합니다.
  predict:
    ask: 이 버전도 분석을 통과할까요?
    choices:
    - id: a
      say: 20%가 나와 통과합니다
      if: analysis.phase == 'Successful'
      why: 20%는 맞습니다. 하지만 임계값 5%의 네 배입니다.
    - id: b
      say: 20%가 나와 중단됩니다
      right: true
      if: aborted && all(analysis.values, abs(fromJSON(#)[0] - 0.2) < 0.01)
      why: 오류율이 5분의 1로 희석되어도 5%를 넘습니다. 이 쿼리가 놓치는 것은 오류율이 25%보다 낮은 버전입니다.
    - id: c
      say: 100%가 나와 중단됩니다
      if: analysis.values[0] == '[1]'
      why: v2만 재면 100%입니다. 요청의 80%는 여전히 v1이 받아 성공합니다.
  dial:
    label: v2의 오류율(1은 100%)
    values: [0.1, 0.2, 0.24, 0.26, 0.3, 0.5, 1]
    steps: *first-measurement
    measured: *measured
    truth: {label: 임계값, is: "5"}
    unit: "%"
  task: |
    v2를 배포하고 ‘끝까지’를 누르세요. 슬라이더로 오류율이 얼마부터 임계값에 걸리는지도 찾아보세요.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    ```
  goals:
  - name: 분석이 판정을 내립니다
    now: aborted && analysis.phase == 'Failed'
    seen: "분석 상태: ${analysis?.phase}"
    lost:
    - when: promoted == 'v2'
      say: v2가 분석의 판정 없이 승격되어, 자동 롤백할 배포가 남지 않았습니다.
  hints: [측정이 세 번 나올 때까지 ‘끝까지’를 누르세요.]
  solution: [kubectl argo rollouts set image web app=web:v2, settle]
  myth:
    said: 쿼리가 카나리를 가려내지 않으면 전부 실패하는 카나리도 20%로 보여서 통과합니다.
    actual: 20%는 임계값 5%에 걸립니다. 통과하는 것은 앞 실습처럼 일부만 실패하는 버전입니다.
  remember: 크게 망가진 버전은 이 쿼리에도 걸리므로 분석이 제대로 동작하는 것처럼 보입니다. 그래서 이 실수는 늦게 발견됩니다.

- id: filter
  edition: 2
  title: 카나리만 재기
  situation: |
    다시 요청의 20%가 실패하는 v2입니다. [[지표]]에는 버전을 구별할 수 있는 [[라벨]]이 둘 있습니다.
    `version`은 이미지의 태그이고 `rollouts_pod_template_hash`는 파드 템플릿의 [[해시]]입니다.
    롤아웃은 새 버전의 해시를 `{{args.hash}}` 인자로 이미 넘겨주고 있습니다.
  predict:
    ask: 지금 v1은 오류를 내지 않습니다. `check.yaml`에서 v2의 오류율 20%를 4%로 보이게 만드는 줄은 어디일까요?
    line: {file: check.yaml, has: "sum(rate(http_requests_total[1m]))"}
    why: 분자는 이미 v2의 실패뿐이고, 값을 낮추는 것은 분모에 든 v1의 요청입니다. 다만 v1이 오류를 내는 날에는 분자에도 v1이 섞이므로 양쪽을 모두 고쳐야 합니다.
  task: |
    `check.yaml`의 쿼리가 새 버전의 오류율만 재도록 고치고 ‘적용’을 누르세요. 임계값은 5% 그대로입니다.

    적용한 선언으로 여러 버전을 배포해서 채점합니다. 두 버전의 오류율과 태그, 파드 수, 요청량은 시험마다 다릅니다.
  trials:
    bad:
      title: 나쁜 버전
      release: web:v2
      vary:
      - {errorRate: 0.2}
      - {errorRate: 0.2, tags: [v2, v3]}
      - {errorRate: 0.08, replicas: 10, requestsPerSecond: [50, 70], delay: [1, 59]}
      - {errorRate: [0.3, 0.9], seeds: 2, replicas: 2, requestsPerSecond: [200, 2000], tags: [v3, v2]}
      - {errorRate: [0.1, 0.15], baseErrorRate: 0.2, replicas: 4}
      - {errorRate: 0.055, replicas: 2, requestsPerSecond: [1000, 2000]}
    good:
      title: 멀쩡한 버전
      release: web:v2
      vary:
      - {errorRate: 0}
      # Over all requests this is the 4% of the first bad world, so no condition on that figure passes both.
      - {errorRate: 0, baseErrorRate: 0.05}
      - {errorRate: 0.045, replicas: 2, requestsPerSecond: [1000, 2000], delay: [1, 59]}
      - {errorRate: 0.01, baseErrorRate: [0.2, 0.6], replicas: 4, tags: [v2, v3]}
  goals:
  - name: 나쁜 버전은 측정에 실패해 자동 롤백됩니다
    in: bad
    now: trial.ending == 'failed' && serving == [stable]
    seen: ${trial.told}
    advice:
    - when: trial.release == 'v3'
      say: v2를 배포할 때만 맞는 쿼리입니다. 태그나 해시를 직접 적으면 다음 배포에서는 엉뚱한 버전을 잽니다. 컨트롤러가 배포마다 채워 주는 {{args.hash}} 인자를 쓰세요.
    - when: trial.ending == 'promoted' && trial.errorRate < 0.06
      say: 임계값은 5%입니다. 오류율이 5%를 조금만 넘어도 중단해야 합니다.
  - name: 측정값이 새 버전의 실제 오류율과 맞습니다
    in: bad
    # The success rate and percentages are as good, and so is a query that makes the comparison itself.
    now: >
      let value = trial.measured; let rate = trial.errorRate;
      value in [nil, 0, 1] ? trial.ending == 'failed' :
      any([value, 1 - value, value / 100, 1 - value / 100], abs(# - rate) < 0.3 * rate)
    seen: ${trial.told}
    advice:
    - when: trial.measured != nil
      say: 새 버전의 실제 오류율은 ${trial.errorRate}입니다.
  - name: 멀쩡한 버전은 안정 버전이 오류를 내는 날에도 끝까지 승격됩니다
    in: good
    now: trial.ending == 'promoted'
    seen: ${trial.told}
    advice:
    - when: trial.ending == 'failed' && trial.baseErrorRate > 0
      say: 안정 버전의 오류가 측정값에 섞였습니다.
    - when: trial.ending == 'failed' && trial.errorRate > 0
      say: 오류율이 5%보다 낮은 버전은 통과해야 합니다.
  - name: 나쁜 버전은 요청을 절반 넘게 받지 않습니다
    in: bad
    never: (requestShare[trial.release] ?? 0) > 50
    seen: 새 버전이 요청의 ${requestShare[trial.release]}%를 받았습니다.
  hints:
  - 임계값을 낮추면 v1의 오류 때문에 멀쩡한 v2까지 중단됩니다. 쿼리를 고치세요.
  - 두 `http_requests_total` 모두 중괄호 안에 `rollouts_pod_template_hash="{{args.hash}}"` 조건을 넣으세요.
  solution:
  - &filter
    edit: check.yaml
    replace:
      '{status': "{\n            rollouts_pod_template_hash=\"{{args.hash}}\",\n            status"
      'total[': "total{\n            rollouts_pod_template_hash=\"{{args.hash}}\"}["
  - apply: check.yaml
  alternatives:
    a larger canary, measured longer:
    - {apply: web.yaml, replace: {"setWeight: 20": "setWeight: 40"}}
    - *filter
    - {apply: check.yaml, set: {count: 10}}
    a smaller canary, measured sooner:
    - {apply: web.yaml, replace: {"setWeight: 20": "setWeight: 10"}}
    - *filter
    - {apply: check.yaml, set: {initialDelay: null, failureLimit: 0, count: 3}}
    the success rate in percent:
    - apply: check.yaml
      set:
        successCondition: result[0] > 95
        query: |
          100 * sum(increase(http_requests_total{rollouts_pod_template_hash="{{args.hash}}",status!~"5.."}[2m]))
          / sum(increase(http_requests_total{rollouts_pod_template_hash="{{args.hash}}"}[2m]))
    the comparison in the query:
    - *filter
    - {apply: check.yaml, set: {successCondition: len(result) == 0}, replace: {'hash}}"}[1m]))': 'hash}}"}[1m])) >= 0.05'}}
    a failure condition on the latest scrapes:
    - apply: check.yaml
      replace: {"successCondition: result[0] < 0.05": "failureCondition: result[0] >= 0.05"}
      set:
        query: |
          (sum(irate(http_requests_total{rollouts_pod_template_hash="{{args.hash}}",status="500"}[1m])) or vector(0))
          / sum(irate(http_requests_total{rollouts_pod_template_hash="{{args.hash}}"}[1m]))
    in the background:
    - *filter
    - {apply: check.yaml, set: {count: null}}
    - apply: web.yaml
      set:
        canary: |
          analysis:
            templates: [{templateName: check}]
            args: [{name: hash, valueFrom: {podTemplateHashValue: Latest}}]
          steps: [{setWeight: 20}, {pause: {duration: 3m}}]
    by the version that a label gives:
    - apply: check.yaml
      replace: {'{status': '{version="{{args.hash}}",status', 'total[': 'total{version="{{args.hash}}"}['}
    - apply: web.yaml
      replace:
        "  name: web\n": "  name: web\n  labels: {version: v1}\n"
        "podTemplateHashValue: Latest": "fieldRef:\n                fieldPath: metadata.labels['version']"
  shortcuts:
    by version: [{apply: check.yaml, replace: {'{status': '{version="v2",status', 'total[': 'total{version="v2"}['}}]
    by every version but v1: [{apply: check.yaml, replace: {'{status': '{version!="v1",status', 'total[': 'total{version!="v1"}['}}]
    by the highest tag:
    - apply: check.yaml
      set:
        query: |
          1 - sum(rate(http_requests_total{version="v3",status="200"}[1m])) / sum(rate(http_requests_total{version="v3"}[1m]))
          or 1 - sum(rate(http_requests_total{version="v2",status="200"}[1m])) / sum(rate(http_requests_total{version="v2"}[1m]))
    by the worst version:
    - apply: check.yaml
      set:
        query: |
          max(sum by (version) (rate(http_requests_total{status=~"5.."}[1m])) / sum by (version) (rate(http_requests_total[1m]))) or vector(0)
    a lower threshold: [{apply: check.yaml, set: {successCondition: "result[0] < 0.01"}}]
    a gap around four percent: [{apply: check.yaml, set: {successCondition: "result[0] < 0.03 || result[0] > 0.05"}}]
    five times the value: [{apply: check.yaml, replace: {"(sum(rate": "5 * (sum(rate"}}]
    only the numerator, scaled:
    - {apply: check.yaml, set: {successCondition: "result[0] < 0.012"}, replace: {'{status': '{rollouts_pod_template_hash="{{args.hash}}",status'}}
    only the denominator: [{apply: check.yaml, replace: {'total[': 'total{rollouts_pod_template_hash="{{args.hash}}"}['}}]
    errors a second:
    - apply: check.yaml
      set:
        successCondition: result[0] < 1
        query: sum(rate(http_requests_total{rollouts_pod_template_hash="{{args.hash}}",status=~"5.."}[1m])) or vector(0)
    a higher threshold: [*filter, {apply: check.yaml, set: {successCondition: "result[0] < 0.06"}}]
    a stricter threshold: [*filter, {apply: check.yaml, set: {successCondition: "result[0] < 0.04"}}]
    an error in place of a failure: [*filter, {apply: check.yaml, set: {successCondition: "result[0] < 0.05 || result[1] > 0"}}]
    a query that does not parse: [{apply: check.yaml, replace: {"or vector(0))": "or vector(0)"}}]
    half to the canary: [{apply: web.yaml, set: {replicas: 10}, replace: {"setWeight: 20": "setWeight: 50"}}]
    everything to the canary: [{apply: web.yaml, replace: {"setWeight: 20": "setWeight: 100"}}]
  remember: |
    분자와 분모를 모두 새 버전으로 좁힙니다. `version`으로 고르면 배포할 때마다 값을 맞춰야 하고, 이미지가 그대로인 배포는 가려내지 못합니다.
    해시는 컨트롤러가 채워 주므로 그럴 일이 없습니다.

real:
  files: [web.yaml, check.yaml]
  text: |
    예제 이미지는 이 지표를 노출하지 않습니다. 파일과 명령의 이미지는 `http_requests_total` 지표가 있는 것으로, `address`는 내 Prometheus 주소로 바꾸세요.
    파드의 `rollouts-pod-template-hash` 라벨이 지표에 붙도록 수집 설정도 맞춰야 합니다.

    ```sh
    kubectl apply -f check.yaml -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts status web
    kubectl get analysisruns -o yaml
    ```

    받은 `check.yaml`은 고치기 전의 쿼리입니다. 라벨 조건을 넣고 다시 배포해서 측정값을 비교해 보세요.
