panels: [gap, rollout, analysis]
files: [check.yaml, web.yaml]
world:
  requestsPerSecond: 1
  images: {"web:v2": {errorRate: 0.34}}
setup: [apply: check.yaml, apply: web.yaml, settle]

stages:
- id: three-requests
  title: 요청 세 건
  situation: |
    1초에 요청이 한 건 오는 사내 서비스입니다. [[카나리]]는 그중 20%를 받습니다.
    `check.yaml`의 [[분석]]은 20초 뒤부터, 새 버전이 그때까지 받은 요청으로 [[오류율]]을 계산합니다. [[임계값]]은 5%입니다.
  predict:
    ask: 첫 측정까지 v2가 요청을 세 건 받고 그중 한 건이 실패하면 컨트롤러는 어떻게 할까요?
    choices:
    - id: a
      say: 오류율 33%로 보고 중단합니다
      right: true
      if: aborted && analysis.values == ['[0.3333333333333333]']
      why: 세 건 중 한 건이든 삼천 건 중 천 건이든 똑같이 판정합니다.
    - id: b
      say: 요청이 더 쌓이기를 기다립니다
      if: len(analysis.values) > 1
      why: 컨트롤러가 받는 것은 0.33이라는 숫자 하나입니다. 몇 건으로 계산했는지는 모릅니다.
    - id: c
      say: 판정을 미루고 사람의 승격을 기다립니다
      if: phase == 'Paused'
      why: Inconclusive는 조건을 그렇게 적었을 때만 나옵니다. 표본이 적다고 저절로 나오지는 않습니다.
  task: |
    v2를 내보내고 [분석 그림](panel:analysis)의 측정값을 보세요.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    ```
  goals:
  - name: 분석이 판정을 내립니다
    now: aborted && analysis.phase == 'Failed'
    seen: "분석 상태: ${analysis?.phase}, 실패한 요청: ${failedRequests}건"
  hints: [명령을 실행하고 재생하세요.]
  solution: [kubectl argo rollouts set image web app=web:v2, settle]
  remember: 실패 한 건으로는 버그인지 우연인지 알 수 없습니다. [[표본]]이 20건 이하이면 한 건만 실패해도 5%에 걸립니다.

- id: second-element
  title: 자주 보이는 처방
  setup: [{apply: check.yaml, set: {successCondition: "result[0] < 0.05 || result[1] < 20"}}]
  situation: |
    요청이 20건보다 적으면 봐주려고 조건을 `result[0] < 0.05 || result[1] < 20`으로 고쳤습니다. 쿼리는 그대로입니다.
  predict:
    ask: 같은 v2를 내보내면 어떻게 될까요?
    choices:
    - id: a
      say: 요청이 20건보다 적으므로 통과합니다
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
    v2를 내보내고 측정의 메시지를 읽어 보세요.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    ```
  goals:
  - name: 분석이 판정을 내립니다
    now: aborted && analysis.phase == 'Error'
    seen: "분석 상태: ${analysis?.phase}"
  stops:
  - {when: analysis?.errors == 1, say: 첫 측정이 나왔습니다. 값 대신 메시지가 남았습니다.}
  hints: [Error는 10초마다 다시 잽니다. 계속 재생하세요.]
  solution: [kubectl argo rollouts set image web app=web:v2, settle]
  myth:
    said: 조건에 `|| result[1] < 20`을 붙이면 표본이 적을 때 통과합니다.
    actual: 쿼리가 값을 하나만 돌려주면 `result[1]`이 없어서 Error가 납니다. 앞 조건이 참일 때는 뒤를 계산하지 않아서 평소에는 드러나지도 않습니다.
  remember: 조건은 쿼리가 돌려준 값만 볼 수 있습니다. 표본 수로 판단하려면 쿼리가 요청을 세어야 합니다.

- id: minimum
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
    choices:
    - id: a
      say: 빈 결과는 건너뛰고 통과합니다
      if: stable == 'v2'
      why: 빈 결과를 어떻게 볼지는 조건에 적어야 합니다.
    - id: b
      say: 또 Error로 중단됩니다
      right: true
      if: aborted && analysis.phase == 'Error'
      why: 빈 목록에는 `result[0]`도 없습니다. 조건이 `len(result)`를 먼저 봐야 합니다.
    - id: c
      say: 20건이 찰 때까지 측정을 미룹니다
      if: analysis.errors == 0
      why: 컨트롤러는 결과가 왜 비었는지 모릅니다. 빈 결과도 그대로 조건에 넣어 계산합니다.
  task: |
    쿼리와 조건을 고쳐 적용하세요. 표본이 모자랄 때 어떻게 할지는 둘 중에서 고릅니다.

    - **통과**: 배포는 이어지지만 확인하지 않은 버전이 나갑니다.
    - **일시 정지**: 성공 조건과 실패 조건이 모두 거짓이면 Inconclusive가 되어 사람의 승격을 기다립니다.

    멀쩡한 버전과 나쁜 버전은 요청이 많은 날에 내보내서 채점합니다.
  repair:
    release: web:v2
    good: {requestsPerSecond: 50}
    bad: {requestsPerSecond: 50, images: {"web:v2": {errorRate: 0.2}}}
  trials:
    quiet: {release: "web:v2"}
  goals:
  - name: 한산한 날에는 요청 몇 건만 보고 중단하지 않습니다
    in: quiet
    never: aborted && (analysis.phase == 'Error' || requests < 100)
    seen: "분석 상태: ${analysis?.phase}, 측정값: ${analysis?.values}"
  hints:
  - 통과시키려면 `successCondition`을 `len(result) == 0 || result[0] < 0.05`로 적습니다.
  - 멈추려면 `successCondition`은 `len(result) > 0 && result[0] < 0.05`, `failureCondition`은 `len(result) > 0 && result[0] >= 0.05`로 적습니다.
  solution:
  - *minimum
  - apply: check.yaml
    replace: {"result[0] < 0.05": "len(result) > 0 && result[0] < 0.05\n    failureCondition: len(result) > 0 && result[0] >= 0.05"}
  alternatives:
    pass: [*minimum, {apply: check.yaml, set: {successCondition: "len(result) == 0 || result[0] < 0.05"}}]
    wait for the sample: [{apply: check.yaml, set: {initialDelay: 2m}}]
  shortcuts:
    the query alone: [*minimum]
    a higher threshold: [{apply: check.yaml, set: {successCondition: "result[0] < 0.5"}}]
  remember: |
    최소 표본은 쿼리에, 모자랄 때의 판정은 조건에 적습니다. 늘 표본이 모자라는 서비스라면 분석은 아무것도 지켜 주지 못합니다.
    그럴 때는 사람이 확인하는 [[블루그린]]이 낫습니다. [전략 고르기](lesson:choose-a-strategy)에서 비교해 봅니다.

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
