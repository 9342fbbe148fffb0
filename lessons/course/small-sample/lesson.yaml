panels: [gap, rollout, analysis]
files: [check.yaml, web.yaml]
world:
  requestsPerSecond: 1
  images: {"web:v2": {errorRate: 0.34}}
setup: [apply: check.yaml, apply: web.yaml, settle]

stages:
- id: three-requests
  edition: 2
  title: 요청 세 건
  situation: |
    1초에 요청이 한 건 오는 사내 서비스입니다. [[카나리]]는 그중 20%를 받습니다.
    `check.yaml`의 [[분석]]은 20초 뒤부터, 새 버전이 그때까지 받은 요청으로 [[오류율]]을 계산합니다. [[임계값]]은 5%입니다.
  predict:
    ask: 첫 측정까지 v2가 요청을 세 건 받고 그중 한 건이 실패하면 컨트롤러는 어떻게 할까요?
    choices:
    - id: a
      say: 측정 한 번으로 배포를 바로 중단합니다
      right: true
      if: aborted && analysis.values == ['[0.3333333333333333]']
      why: 세 건 중 한 건이든 삼천 건 중 천 건이든 똑같이 판정합니다.
    - id: b
      say: 요청이 더 쌓인 뒤 다시 잽니다
      if: len(analysis.values) > 1
      why: 컨트롤러가 받는 것은 0.33이라는 숫자 하나입니다. 몇 건으로 계산했는지는 모릅니다.
    - id: c
      say: 일시 정지하고 승격을 기다립니다
      if: phase == 'Paused'
      why: Inconclusive는 조건을 그렇게 적었을 때만 나옵니다. 표본이 적다고 저절로 나오지는 않습니다.
  dial:
    label: 초당 요청 수
    values: [1, 2, 3, 5, 7, 10, 30, 100]
    steps:
    - world: {requestsPerSecond: "${value}", images: {"web:v2": {errorRate: 0.08}}}
    - kubectl argo rollouts set image web app=web:v2
    - until: len(analysis?.values ?? []) > 0
    measured: {label: 첫 측정값, is: "fromJSON(analysis.values[0])[0] * 100"}
    truth: {label: 실제 오류율, is: "8"}
    unit: "%"
  task: |
    v2를 배포하고 ‘끝까지’를 누른 뒤 [분석 그림](panel:analysis)의 측정값을 보세요. 슬라이더는 오류율이 8%인 다른 버전을 잽니다. 요청이 적을 때 측정값이 얼마나 벗어나는지 보세요.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    ```
  goals:
  - name: 분석이 판정을 내립니다
    now: aborted && analysis.phase == 'Failed'
    seen: "분석 상태: ${analysis?.phase}, 실패한 요청: ${failedRequests}건"
    excused: >
      AnalysisTemplate.check.metadata.generation > 1 && analysis.phase in ['Successful', 'Inconclusive'] &&
      analysis.successful + analysis.inconclusive + analysis.failed > 0
    lost: &skipped
    - when: promoted == 'v2'
      say: v2가 분석의 판정 없이 승격되어, 자동 롤백할 배포가 남지 않았습니다.
  hints: [명령을 실행하고 ‘끝까지’를 누르세요.]
  solution: [kubectl argo rollouts set image web app=web:v2, settle]
  remember: 실패 한 건으로는 버그인지 우연인지 알 수 없습니다. [[표본]]이 20건 이하이면 한 건만 실패해도 5%에 걸립니다.

- id: second-element
  edition: 2
  title: 흔히 권하는 해결책
  setup: [{apply: check.yaml, set: {successCondition: "result[0] < 0.05 || result[1] < 20"}}]
  situation: |
    요청이 20건보다 적으면 통과시키려고 조건을 `result[0] < 0.05 || result[1] < 20`으로 고쳤습니다. 쿼리는 그대로입니다.
  predict:
    ask: 같은 v2를 배포하면 어떻게 될까요?
    choices:
    - id: a
      say: 분석을 통과해 승격됩니다
      if: analysis.phase == 'Successful'
      why: "`result`는 쿼리가 돌려준 값의 목록입니다. 요청 수가 저절로 따라오지는 않습니다."
    - id: b
      say: 적용할 때 조건이 거부됩니다
      if: analysis == nil
      why: 문법은 맞습니다. 값이 몇 개 나올지는 측정해 봐야 압니다.
    - id: c
      say: 측정이 Error가 되어 중단됩니다
      right: true
      if: aborted && analysis.errors == 5
      why: 쿼리가 값을 하나만 돌려주므로 `result[1]`이 없습니다. Error가 다섯 번 이어지면 중단됩니다.
  task: |
    v2를 배포하고 ‘끝까지’를 누르며 측정의 메시지를 읽어 보세요.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    ```
  goals:
  - name: 분석이 판정을 내립니다
    now: aborted && analysis.phase == 'Error'
    seen: "분석 상태: ${analysis?.phase}"
    excused: >
      AnalysisTemplate.check.metadata.generation > 2 && analysis.phase in ['Successful', 'Inconclusive', 'Failed'] &&
      analysis.successful + analysis.inconclusive + analysis.failed > 0
    lost: *skipped
  stops:
  - {when: analysis?.errors == 1, say: 첫 측정이 나왔습니다. 값 대신 메시지가 남았습니다.}
  hints: [Error는 10초마다 다시 잽니다. ‘끝까지’를 다시 누르세요.]
  solution: [kubectl argo rollouts set image web app=web:v2, settle]
  myth:
    said: 조건에 `|| result[1] < 20`을 붙이면 표본이 적을 때 통과합니다.
    actual: 쿼리가 값을 하나만 돌려주면 `result[1]`이 없어서 Error가 납니다. 앞 조건이 참일 때는 뒤를 계산하지 않아서 평소에는 드러나지도 않습니다.
  remember: 조건은 쿼리가 돌려준 값만 볼 수 있습니다. 표본 수로 판단하려면 쿼리가 요청을 세어야 합니다.

