panels: [analysis, editor]

stages:
- id: compare
  title: 값 하나 비교하기
  files: [judge.yaml]
  world: {answers: {error_rate: [[0.01]]}}
  setup: [apply: judge.yaml]
  situation: |
    [[분석]]은 쿼리의 결과를 `result`에 담고, [[expr]] 언어로 적은 조건으로 판정합니다. 조건만 연습하도록 이 레슨의 `error_rate` 쿼리는 정해진 값을 돌려줍니다.

    지금은 값이 0.01인 [[시계열]] 하나가 나옵니다. `judge.yaml`의 조건은 `result <= 0.05`입니다.
  predict:
    ask: 분석을 실행하면 어떻게 끝날까요?
    steps: &judge [kubectl argo rollouts create analysisrun --from judge, settle]
    choices:
    - {id: a, say: Successful입니다, if: analysis.phase == 'Successful', why: "`result`가 숫자라면 그렇습니다. 시계열은 하나뿐이어도 `[0.01]`이라는 목록으로 옵니다."}
    - {id: b, say: Failed입니다, if: analysis.phase == 'Failed', why: Failed는 조건이 거짓일 때입니다. 목록과 숫자는 크기를 비교할 수 없어서 참도 거짓도 나오지 않습니다.}
    - {id: c, say: Error입니다, right: true, if: analysis.phase == 'Error', why: "`result`는 `[0.01]`이라는 목록입니다. 목록과 숫자를 비교하다가 오류가 납니다."}
  task: |
    아래 명령으로 분석을 실행하고 ‘다음 변화’를 눌러 [분석 그림](panel:analysis)의 메시지를 읽으세요.

    ```sh
    kubectl argo rollouts create analysisrun --from judge
    ```

    **오류율이 5% 이하일 때만 성공**하도록 조건을 고치고 ‘적용’을 누르세요. 적용한 조건을 여러 측정값에 한꺼번에 시험합니다.
  trials:
    low:
      steps: *judge
      vary:
      - {title: "결과 [0.01]"}
      - {title: "결과 [0]", world: {answers: {error_rate: [[0]]}}}
      - {title: "결과 [0.05]", world: {answers: {error_rate: [[0.05]]}}}
    high:
      steps: *judge
      vary:
      - {title: "결과 [0.051]", world: {answers: {error_rate: [[0.051]]}}}
      - {title: "결과 [1]", world: {answers: {error_rate: [[1]]}}}
      - {title: "결과 [NaN]", world: {answers: {error_rate: [[NaN]]}}}
  goals:
  - name: 5% 이하이면 Successful입니다
    in: low
    now: analysis.phase == 'Successful'
    seen: &seen "판정: ${analysis?.phase}. ${analysis?.message}"
  - name: 5%를 넘거나 NaN이면 Failed입니다
    in: high
    now: analysis.phase == 'Failed'
    seen: *seen
    advice:
    - &nan {when: "analysis.values == ['[NaN]']", say: NaN은 어느 쪽으로 크기를 비교해도 거짓입니다. 나쁜 값이 아닌지 묻지 말고 좋은 값인지 물으세요.}
  hints:
  - 목록에서 값을 꺼낼 때는 대괄호에 위치를 적습니다. 위치는 0부터 셉니다.
  - "`successCondition: result[0] <= 0.05`로 고쳐 적용하세요."
  solution: [{apply: judge.yaml, set: {successCondition: "result[0] <= 0.05"}}]
  alternatives:
    a failure condition: [{apply: judge.yaml, replace: {"successCondition: result <= 0.05": "failureCondition: result[0] > 0.05 || isNaN(result[0])"}}]
  shortcuts:
    strictly below: [{apply: judge.yaml, set: {successCondition: "result[0] < 0.05"}}]
    not above: [{apply: judge.yaml, set: {successCondition: "not (result[0] > 0.05)"}}]
  remember: Prometheus의 시계열은 목록으로 옵니다. 조건이 거짓이면 Failed이고, 조건을 계산하지 못하면 Error입니다.

