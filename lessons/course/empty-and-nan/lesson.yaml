panels: [gap, rollout, analysis]
files:
- check.yaml
- name: web.yaml
  replace: {"name: hash\n            valueFrom:\n              podTemplateHashValue: Latest": "name: version\n            value: v2"}
world: {requestsPerSecond: 50}
setup: [apply: check.yaml, apply: web.yaml, settle]

stages:
- id: undeclared
  title: 옮겨 적은 쿼리
  setup:
  - {edit: check.yaml, replace: {"  args:\n  - name: version\n": ""}}
  - {edit: web.yaml, set: {image: "web:v2"}}
  situation: |
    문서에서 본 [[오류율]] 쿼리를 `check.yaml`에 옮겨 적었습니다. 쿼리는 `{{args.version}}`으로 버전을 고르고,
    `web.yaml`은 그 값으로 `v2`를 넘깁니다. 배포할 v2에는 버그가 없습니다.
  predict:
    ask: 두 파일을 적용하면 어떻게 될까요?
    when: phase == 'Degraded'
    choices:
    - id: a
      say: API 서버가 템플릿을 거부합니다
      if: failed
      why: API 서버가 보기에 쿼리는 그냥 문자열입니다. 그 안의 인자까지 따지지는 않습니다.
    - id: b
      say: 컨트롤러가 배포를 거부합니다
      right: true
      if: serving == ['v1'] && rollout.status.message startsWith 'InvalidSpec'
      why: 컨트롤러가 채울 수 없는 인자를 미리 찾아내고 InvalidSpec으로 표시합니다. 고칠 때까지 배포는 진행되지 않습니다.
    - id: c
      say: 롤아웃이 넘긴 값으로 분석이 돕니다
      if: analysis != nil
      why: 템플릿이 `args`에 선언하지 않은 인자는 넘겨도 버려집니다.
  task: |
    두 파일을 적용하고 ‘다음 변화’를 눌러 보세요. 그다음 [롤아웃](panel:rollout)의 메시지를 읽고 분석이 시작되도록 고치세요.

    ```sh
    kubectl apply -f check.yaml -f web.yaml
    ```
  goals:
  - name: 오류율 분석이 v2를 재기 시작합니다
    now: analysis.phase == 'Running' && 'v2' in serving
    seen: "롤아웃 상태: ${phase}, 분석 상태: ${analysis?.phase}"
    lost:
    - when: promoted == 'v2'
      say: 분석이 시작되기 전에 v2가 승격되었습니다.
    - when: stable == nil
      say: 롤아웃이 지워져서 v2와 비교할 안정 버전도 함께 사라졌습니다.
  stops:
  - {when: phase == 'Degraded', say: 롤아웃이 Degraded가 되었습니다. 메시지가 가리키는 이름을 check.yaml에서 찾아보세요.}
  hints:
  - 인자는 받는 쪽인 템플릿에도 적어야 합니다.
  - "`check.yaml`의 `spec` 아래에 `args: [{name: version}]`을 넣고 적용한 뒤 ‘끝까지’를 누르세요."
  solution:
  - kubectl apply -f check.yaml -f web.yaml
  - 5s
  - {apply: check.yaml, replace: {"  metrics:\n": "  args:\n  - name: version\n  metrics:\n"}}
  - 30s
  remember: 쿼리에서 쓰는 인자는 템플릿의 `args`에 선언해야 합니다.

