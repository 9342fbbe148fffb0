panels: [analysis, world, editor]
files:
- probe.yaml
- {name: web.yaml, from: deployment.yaml}
- name: api.yaml
  from: deployment.yaml
  set: {metadata.name: api, replicas: 2, matchLabels.app: api, labels.app: api, image: "api:v1"}
world:
  requestsPerSecond: 60
  images: {"web:v1": {errorRate: 0.1}}
setup: [apply: web.yaml, apply: api.yaml, 2m]

stages:
- id: select
  title: 라벨로 고르기
  setup: [apply: probe.yaml]
  situation: |
    [[PromQL]]로 [[오류율]] 쿼리를 한 조각씩 만듭니다. 재료는 응답한 요청을 세는 `http_requests_total` 지표입니다.
    Prometheus는 [[라벨]]의 조합마다 [[시계열]]을 따로 쌓습니다. 이 지표에는 `app`, `pod`, `status` 같은 라벨이 있습니다.

    | app | 파드 | 지금까지의 응답 |
    |---|---|---|
    | `web` | 3개 | 파드마다 200과 500이 섞여 있습니다 |
    | `api` | 2개 | 모두 200입니다 |
  predict:
    ask: "`http_requests_total`을 그대로 조회하면 시계열이 몇 개 나올까요?"
    steps: &measure [kubectl argo rollouts create analysisrun --from probe, 1s]
    number: len(fromJSON(analysis.values[0]))
    unit: 개
    why: "`web`은 파드 3개에 상태 코드가 둘씩이라 6개이고, `api`는 200뿐이라 2개입니다. 나온 적 없는 응답에는 시계열이 없습니다."
  task: |
    [환경](panel:world) 탭의 쿼리 칸에 `http_requests_total`을 넣고 ‘조회’를 누르세요. 이름 뒤에 `{app="api"}`를 붙여서도 조회해 보세요.
    조건은 쉼표로 잇습니다. `=`는 같은 값을, `!=`는 다른 값을, `=~`는 정규식에 맞는 값을 고릅니다.

    **`web`의 5xx 응답만** 고르는 쿼리를 찾아 [편집기](panel:editor)에서 `probe.yaml`의 `query`에 적고 ‘적용’을 누르세요. 파드 수와 오류율이 다른 환경에서 채점합니다.
  trials:
    other:
      title: 오류율 10%인 web
      steps: *measure
      vary:
      - {delay: 120}
      - {title: api도 오류를 내는 날, delay: 120, replicas: 2, world: {images: {"api:v1": {errorRate: 0.5}}}}
  goals:
  - name: web의 파드마다 시계열이 하나씩 나옵니다
    in: other
    now: len(fromJSON(analysis.values[0])) == Deployment.web.spec.replicas
    seen: &seen "쿼리의 결과: ${analysis?.values}"
    advice:
    - &broken {when: analysis.errors > 0, say: 쿼리를 실행하지 못했습니다. 환경 탭의 쿼리 칸에서 조회해 오류 메시지를 읽어 보세요.}
  - name: 값을 모두 더하면 web이 2분 동안 실패한 요청 수입니다
    in: other
    now: abs(sum(fromJSON(analysis.values[0])) - 720) < 60
    seen: *seen
  hints:
  - "`app`과 `status` 두 라벨에 조건이 필요합니다. 정규식에서 점 하나는 아무 글자 하나입니다."
  - '`http_requests_total{app="web", status=~"5.."}`를 적고 적용하세요.'
  solution:
  - &select
    apply: probe.yaml
    set:
      query: |
        http_requests_total{app="web", status=~"5.."}
  alternatives:
    all but 2xx: [{apply: probe.yaml, set: {query: "http_requests_total{app=\"web\", status!~\"2..\"}\n"}}]
  shortcuts:
    every app: [{apply: probe.yaml, set: {query: "http_requests_total{status=~\"5..\"}\n"}}]
    the successes: [{apply: probe.yaml, set: {query: "http_requests_total{app=\"web\", status=\"200\"}\n"}}]
  remember: 중괄호 안의 조건을 모두 만족하는 시계열이 나옵니다. 결과는 숫자 하나가 아니라 시계열의 목록입니다.