- id: every
  title: 값이 여럿일 때
  files: [{name: judge.yaml, set: {successCondition: "result[0] <= 0.05"}}]
  world: {answers: {error_rate: [[0.01, 0.3, 0.02]]}}
  setup: [apply: judge.yaml, {edit: judge.yaml, set: {successCondition: "any(result, # <= 0.05)"}}]
  situation: |
    쿼리를 파드별로 나눴더니 `[0.01, 0.3, 0.02]`가 나옵니다. `result[0]`만 보면 두 번째 파드의 30%를 놓칩니다.

    `all(목록, 조건)`은 모든 값이, `any(목록, 조건)`은 하나라도 조건에 맞으면 참입니다. 조건 안의 `#`에 값이 하나씩 들어갑니다. 동료가 파일을 이렇게 고쳤습니다.

    ```yaml
    successCondition: any(result, # <= 0.05)
    ```
  predict:
    ask: 이 파일을 적용하면 클러스터에 어떤 조건이 저장될까요?
    steps: [apply: judge.yaml, "kubectl get analysistemplate judge -o jsonpath='{.spec.metrics[0].successCondition}'"]
    choices:
    - {id: a, say: "`any(result,`", right: true, if: "trim(printed) == 'any(result,'", why: "YAML에서 공백 뒤의 `#`부터는 주석입니다. 잘린 식도 문자열이라 그대로 저장되고, 측정할 때에야 Error가 납니다."}
    - {id: b, say: "`any(result, # <= 0.05)`", if: "trim(printed) endsWith '# <= 0.05)'", why: "expr보다 YAML이 먼저 이 줄을 읽습니다. 따옴표가 없으면 `#`부터 주석으로 버립니다."}
    - {id: c, say: "적용이 거부되어 `result[0] <= 0.05`", if: "printed startsWith 'result[0]'", why: API 서버는 조건이 문자열인지만 봅니다. 식의 문법은 검사하지 않습니다.}
  task: |
    **모든 파드의 오류율이 5% 이하일 때만 성공**하도록 조건을 고치고 ‘적용’을 누르세요. 파드 수는 시험마다 다릅니다. 고칠 곳은 두 군데입니다.
  trials:
    low:
      steps: *judge
      vary:
      - &three {title: "결과 [0.01, 0.05, 0]", world: {answers: {error_rate: [[0.01, 0.05, 0]]}}}
      - {title: "결과 [0.02]", world: {answers: {error_rate: [[0.02]]}}}
    high:
      steps: *judge
      vary:
      - &second {title: "결과 [0.01, 0.3, 0.02]", world: {answers: {error_rate: [[0.01, 0.3, 0.02]]}}}
      - &last {title: "결과 [0, 0, 0, 0.06]", world: {answers: {error_rate: [[0, 0, 0, 0.06]]}}}
      - {title: "결과 [0.2, 0]", world: {answers: {error_rate: [[0.2, 0]]}}}
  goals:
  - name: 모든 값이 5% 이하이면 Successful입니다
    in: low
    now: analysis.phase == 'Successful'
    seen: *seen
    advice:
    - &cut {when: "AnalysisTemplate.judge.spec.metrics[0].successCondition endsWith ','", say: 조건이 쉼표 뒤에서 잘렸습니다. 식 전체를 따옴표로 감싸세요.}
  - {name: 하나라도 5%를 넘으면 Failed입니다, in: high, now: analysis.phase == 'Failed', seen: *seen}
  hints:
  - "식 전체를 따옴표로 감싸세요. 그리고 `any`는 멀쩡한 파드가 하나만 있어도 참입니다."
  - '`successCondition: "all(result, # <= 0.05)"`로 고쳐 적용하세요.'
  solution: [{apply: judge.yaml, set: {successCondition: '"all(result, # <= 0.05)"'}}]
  alternatives:
    by counting: [{apply: judge.yaml, set: {successCondition: '"count(result, # > 0.05) == 0"'}}]
    any as a failure: [{apply: judge.yaml, replace: {"successCondition: any(result, # <= 0.05)": 'failureCondition: "any(result, # > 0.05)"'}}]
  shortcuts:
    only the quotes: [{apply: judge.yaml, set: {successCondition: '"any(result, # <= 0.05)"'}}]
    no quotes: [{apply: judge.yaml, replace: {"any(": "all("}}]
    the first value: [{apply: judge.yaml, set: {successCondition: "result[0] <= 0.05"}}]
  remember: "성공 조건에는 `all`이, 실패 조건에는 `any`가 어울립니다. `#`이 든 식은 따옴표로 감쌉니다."