- id: minimum
  edition: 2
  title: 최소 표본 걸기
  situation: |
    이번에는 쿼리에서 요청을 셉니다. 쿼리 끝에 아래 두 줄을 붙이면 요청이 20건 이상일 때만 오류율이 나오고, 모자라면 결과가 빕니다.

    ```promql
    and sum(http_requests_total{
      rollouts_pod_template_hash="{{args.hash}}"}) >= 20
    ```
  predict:
    ask: 쿼리만 이렇게 고치고 조건은 `result[0] < 0.05`로 두면 어떻게 될까요?
    steps:
    - &minimum
      apply: check.yaml
      replace: {"hash}}\"})\n": "hash}}\"})\n          and sum(http_requests_total{\n            rollouts_pod_template_hash=\"{{args.hash}}\"}) >= 20\n"}
    - kubectl argo rollouts set image web app=web:v2
    - settle
    when: aborted && analysis?.phase == 'Error'
    choices:
    - id: a
      say: 빈 결과는 건너뛰고 통과합니다
      if: stable == 'v2'
      why: 빈 결과를 어떻게 볼지는 조건에 적어야 합니다.
    - id: b
      say: 측정이 Error가 되어 중단됩니다
      right: true
      if: aborted && analysis.phase == 'Error'
      why: 빈 목록에는 `result[0]`도 없습니다. 조건이 `len(result)`를 먼저 봐야 합니다.
    - id: c
      say: 20건이 찰 때까지 측정을 미룹니다
      if: analysis.errors == 0
      why: 컨트롤러는 결과가 왜 비었는지 모릅니다. 빈 결과도 그대로 조건에 넣어 계산합니다.
  task: |
    먼저 쿼리만 고쳐 적용하고, v2를 배포한 뒤 ‘끝까지’를 눌러 보세요.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    ```

    그다음 조건도 고쳐 적용하세요. 표본이 모자랄 때 어떻게 할지는 둘 중에서 고릅니다.

    - **통과**: 배포는 이어지지만 확인하지 않은 버전이 승격됩니다.
    - **일시 정지**: 성공 조건과 실패 조건이 모두 거짓이면 Inconclusive가 되어 사람의 승격을 기다립니다.

    새 버전이 받은 요청이 20건보다 적을 때는 한 건도 없더라도 중단하면 안 됩니다. 요청이 넉넉하면 임계값 5%로 판정해야 합니다.
    오류율과 요청량, 파드 수, 태그를 바꿔 가며 시험합니다.
  trials:
    quiet:
      title: 한산한 날
      release: web:v2
      # Each traffic level is within 17 times the next, so that any wait ends on a small sample in one of them.
      vary:
      - {errorRate: 0.34, requestsPerSecond: 1}
      - {errorRate: [0.8, 0.9], requestsPerSecond: 12, replicas: 5}
      - {errorRate: [0.6, 0.9], requestsPerSecond: 2.2, replicas: 5, tags: [v2, v3]}
      - {errorRate: 0.5, requestsPerSecond: 1.5, replicas: 2}
      - {errorRate: 0.5, requestsPerSecond: 0.3, earlierRequestsPerSecond: [200, 900], replicas: 2, delay: [1, 59]}
      - {errorRate: 1, requestsPerSecond: 0.05, replicas: 3}
      - {errorRate: 1, requestsPerSecond: 0.004, replicas: 3}
      - {errorRate: 0, requestsPerSecond: 4, replicas: 2}
    steady:
      title: 나쁜 버전
      release: web:v2
      vary: {errorRate: [0.2, 0.4], requestsPerSecond: 15, replicas: 5}
    bad:
      title: 나쁜 버전
      release: web:v2
      vary:
      - {errorRate: 0.2, requestsPerSecond: 50}
      - {errorRate: 0.08, requestsPerSecond: [100, 300], replicas: 5, delay: [1, 59]}
      # The very value that a quiet day gives, so that no condition on the value alone passes both.
      - {errorRate: 0.5, requestsPerSecond: 50, replicas: 2}
      - {errorRate: [0.6, 0.95], requestsPerSecond: [500, 2000], replicas: 2, tags: [v3, v2]}
      - {errorRate: 0.055, replicas: 2, requestsPerSecond: [1000, 2000]}
    good:
      title: 멀쩡한 버전
      release: web:v2
      vary:
      - {errorRate: 0, requestsPerSecond: 50}
      - {errorRate: 0.045, baseErrorRate: 0.2, requestsPerSecond: [1000, 2000], replicas: 2, tags: [v2, v3]}
  goals:
  - name: 표본이 20건보다 적을 때는 중단하지 않습니다
    in: quiet
    # `increase` estimates, and may read 18 requests as 20.
    never: aborted && (trial.requests < 18 || trial.ending != 'failed' || trial.errorRate == 0)
    seen: ${trial.told} 그때까지 새 버전이 받은 요청은 ${trial.requests}건입니다.
    advice:
    - when: trial.ending == 'failed' && trial.requests < 18
      say: 새 버전이 받은 요청이 20건 이상인지 쿼리에서 확인하세요. 기다리는 시간을 맞추는 방법은 요청량이 달라지면 통하지 않습니다.
  - name: 요청이 초당 15건만 되어도 나쁜 버전은 승격되지 않습니다
    in: steady
    now: trial.ending in ['failed', 'paused']
    seen: ${trial.told}
  - name: 초당 50건 이상이면 나쁜 버전은 측정에 실패해 자동 롤백됩니다
    in: bad
    now: trial.ending == 'failed' && serving == [stable]
    seen: ${trial.told}
    advice:
    - when: trial.ending == 'promoted' && trial.errorRate < 0.06
      say: 임계값은 5%입니다. 오류율이 5%를 조금만 넘어도 중단해야 합니다.
  - name: 초당 50건 이상이면 멀쩡한 버전은 끝까지 승격됩니다
    in: good
    now: trial.ending == 'promoted'
    seen: ${trial.told}
  - name: 표본은 새 버전이 받은 요청으로 셉니다
    in: good
    # At one weight, all traffic stands in for the canary's after a long enough wait, so no world tells the two apart.
    now: >
      all(values(AnalysisRun), all(.spec.metrics, let query = .provider.prometheus?.query ?? '';
        not (query contains '{{') || len(split(query, 'http_requests_total')) <= len(split(query, '{{'))))
    seen: 쿼리에 {{args.hash}} 인자로 새 버전을 고르지 않은 http_requests_total 지표가 있습니다. 전체 요청이 많아도 가중치가 낮으면 새 버전의 표본은 모자랍니다.
  hints:
  - 통과시키려면 `successCondition`을 `len(result) == 0 || result[0] < 0.05`로 적습니다.
  - 일시 정지하려면 `successCondition`은 `len(result) > 0 && result[0] < 0.05`, `failureCondition`은 `len(result) > 0 && result[0] >= 0.05`로 적습니다.
  solution:
  - *minimum
  - kubectl argo rollouts set image web app=web:v2
  - settle
  - &pause
    apply: check.yaml
    replace: {"result[0] < 0.05": "len(result) > 0 && result[0] < 0.05\n    failureCondition: len(result) > 0 && result[0] >= 0.05"}
  alternatives:
    pass: [*minimum, &pass {apply: check.yaml, set: {successCondition: "len(result) == 0 || result[0] < 0.05"}}]
    pause with a larger canary, measured longer:
    - &longer {edit: check.yaml, set: {count: 10}}
    - &larger {apply: web.yaml, replace: {"setWeight: 20": "setWeight: 40"}}
    - *minimum
    - *pause
    pass with a larger canary, measured longer: [*longer, *larger, *minimum, *pass]
    a larger minimum: [*minimum, {edit: check.yaml, replace: {">= 20": ">= 50"}}, *pause]
    zero in place of a small sample: [*minimum, {apply: check.yaml, replace: {">= 20": ">= 20 or vector(0)"}}]
    the count as a second value:
    - apply: check.yaml
      set:
        successCondition: len(result) < 2 || result[0] < 0.05 || result[1] < 20
        query: |
          label_replace((sum(http_requests_total{rollouts_pod_template_hash="{{args.hash}}",status=~"5.."}) or vector(0))
            / sum(http_requests_total{rollouts_pod_template_hash="{{args.hash}}"}), "value", "a", "", "")
          or label_replace(sum(http_requests_total{rollouts_pod_template_hash="{{args.hash}}"}), "value", "b", "", "")
    over a window:
    - *pause
    - apply: check.yaml
      set:
        query: |
          (sum(increase(http_requests_total{rollouts_pod_template_hash="{{args.hash}}",status=~"5.."}[5m])) or vector(0))
          / (sum(increase(http_requests_total{rollouts_pod_template_hash="{{args.hash}}"}[5m])) >= 20)
  shortcuts:
    the condition alone: [*pass]
    a gap around the small sample: [{apply: check.yaml, set: {successCondition: "len(result) == 0 || result[0] < 0.05 || result[0] > 0.25"}}]
    one lucky measurement: [{apply: check.yaml, set: {initialDelay: 15s, count: 1}}]
    one measurement at once: [*pass, {apply: check.yaml, set: {initialDelay: 5s, count: 1}}]
    a wait of two minutes: [{apply: check.yaml, set: {initialDelay: 2m}}]
    a wait of half an hour: [*pass, {apply: check.yaml, set: {initialDelay: 30m}}]
    failures tolerated: [*pass, {apply: check.yaml, replace: {"count: 3": "count: 10\n    failureLimit: 8"}}]
    a canary that gets next to nothing: [*pass, {apply: web.yaml, set: {replicas: 12}, replace: {"setWeight: 20": "setWeight: 1"}}]
    a minimum of fifteen: [*minimum, {edit: check.yaml, replace: {">= 20": ">= 15"}}, *pass]
    a minimum and a higher threshold: [*minimum, {apply: check.yaml, set: {successCondition: "len(result) == 0 || result[0] < 0.06"}}]
    a minimum of all traffic, after a wait:
    - *pass
    - {apply: check.yaml, set: {initialDelay: 70s}, replace: {"hash}}\"})\n": "hash}}\"}) and sum(rate(http_requests_total[1m])) > 13\n"}}
    a minimum that is never met: [*minimum, {edit: check.yaml, replace: {">= 20": ">= 300"}}, *pass]
    a minimum of errors: [*minimum, {edit: check.yaml, replace: {"}) >= 20": ', status="500"}) >= 5'}}, *pass]
    a minimum of all traffic: [*pause, {apply: check.yaml, replace: {"hash}}\"})\n": "hash}}\"}) and sum(rate(http_requests_total[1m])) > 10\n"}}]
    a minimum for one tag: [*pause, {apply: check.yaml, replace: {"hash}}\"})\n": "hash}}\"}) and sum(http_requests_total{version=\"v2\"}) >= 20\n"}}]
    a pause in place of every failure: [{apply: check.yaml, replace: {"result[0] < 0.05": "len(result) > 0 && result[0] < 0.05\n    failureCondition: 'false'"}}]
  remember: |
    최소 표본은 쿼리에, 모자랄 때의 판정은 조건에 적습니다. 늘 표본이 모자라는 서비스라면 분석으로는 나쁜 버전을 걸러 낼 수 없습니다.
    그럴 때는 사람이 확인하는 [[블루그린]]이 낫습니다. [전략 고르기](lesson:choose-a-strategy)에서 비교해 봅니다.

- id: write-an-analysis
  extra: true
  title: 분석 직접 쓰기
  panels: [editor, analysis, rollout]
  world: {requestsPerSecond: 50}
  setup:
  - {edit: check.yaml, text: "apiVersion: argoproj.io/v1alpha1\nkind: AnalysisTemplate\nmetadata:\n  name: check\nspec: {}\n"}
  situation: |
    이 장에서 배운 것으로 분석을 처음부터 씁니다. `check.yaml`의 `spec`은 비워 두었고, 클러스터에는 첫 실습의 템플릿이 남아 있습니다.
    요청은 초당 50건이고 v2의 오류율은 34%입니다.
  predict:
    ask: 쿼리는 맞게 쓰고 `successCondition`을 빠뜨리면 v2의 배포는 어떻게 될까요?
    steps:
    - kubectl patch analysistemplate check --type json -p '[{"op":"remove","path":"/spec/metrics/0/successCondition"}]'
    - kubectl argo rollouts set image web app=web:v2
    - settle
    choices:
    - {id: a, say: 컨트롤러가 배포를 거부합니다, if: analysis == nil, why: 조건은 적지 않아도 되는 필드여서 검사에 걸리지 않습니다.}
    - {id: b, say: 측정이 모두 성공해 끝까지 승격됩니다, right: true, if: stable == 'v2' && analysis.successful == 3, why: 조건이 하나도 없으면 값을 얻은 측정은 모두 성공입니다.}
    - {id: c, say: Inconclusive로 일시 정지합니다, if: phase == 'Paused', why: Inconclusive는 성공 조건과 실패 조건을 둘 다 적었는데 어느 쪽에도 맞지 않을 때 나옵니다.}
  task: |
    `check.yaml`의 `spec`을 쓰고 ‘적용’을 누르세요.

    - 새 버전의 오류율이 3% 이상이면 그 측정은 실패입니다.
    - 실패 한 번은 봐주고 두 번째에 자동 롤백합니다.
    - 새 버전이 받은 요청이 50건보다 적으면 일시 정지하고 사람을 기다립니다.

    롤아웃은 새 버전의 해시를 `hash` 인자로 넘깁니다. Prometheus 주소는 `http://prometheus.monitoring.svc:9090`입니다.
    지표는 `http_requests_total`이고 라벨은 `status`와 `rollouts_pod_template_hash`입니다. 오류율과 요청량, 태그를 바꿔 가며 채점합니다.
    요청이 초당 50건 이상인 날에는 사람 없이 판정이 나와야 합니다.
  trials:
    bad:
      title: 나쁜 버전
      release: web:v2
      vary:
      - {errorRate: 0.34, replicas: 2, requestsPerSecond: 50}
      - {errorRate: 0.035, replicas: 2, requestsPerSecond: [1000, 2000], tags: [v2, v3]}
    good:
      title: 멀쩡한 버전
      release: web:v2
      vary:
      - {errorRate: 0, replicas: 2, requestsPerSecond: 50}
      - {errorRate: 0.025, baseErrorRate: 0.2, replicas: 2, requestsPerSecond: [1000, 2000]}
    quiet:
      title: 한산한 날
      release: web:v2
      vary:
      - {errorRate: 0.5, replicas: 2, requestsPerSecond: 0.3}
      - {errorRate: 0, replicas: 2, requestsPerSecond: 0.05}
      - {errorRate: 0.5, replicas: 2, requestsPerSecond: [1.5, 3.5], seeds: 4}
  goals:
  - name: 나쁜 버전은 두 번째 실패에서 자동 롤백됩니다
    in: bad
    now: trial.ending == 'failed' && any(analyses, .phase == 'Failed' && .failed == 2)
    seen: ${trial.told}
    advice:
    - when: trial.ending == 'failed'
      say: 실패한 측정은 ${analysis.failed}번입니다.
    - &too-soon
      when: trial.ending == 'paused'
      say: 요청이 쌓이기 전에 재면 표본이 모자랍니다. initialDelay로 첫 측정을 늦추세요.
  - name: 멀쩡한 버전은 끝까지 승격됩니다
    in: good
    now: trial.ending == 'promoted'
    seen: ${trial.told}
    advice:
    - *too-soon
    - when: trial.ending == 'failed' && trial.baseErrorRate > 0
      say: 안정 버전의 오류가 측정값에 섞이지 않았는지 확인하세요.
  - name: 표본이 50건보다 적으면 일시 정지합니다
    in: quiet
    # A longer wait may gather enough requests, and `increase` may read 45 as 50.
    now: trial.ending == 'paused' || trial.requests >= 45 && trial.ending in ['failed', 'promoted']
    seen: ${trial.told} 새 버전이 받은 요청은 ${trial.requests}건입니다.
  - name: 표본이 모자란 측정은 성공으로도 실패로도 세지 않습니다
    in: quiet
    never: trial.requests < 45 && (analysis?.successful ?? 0) + (analysis?.failed ?? 0) > 0
    seen: 새 버전이 받은 요청이 ${trial.requests}건일 때 측정을 판정했습니다.
  hints:
  - "`spec`에는 `args`와 `metrics`가 필요합니다. 지표에는 `name`, `initialDelay`, `interval`, `count`, `failureLimit`, 두 조건, `provider.prometheus`의 `address`와 `query`를 적습니다."
  - 분자와 분모를 모두 `{{args.hash}}` 인자로 좁히고, 분자에는 `or vector(0)`을 붙입니다. 최소 표본은 쿼리 끝에 `and`로 겁니다.
  - 결과가 비었을 때 `successCondition`과 `failureCondition`이 모두 거짓이어야 일시 정지합니다.
  solution:
  - &written
    edit: check.yaml
    replace:
      "spec: {}\n": |
        spec:
          args:
          - name: hash
          metrics:
          - name: error-rate
            initialDelay: 30s
            interval: 20s
            count: 3
            failureLimit: 1
            successCondition: len(result) > 0 && result[0] < 0.03
            failureCondition: len(result) > 0 && result[0] >= 0.03
            provider:
              prometheus:
                address: http://prometheus.monitoring.svc:9090
                query: |
                  (sum(http_requests_total{
                    rollouts_pod_template_hash="{{args.hash}}",
                    status=~"5.."}) or vector(0))
                  /
                  sum(http_requests_total{
                    rollouts_pod_template_hash="{{args.hash}}"})
                  and sum(http_requests_total{
                    rollouts_pod_template_hash="{{args.hash}}"}) >= 50
  - apply: check.yaml
  alternatives:
    measured later and longer: [*written, {apply: check.yaml, set: {initialDelay: 1m, count: 5}}]
  shortcuts:
    the third failure: [*written, {apply: check.yaml, set: {failureLimit: 2}}]
    a small sample passes: [*written, {apply: check.yaml, set: {successCondition: null}}]
    a minimum of twenty: [*written, {apply: check.yaml, replace: {">= 50": ">= 20"}}]
  remember: 분석을 쓰면 나쁜 버전, 오류가 없는 버전, 요청이 적은 날에 각각 어떻게 끝나는지 확인합니다.

real:
  files:
  - web.yaml
  - {name: check.yaml, set: {successCondition: "result[0] < 0.05 || result[1] < 20", query: vector(1) / 3}}
  text: |
    `address`를 내 Prometheus 주소로 바꾸세요. 쿼리가 늘 33%를 돌려주므로 `result[1]`에서 나는 Error를 볼 수 있습니다.

    ```sh
    kubectl apply -f check.yaml -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts status web
    kubectl get analysisruns -o yaml
    ```

    레슨에서는 건수가 그대로 보이도록 누적값을 썼습니다. 누적값은 파드가 다시 뜨면 0이 되므로 실제 쿼리에는 `increase(...[5m])`을 씁니다.