- id: rate
  title: 초당 몇 건인가
  setup: [{apply: probe.yaml, set: {query: "rate(http_requests_total{app=\"web\", status=~\"5..\"}[1m])\n"}}]
  situation: |
    방금 고른 값은 파드가 뜬 뒤로 계속 쌓인 [[카운터]]라서 지금의 상태를 알려 주지 않습니다. `rate(…[1m])`로 감싸면 최근 1분 동안의 초당 증가량이 됩니다.

    `web`은 파드 3개로 초당 60건을 받고, 그중 10%가 실패합니다.

    ```
    rate(http_requests_total{app="web", status=~"5.."}[1m])
    ```
  predict:
    ask: 이 쿼리의 결과에서 첫 번째 값은 얼마일까요?
    steps: *measure
    number: round(fromJSON(analysis.values[0])[0])
    unit: 건/초
    why: "`rate`는 시계열마다 따로 계산합니다. 초당 6건의 실패를 파드 3개가 나눠 가지므로 2 안팎의 값이 세 개 나옵니다."
  task: |
    [환경](panel:world) 탭에서 위 쿼리를 조회하세요. `sum(…)`으로 감싸면 시계열이 하나로 합쳐지고, `sum by (pod) (…)`는 적은 라벨만 남깁니다.

    **`web` 전체에서 초당 실패하는 요청 수**가 값 하나로 나오도록 `probe.yaml`을 고치고 ‘적용’을 누르세요.
  trials:
    six:
      title: 초당 60건 가운데 10% 실패
      steps: *measure
      vary: [{delay: 120}, {delay: 300, replicas: 2, world: {images: {"api:v1": {errorRate: 0.5}}}}]
    forty:
      title: 초당 200건 가운데 20% 실패
      world: {requestsPerSecond: 200, images: {"web:v1": {errorRate: 0.2}}}
      steps: [2m, kubectl argo rollouts create analysisrun --from probe, 1s]
  goals:
  - name: 파드가 몇 개든 초당 6건이 실패하면 6 하나가 나옵니다
    in: six
    now: let got = fromJSON(analysis.values[0]); len(got) == 1 && abs(got[0] - 6) < 0.5
    seen: *seen
    advice: [*broken]
  - name: 초당 40건이 실패하면 40이 나옵니다
    in: forty
    now: abs(fromJSON(analysis.values[0])[0] - 40) < 3
    seen: *seen
  hints:
  - "`rate`를 먼저 계산하고 그 결과를 합칩니다."
  - '`sum(rate(http_requests_total{app="web", status=~"5.."}[1m]))`를 적고 적용하세요.'
  solution: [{apply: probe.yaml, replace: {"rate(": "sum(rate(", "[1m])": "[1m]))"}}]
  alternatives:
    an increase by the second: [{apply: probe.yaml, replace: {"rate(": "sum by (app) (increase(", "[1m])": "[1m])) / 60"}}]
  shortcuts:
    three times the average: [{apply: probe.yaml, replace: {"rate(": "3 * avg(rate(", "[1m])": "[1m]))"}}]
    a constant: [{apply: probe.yaml, set: {query: "vector(6)\n"}}]
  remember: "`rate`가 안쪽, `sum`이 바깥쪽입니다. `rate`는 시계열을 하나씩 봐야 파드가 다시 시작해 카운터가 0으로 돌아간 것을 보정할 수 있습니다."