- id: none
  title: 값이 없을 때
  files: [{name: judge.yaml, set: {successCondition: '"all(result, # <= 0.05)"'}}]
  world: {answers: {error_rate: [[]]}}
  setup: [apply: judge.yaml]
  situation: |
    조건은 `all(result, # <= 0.05)`입니다. 그런데 수집 설정이 바뀌어 쿼리에 맞는 시계열이 사라졌습니다. `result`는 빈 목록 `[]`입니다.
  predict:
    ask: 분석을 실행하면 어떻게 끝날까요?
    steps: *judge
    choices:
    - {id: a, say: Error입니다, if: analysis.phase == 'Error', why: "`result[0]`이었다면 그렇습니다. `all`은 빈 목록에서도 오류 없이 계산됩니다."}
    - {id: b, say: Successful입니다, right: true, if: analysis.phase == 'Successful', why: "`all`은 조건에 어긋나는 값이 없으면 참입니다. 아무것도 재지 못했는데 통과합니다."}
    - {id: c, say: Failed입니다, if: analysis.phase == 'Failed', why: "빈 목록에서 거짓이 되는 것은 `any`입니다."}
  task: |
    분석을 실행하고 ‘다음 변화’를 눌러 판정을 보세요.

    ```sh
    kubectl argo rollouts create analysisrun --from judge
    ```

    **값이 하나도 없으면 실패**하도록 조건을 고치고 ‘적용’을 누르세요. `len(목록)`은 값의 개수이고, 조건은 `&&`(그리고)와 `||`(또는)로 잇습니다.
  trials:
    empty: {title: "결과 []", steps: *judge}
    low:
      steps: *judge
      vary: [*three, {title: "결과 [0]", world: {answers: {error_rate: [[0]]}}}]
    high: {steps: *judge, vary: [*second, *last]}
  goals:
  - {name: 값이 없으면 Failed입니다, in: empty, now: analysis.phase == 'Failed', seen: *seen}
  - {name: 모든 값이 5% 이하이면 Successful입니다, in: low, now: analysis.phase == 'Successful', seen: *seen, advice: [*cut]}
  - {name: 하나라도 5%를 넘으면 Failed입니다, in: high, now: analysis.phase == 'Failed', seen: *seen}
  hints:
  - 값이 있다는 조건과 모두 5% 이하라는 조건이 함께 참이어야 합니다.
  - '`"len(result) > 0 && all(result, # <= 0.05)"`로 고쳐 적용하세요.'
  solution: [{apply: judge.yaml, replace: {"all(": "len(result) > 0 && all("}}]
  alternatives:
    as a failure: [{apply: judge.yaml, replace: {successCondition: failureCondition, "all(result, # <=": "len(result) == 0 || any(result, # >"}}]
  shortcuts:
    either: [{apply: judge.yaml, replace: {"all(": "len(result) > 0 || all("}}]
    exactly three: [{apply: judge.yaml, replace: {"all(": "len(result) == 3 && all("}}]
  remember: "빈 목록에서 `all`은 참, `any`는 거짓이고 `result[0]`은 오류입니다. 값이 없을 때의 판정은 `len`으로 직접 정합니다."