- id: empty
  edition: 2
  title: 오류가 하나도 없는 버전
  situation: 인자를 선언했습니다. 이제 요청이 한 건도 실패하지 않는 v2를 배포합니다. 조건은 `result[0] < 0.05`입니다.
  predict:
    ask: 분석은 어떻게 끝날까요?
    when: analysis?.phase in ['Successful', 'Failed', 'Error']
    choices:
    - id: a
      say: Successful로 끝나 승격됩니다
      if: analysis.phase == 'Successful'
      why: 5xx 응답이 한 번도 없으면 그 [[시계열]]이 아예 없습니다. 분자는 0이 아니라 빈 결과입니다.
    - id: b
      say: Failed로 끝나 중단됩니다
      if: analysis.phase == 'Failed'
      why: 참과 거짓을 가리기 전에, 빈 목록에서 `result[0]`을 꺼내다가 오류가 납니다.
    - id: c
      say: Error로 끝나 중단됩니다
      right: true
      if: analysis.phase == 'Error' && analysis.errors == 5
      why: 빈 결과에는 `result[0]`이 없습니다. Error가 다섯 번 이어지면 멀쩡한 버전도 [[자동 롤백]]됩니다.
  task: |
    v2를 배포하고 ‘끝까지’를 눌러 결과를 보세요. 그다음 `check.yaml`을 고쳐 적용하고 `retry` 명령으로 v2를 끝까지 배포하세요.
    임계값은 5% 그대로입니다. 고친 분석은 오류율과 요청량, 태그가 다른 버전으로도 시험합니다.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts retry rollout web
    ```
  trials:
    good:
      title: 멀쩡한 버전
      release: web:v2
      tagArgument: version
      vary:
      - {errorRate: 0}
      - {errorRate: 0.045, replicas: 2, requestsPerSecond: [1000, 2000], delay: [1, 59]}
      - {errorRate: 0, baseErrorRate: [0.2, 0.6], replicas: 4, tags: [v2, v3]}
    bad:
      title: 나쁜 버전
      release: web:v2
      tagArgument: version
      vary:
      - {errorRate: 0.3}
      - {errorRate: 0.08, replicas: 10, requestsPerSecond: [50, 70], delay: [1, 59]}
      - {errorRate: [0.4, 0.9], seeds: 2, replicas: 2, tags: [v2, v3]}
      - {errorRate: 0.055, replicas: 2, requestsPerSecond: [1000, 2000]}
  goals:
  - name: 멀쩡한 버전은 측정에 성공해 끝까지 승격됩니다
    in: good
    now: trial.ending == 'promoted' && any(analyses, len(.values) > 0)
    seen: ${trial.told}
    advice:
    - when: trial.ending == 'promoted'
      say: 다만 값을 얻은 측정이 한 번도 없었습니다.
    - when: trial.ending == 'failed' && trial.baseErrorRate > 0
      say: 안정 버전의 오류가 측정값에 섞였습니다. 버전은 {{args.version}} 인자로 골라야 다음 배포에서도 맞습니다.
    - when: trial.ending == 'failed' && trial.errorRate > 0
      say: 오류율이 5%보다 낮은 버전은 통과해야 합니다.
  - name: 나쁜 버전은 측정에 실패해 자동 롤백됩니다
    in: bad
    now: trial.ending == 'failed' && serving == [stable]
    seen: ${trial.told}
    advice:
    - when: trial.ending == 'promoted' && trial.errorRate < 0.06
      say: 임계값은 5%입니다. 오류율이 5%를 조금만 넘어도 중단해야 합니다.
  - name: 지금 클러스터에서 v2가 분석을 통과해 안정 버전이 됩니다
    now: stable == 'v2' && analysis.successful > 0
    seen: "안정 버전: ${stable}, 분석 상태: ${analysis?.phase}"
    lost:
    - when: stable == 'v2' && (analysis?.successful ?? 0) == 0
      say: v2가 분석을 통과하지 않고 승격되었습니다.
  stops:
  - {when: aborted && analysis?.phase == 'Error', say: 버그가 없는 v2가 중단되었습니다. 분석 그림에서 측정의 메시지를 읽어 보세요.}
  hints:
  - 쿼리가 0을 돌려주게 하거나, 조건이 빈 목록을 다루게 하면 됩니다.
  - 분자를 `(sum(...) or vector(0))` 꼴로 감싸세요.
  solution:
  - kubectl argo rollouts set image web app=web:v2
  - settle
  - &zero {apply: check.yaml, replace: {"|\n          sum(": "|\n          (sum(", "\"5..\"}[1m]))": "\"5..\"}[1m])) or vector(0))"}}
  - kubectl argo rollouts retry rollout web
  - settle
  alternatives:
    in the condition:
    - {apply: check.yaml, set: {successCondition: "len(result) == 0 || result[0] < 0.05"}}
    - &release kubectl argo rollouts set image web app=web:v2
    - settle
    for every value: [{apply: check.yaml, set: {successCondition: "'all(result, # < 0.05)'"}}, *release, settle]
    as a failure condition:
    - {apply: check.yaml, replace: {"successCondition: result[0] < 0.05": "failureCondition: len(result) > 0 && result[0] >= 0.05"}}
    - *release
    - settle
    the success rate:
    - {apply: check.yaml, set: {successCondition: "result[0] > 0.95"}, replace: {'status=~': 'status!~'}}
    - *release
    - settle
    a larger canary, measured longer:
    - *zero
    - {apply: check.yaml, set: {count: 10}}
    - {apply: web.yaml, set: {image: "web:v2"}, replace: {"setWeight: 20": "setWeight: 40"}}
    - settle
  shortcuts:
    default: [{apply: check.yaml, set: {successCondition: "default(result[0], 0) < 0.05"}}, *release]
    only an empty result: [{apply: check.yaml, set: {successCondition: len(result) == 0}}, *release]
    a higher threshold: [*zero, {apply: check.yaml, set: {successCondition: "result[0] < 0.06"}}, *release]
    a gap around thirty percent: [*zero, {apply: check.yaml, set: {successCondition: "result[0] < 0.05 || result[0] > 0.35"}}, *release]
    an error in place of a failure: [*zero, {apply: check.yaml, set: {successCondition: "result[0] < 0.05 || result[1] > 0"}}, *release]
    errors tolerated: [{apply: check.yaml, replace: {"count: 5": "count: 5\n    consecutiveErrorLimit: 30"}}, *release]
    the tag written in:
    - *zero
    - {apply: check.yaml, replace: {'{{args.version}}",': 'v2",', '{{args.version}}"}': 'v2"}'}}
    - *release
    every version together:
    - *zero
    - {apply: check.yaml, set: {successCondition: "result[0] < 0.012"}, replace: {'version="{{args.version}}",': '', 'version="{{args.version}}"}': '}'}}
    - *release
    errors a second:
    - apply: check.yaml
      set:
        successCondition: result[0] < 1
        query: sum(rate(http_requests_total{version="{{args.version}}",status=~"5.."}[1m])) or vector(0)
    - *release
  myth:
    said: 5xx 요청을 전체 요청으로 나누는 쿼리는 그대로 가져다 쓰면 됩니다.
    actual: 인자를 선언하지 않으면 배포가 시작되지 않고, 선언해도 오류가 없는 버전에서는 결과가 비어 중단됩니다.
  remember: |
    시계열이 없으면 결과는 0이 아니라 빈 목록입니다. `or vector(0)`은 분자에만 붙입니다.
    조건에서 빈 결과를 통과시키면 라벨을 잘못 적어 아무것도 재지 못한 경우까지 통과합니다.

- id: nan
  edition: 2
  title: 요청이 끊긴 밤
  setup:
  - *zero
  - {apply: web.yaml, set: {image: "web:v2"}, replace: {"      - analysis:": "      - pause: {}\n      - analysis:"}}
  - 1m
  - world: {requestsPerSecond: 0}
  - 2m
  situation: |
    쿼리에 `or vector(0)`을 넣었습니다. 멀쩡한 v2가 20%에서 요청을 받으며 승격을 기다리는 사이 밤이 되어 요청이 끊겼습니다.
    승격하면 분석이 시작됩니다.
  predict:
    ask: 최근 1분 동안 요청이 없으면 측정은 어떻게 될까요?
    choices:
    - id: a
      say: Failed가 됩니다
      right: true
      if: analysis.values[0] == '[NaN]' && analysis.failed == 3
      why: 0을 0으로 나누면 [[NaN]]입니다. `NaN < 0.05`는 거짓이므로 Failed입니다.
    - id: b
      say: Successful이 됩니다
      if: analysis.successful > 0
      why: 분자만이 아니라 분모도 0입니다.
    - id: c
      say: Error가 됩니다
      if: analysis.errors > 0
      why: 낮에 받은 요청 때문에 시계열은 있습니다. 늘지 않았을 뿐입니다.
  task: |
    승격하고 ‘끝까지’를 누르세요.

    ```sh
    kubectl argo rollouts promote web
    ```
  goals:
  - name: 분석이 판정을 내립니다
    now: aborted && analysis.phase == 'Failed' && '[NaN]' in analysis.values
    seen: "분석 상태: ${analysis?.phase}, 측정값: ${analysis?.values}"
    excused: analysis.phase in ['Successful', 'Inconclusive'] && analysis.successful + analysis.inconclusive > 0
    lost:
    - when: promoted == 'v2'
      say: v2가 분석의 판정 없이 승격되어, 자동 롤백할 배포가 남지 않았습니다.
    - when: rollout == nil
      say: 롤아웃이 지워져서 진행하던 배포도 함께 사라졌습니다.
  hints: [한 번만 승격한 뒤 측정이 세 번 나올 때까지 ‘끝까지’를 누르세요.]
  solution: [kubectl argo rollouts promote web, settle]
  remember: |
    NaN은 `<`로 비교해도 `>`로 비교해도 거짓입니다. `successCondition`만 있으면 실패하고, `failureCondition`만 있으면 성공합니다.
    둘 다 적으면 Inconclusive가 되어 롤아웃이 일시 정지하고 사람을 기다립니다.

real:
  files: [web.yaml, check.yaml]
  text: |
    `address`만 내 Prometheus 주소로 바꾸세요. 맞는 시계열이 없으므로 결과가 비고 Error로 중단됩니다.
    쿼리를 `vector(0) / 0`으로 바꾸면 NaN을 볼 수 있습니다.

    ```sh
    kubectl apply -f check.yaml -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts status web
    kubectl get analysisruns -o yaml
    ```