- id: divide
  title: 나눠서 비율 만들기
  setup:
  - apply: probe.yaml
    set:
      query: |
        rate(http_requests_total{app="web", status=~"5.."}[1m])
        /
        rate(http_requests_total{app="web"}[1m])
  situation: |
    실패한 요청을 전체 요청으로 나누면 오류율입니다. 동료가 파드별 오류율을 보려고 `sum` 없이 나눴습니다. `web`의 요청은 여전히 10%가 실패합니다.

    ```
    rate(http_requests_total{app="web", status=~"5.."}[1m])
    /
    rate(http_requests_total{app="web"}[1m])
    ```
  predict:
    ask: 어떤 결과가 나올까요?
    steps: *measure
    choices:
    - {id: a, say: 파드마다 0.1이 나옵니다, if: "abs(fromJSON(analysis.values[0])[0] - 0.1) < 0.02", why: "분모가 파드의 전체 요청이라면 그렇습니다. 분모는 아직 `status`별로 나뉘어 있습니다."}
    - {id: b, say: 파드마다 1이 나옵니다, right: true, if: "analysis.values[0] == '[1,1,1]'", why: 나눗셈은 라벨이 모두 같은 시계열끼리 합니다. 500 시계열의 짝은 분모에 있는 같은 500 시계열이어서 자기 자신으로 나눕니다.}
    - {id: c, say: 짝이 없어 결과가 빕니다, if: "analysis.values[0] == '[]'", why: 분모에도 500 시계열이 들어 있어서 짝은 맞습니다. 짝이 없는 200 시계열만 버려집니다.}
  task: |
    [환경](panel:world) 탭에서 분자와 분모를 따로 조회해 라벨을 비교하세요.
    그다음 **`web` 전체의 오류율**이 0과 1 사이의 값 하나로 나오도록 `probe.yaml`을 고치고 ‘적용’을 누르세요.
  trials:
    tenth: &tenth
      title: 오류율 10%
      steps: *measure
      vary: [{delay: 120}, {title: 요청이 많고 api도 오류를 내는 날, delay: 120, replicas: 2, world: {requestsPerSecond: 200, images: {"api:v1": {errorRate: 0.5}}}}]
    half:
      title: 오류율 50%
      world: {images: {"web:v1": {errorRate: 0.5}}}
      steps: &later [2m, kubectl argo rollouts create analysisrun --from probe, 1s]
  goals:
  - &reads-a-tenth
    name: 오류율이 10%이면 요청량과 상관없이 0.1 하나가 나옵니다
    in: tenth
    now: let got = fromJSON(analysis.values[0]); len(got) == 1 && abs(got[0] - 0.1) < 0.008
    seen: *seen
    advice: [*broken]
  - name: 오류율이 50%이면 0.5가 나옵니다
    in: half
    now: abs(fromJSON(analysis.values[0])[0] - 0.5) < 0.03
    seen: *seen
  hints:
  - "나누기 전에 양쪽에서 `status` 라벨을 없애야 합니다."
  - "분자와 분모를 각각 `sum(…)`으로 감싸세요."
  solution:
  - apply: probe.yaml
    set:
      query: |
        sum(rate(http_requests_total{app="web", status=~"5.."}[1m]))
        /
        sum(rate(http_requests_total{app="web"}[1m]))
  alternatives:
    one less the successes: &successes
    - apply: probe.yaml
      set:
        query: |
          1 - sum(rate(http_requests_total{app="web", status="200"}[1m])) / sum(rate(http_requests_total{app="web"}[1m]))
  shortcuts:
    by today's traffic: [{apply: probe.yaml, set: {query: "sum(rate(http_requests_total{app=\"web\", status=~\"5..\"}[1m])) / 60\n"}}]
    by the successes:
    - apply: probe.yaml
      set:
        query: |
          sum(rate(http_requests_total{app="web", status=~"5.."}[1m])) / sum(rate(http_requests_total{app="web", status="200"}[1m]))
  remember: "나눗셈은 라벨이 같은 시계열끼리 합니다. 파드별 오류율이 필요하면 양쪽을 `sum by (pod)`로 합칩니다."