- id: from-nothing
  title: 분석을 직접 작성하기
  panels: [gap, analysis, rollout, editor, world]
  files:
  - {name: check.yaml, set: {successCondition: "'true'", initialDelay: null, count: 1, failureLimit: 0, interval: null}}
  - {name: web.yaml, set: {replicas: 2, steps: "- setWeight: 50\n- analysis:\n    templates:\n    - templateName: check\n    args:\n    - name: hash\n      valueFrom:\n        podTemplateHashValue: Latest\n"}}
  world: {requestsPerSecond: 200}
  setup: [apply: check.yaml, apply: web.yaml, settle, {edit: check.yaml, set: {metrics: "# 여기에 지표를 적습니다.\n"}}]
  situation: |
    이 장의 마지막 실습입니다. 클러스터의 `check` 템플릿은 무조건 통과하는 임시 분석이고, `check.yaml`의 `metrics`는 비어 있습니다.

    애매한 버전은 사람이 판단하도록 성공 조건과 실패 조건을 함께 쓰려고 합니다. 초안은 이렇습니다.

    ```yaml
    successCondition: result[0] < 0.1
    failureCondition: result[0] >= 0.05
    ```
  predict:
    ask: 이 초안으로 오류율 7%인 버전을 배포하면 어떻게 될까요?
    steps:
    - world: {images: {"web:v2": {errorRate: 0.07}}}
    - {apply: draft.yaml, from: check-draft.yaml}
    - kubectl argo rollouts set image web app=web:v2
    - settle
    choices:
    - {id: a, say: 성공 조건에 따라 승격됩니다, if: stable == 'v2', why: 성공 조건이 참이어도 실패 조건이 참이면 Failed입니다.}
    - {id: b, say: 두 조건이 엇갈려 일시 정지합니다, if: phase == 'Paused', why: "[[Inconclusive]]로 일시 정지하는 것은 두 조건이 모두 거짓일 때입니다. 7%에서는 둘 다 참입니다."}
    - {id: c, say: 실패 조건이 우선해서 배포가 중단됩니다, right: true, if: aborted && analysis.phase == 'Failed', why: "둘 다 참이면 실패 조건이 우선합니다. 사람이 판단할 구간은 둘 다 거짓이 되게 비워 두어야 합니다."}
  task: |
    `check.yaml`의 `metrics`를 작성하고 ‘적용’을 누르세요. 여러 버전을 배포해서 채점합니다.

    | 새 버전 | 배포 |
    |---|---|
    | 오류율 5% 미만 | 승격 |
    | 오류율 10% 이상 | 자동 롤백 |
    | 그 사이이거나 요청이 없음 | 일시 정지 |

    - 지표에는 `name`, 조건, 그리고 `provider.prometheus` 아래의 `address`와 `query`가 필요합니다. 주소는 `http://prometheus.monitoring.svc:9090`입니다.
    - 새 버전의 `http_requests_total`은 `rollouts_pod_template_hash="{{args.hash}}"` 조건으로 고릅니다.
    - 요청이 쌓인 뒤에 재도록 `initialDelay: 60s`를 적으세요.
  trials:
    good:
      title: 멀쩡한 버전
      release: web:v2
      vary: [{errorRate: 0}, {errorRate: 0.04, baseErrorRate: 0.3, tags: [v2, v3]}]
    bad:
      title: 나쁜 버전
      release: web:v2
      vary: [{errorRate: 0.11}, {errorRate: 1, tags: [v2, v3]}]
    unclear:
      title: 애매한 버전
      release: web:v2
      vary: [{errorRate: 0.06}, {errorRate: 0.09, requestsPerSecond: 1000}, {title: 요청이 없는 날, requestsPerSecond: 0}]
  goals:
  - name: 오류율이 5% 미만이면 승격됩니다
    in: good
    now: trial.ending == 'promoted'
    seen: ${trial.told}
    advice:
    - {when: trial.errorRate == 0, say: 오류가 없으면 분자가 빈 결과가 됩니다. 0을 채웠는지 확인하세요.}
    - {when: trial.baseErrorRate > 0, say: 분자와 분모가 모두 새 버전만 고르는지 확인하세요.}
  - {name: 오류율이 10% 이상이면 자동 롤백됩니다, in: bad, now: trial.ending == 'failed', seen: "${trial.told}"}
  - name: 그 사이이거나 요청이 없으면 일시 정지합니다
    in: unclear
    now: trial.ending == 'paused'
    seen: ${trial.told}
    advice:
    - {when: trial.requests == 0, say: 요청이 없으면 결과가 빈 목록입니다. 이때 두 조건이 오류 없이 모두 거짓이어야 합니다.}
  hints:
  - "쿼리는 [앞 레슨](lesson:reading-promql)의 `(실패 or vector(0)) / 전체`에서 라벨 조건만 바꾼 것입니다."
  - "성공 조건은 `len`과 `all`로, 실패 조건은 `any`로 쓰면 빈 목록에서 둘 다 거짓입니다."
  - '`"len(result) > 0 && all(result, # < 0.05)"`와 `"any(result, # >= 0.1)"`입니다.'
  solution:
  - &written
    edit: check.yaml
    set:
      metrics: |
        - name: error-rate
          initialDelay: 60s
          successCondition: "len(result) > 0 && all(result, # < 0.05)"
          failureCondition: "any(result, # >= 0.1)"
          provider:
            prometheus:
              address: http://prometheus.monitoring.svc:9090
              query: |
                (sum(rate(http_requests_total{
                  rollouts_pod_template_hash="{{args.hash}}",
                  status=~"5.."}[1m])) or vector(0))
                /
                sum(rate(http_requests_total{
                  rollouts_pod_template_hash="{{args.hash}}"}[1m]))
  - apply: check.yaml
  alternatives:
    by the first value, three times:
    - *written
    - apply: check.yaml
      set: {successCondition: "len(result) == 1 && result[0] < 0.05", failureCondition: "len(result) == 1 && result[0] >= 0.1"}
      replace: {"initialDelay: 60s": "initialDelay: 60s\n    interval: 20s\n    count: 3"}
  shortcuts:
    no length: [*written, {apply: check.yaml, replace: {"len(result) > 0 && ": ""}}]
    no failure condition: [*written, {apply: check.yaml, set: {failureCondition: null}}]
    no zero: [*written, {apply: check.yaml, replace: {" or vector(0)": ""}}]
  remember: 실패 조건이 참이면 Failed, 성공 조건만 참이면 Successful, 둘 다 거짓이면 Inconclusive입니다. 조건은 좋은 값, 나쁜 값, 빈 결과에 모두 시험해 봅니다.

real:
  files: [{name: judge.yaml, set: {query: vector(0.01)}}]
  text: |
    `address`만 내 Prometheus 주소로 바꾸세요. `vector(0.01)`은 지표 없이도 `[0.01]`을 돌려주고, `vector(0) > 1`은 빈 목록을 돌려줍니다.
    받은 파일의 조건은 Error가 나는 처음 것입니다. 조건과 쿼리를 바꿔 가며 실행하세요.

    ```sh
    kubectl apply -f judge.yaml
    kubectl argo rollouts create analysisrun --from judge
    kubectl get analysisruns
    ```