- id: zero
  title: 오류가 없는 날
  setup:
  - apply: probe.yaml
    set:
      query: |
        sum(rate(http_requests_total{app="web", status=~"5.."}[1m])) or vector(0)
        /
        sum(rate(http_requests_total{app="web"}[1m]))
  situation: |
    오류를 낸 적이 없는 `api`에는 5xx 시계열이 없어서, 같은 쿼리가 0이 아니라 빈 결과를 돌려줍니다.
    `A or vector(0)`은 `A`가 비었을 때 0을 채워 줍니다. 동료가 이것을 `web`의 쿼리에 미리 넣어 두었습니다. `web`은 지금도 초당 60건 가운데 10%가 실패합니다.

    ```
    sum(rate(http_requests_total{app="web", status=~"5.."}[1m])) or vector(0)
    /
    sum(rate(http_requests_total{app="web"}[1m]))
    ```
  predict:
    ask: 지금 이 쿼리의 값은 얼마일까요?
    steps: *measure
    number: round(fromJSON(analysis.values[0])[0] * 10) / 10
    why: "`/`를 `or`보다 먼저 계산하므로 `분자 or (0 / 분모)`가 됩니다. 분자가 있으면 나누지 않은 초당 실패 수가 그대로 나옵니다."
  task: |
    [환경](panel:world) 탭에서 위 쿼리를 조회하고, `web`을 `api`로 바꿔서도 조회하세요. 그다음 `probe.yaml`의 쿼리를 고치고 ‘적용’을 누르세요.

    오류가 있으면 오류율이, 없으면 0이 나와야 합니다. 요청이 한 건도 없었다면 아무것도 재지 못한 것이므로 0이 나오면 안 됩니다.
  trials:
    tenth: *tenth
    flawless: {title: 오류가 없는 web, world: {images: {"web:v1": {errorRate: 0}}}, steps: *later}
    idle: {title: 요청을 받은 적이 없는 web, world: {requestsPerSecond: 0}, steps: *later}
  goals:
  - *reads-a-tenth
  - {name: 오류가 없으면 0이 나옵니다, in: flawless, now: "analysis.values == ['[0]']", seen: *seen}
  - name: 요청이 없었으면 0이 나오지 않습니다
    in: idle
    now: analysis.values[0] in ['[]', '[NaN]']
    seen: *seen
    advice:
    - {when: "analysis.values == ['[0]']", say: 식 전체에 0을 채우면 아무것도 재지 못한 경우도 오류율 0으로 보입니다. 분자에만 채우세요.}
  hints:
  - 먼저 계산할 부분을 괄호로 묶습니다.
  - "첫 줄을 `(sum(…) or vector(0))` 꼴로 고치세요."
  solution: [{apply: probe.yaml, replace: {"|\n          sum(": "|\n          (sum(", "vector(0)": "vector(0))"}}]
  alternatives:
    one less the successes: *successes
  shortcuts:
    zero for the whole: [{apply: probe.yaml, replace: {" or vector(0)": "", "\"web\"}[1m]))": "\"web\"}[1m])) or vector(0)"}}]
    no zero: [{apply: probe.yaml, replace: {" or vector(0)": ""}}]
  remember: |
    오류율은 `(실패 or vector(0)) / 전체`입니다. 이 값을 판정하는 식은 [다음 레슨](lesson:writing-conditions)에서 씁니다.

real:
  files: [probe.yaml]
  text: |
    `address`를 내 Prometheus 주소로, `query`를 내 서비스의 지표로 바꾸세요. 롤아웃 없이 분석만 한 번 실행해서 컨트롤러가 받는 값을 볼 수 있습니다.

    ```sh
    kubectl apply -f probe.yaml
    kubectl argo rollouts create analysisrun --from probe
    kubectl get analysisruns -o yaml
    ```
