panels: [gap, rollout, analysis]
files: [web.yaml, check.yaml]
world: {requestsPerSecond: 50}
setup: [apply: check.yaml, apply: web.yaml, settle]

stages:
- id: third
  edition: 2
  title: 계속 실패하는 버전
  open: check.yaml
  world: {images: {"web:v2": {errorRate: 0.3}}}
  situation: |
    `web`은 [[카나리]] 20%에서 [[분석]]을 거칩니다. `check.yaml`을 보면 30초를 기다린 뒤(`initialDelay`) 20초 간격으로(`interval`)
    [[오류율]]을 다섯 번(`count`) 잽니다. 5%보다 낮아야 그 [[측정]]이 성공입니다.

    v2는 요청의 30%가 실패하므로 잴 때마다 실패합니다. `failureLimit`은 2입니다.
  predict:
    ask: 배포는 몇 번째 실패에서 중단될까요?
    number: analysis.failed
    unit: 번째
    why: "`failureLimit`은 허용하는 실패 횟수입니다. 실패가 이 값보다 많아지는 순간 중단되고, 남은 측정은 하지 않습니다."
  dial:
    label: failureLimit
    values: [0, 1, 2, 3, 4]
    steps: [{apply: check.yaml, set: {failureLimit: "${value}"}}, kubectl argo rollouts set image web app=web:v2, settle]
    measured: {label: 중단될 때까지 실패한 측정, is: analysis.failed}
    truth: {label: 선언한 한도, is: value}
    unit: 번
  task: |
    v2를 배포하고 ‘다음 변화’를 누르며 [분석 그림](panel:analysis)에 쌓이는 측정을 세어 보세요.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    ```
  goals:
  - name: 실패가 두 번 나온 뒤에도 분석이 계속됩니다
    once: analysis.failed == 2 && analysis.phase == 'Running'
    seen: 실패한 측정은 ${analysis?.failed ?? 0}번입니다.
    excused: &stricter aborted && analysis.phase == 'Failed' && analysis.failed <= 2
  - name: 분석이 실패해서 배포가 중단됩니다
    now: aborted && analysis.phase == 'Failed'
    seen: "분석 상태: ${analysis?.phase}"
    lost: &skipped
    - when: promoted == 'v2'
      say: v2가 분석의 판정 없이 승격되어, 자동 롤백할 배포가 남지 않았습니다.
  stops:
  - {when: analysis?.failed == 2 && !aborted, say: 두 번째 실패입니다. 배포가 중단되었는지 보세요.}
  hints: [‘끝까지’를 누르면 다음 살펴볼 곳까지 한 번에 갑니다.]
  solution: [kubectl argo rollouts set image web app=web:v2, settle]
  myth:
    said: "`failureLimit: 2`는 두 번 실패하면 롤백한다는 뜻입니다."
    actual: 두 번까지 봐주고 세 번째에 롤백합니다. 컨트롤러의 메시지도 `failed (3) > failureLimit (2)`입니다.
  remember: 중단까지 적어도 `initialDelay` + `interval` × `failureLimit`만큼 걸립니다. 여기서는 70초 동안 v2가 요청을 받았습니다.

- id: two-of-five
  edition: 2
  title: 들쭉날쭉한 버전
  open: check.yaml
  files: [{name: check.yaml, from: recorded.yaml}]
  world: {answers: {"web:error_ratio": [[0.01], [0.3], [0.01], [0.3], [0.01]]}}
  situation: |
    이번 v2는 가끔씩만 오류가 치솟습니다. 측정값이 1%, 30%, 1%, 30%, 1% 순서로 나오도록 응답을 정해 두었습니다.
    `count`는 5, `failureLimit`은 2 그대로입니다.
  predict:
    ask: 다섯 번 가운데 두 번이 실패하면 분석 결과는 무엇일까요?
    choices:
    - id: a
      say: Successful이 되어 배포가 다음 단계로 이어집니다
      right: true
      if: analysis.phase == 'Successful'
      why: 한도를 넘지 않은 채 `count`를 채우면 성공입니다.
    - id: b
      say: Failed가 되어 배포가 중단됩니다
      if: analysis.phase == 'Failed'
      why: 평균은 5%를 넘지만 컨트롤러는 평균을 내지 않습니다. 측정마다 성공과 실패를 가르고 횟수만 셉니다.
    - id: c
      say: Inconclusive가 되어 일시 정지합니다
      if: analysis.phase == 'Inconclusive'
      why: 성공과 실패가 섞였다고 판정을 미루지는 않습니다.
  task: |
    v2를 배포하고 ‘끝까지’를 누르세요.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    ```
  goals:
  - name: 실패가 두 번 나오고도 v2가 안정 버전이 됩니다
    now: stable == 'v2' && analysis.failed == 2 && analysis.successful == 3
    seen: 성공 ${analysis?.successful ?? 0}번, 실패 ${analysis?.failed ?? 0}번이고 안정 버전은 ${stable}입니다.
    excused: *stricter
    lost:
    - when: promoted == 'v2' && (analysis?.failed != 2 || analysis.successful != 3)
      say: 다섯 번의 측정이 끝나기 전에 v2가 승격되었습니다.
  hints: [분석이 끝난 뒤에도 60% 단계가 남아 있습니다. ‘끝까지’를 누르세요.]
  solution: [kubectl argo rollouts set image web app=web:v2, settle]
  remember: "`count: 5`와 `failureLimit: 2`는 측정의 40%가 실패해도 승격하겠다는 뜻입니다."

- id: second
  edition: 2
  title: 두 번째 실패에 중단하기
  open: check.yaml
  files: [{name: check.yaml, from: recorded.yaml}]
  world: {answers: {"web:error_ratio": [[0.01], [0.3], [0.01], [0.3], [0.01]]}}
  situation: |
    방금 본 것과 같은 버전은 막기로 했습니다. 다만 멀쩡한 버전도 캐시가 비어 있을 때 한 번쯤은 오류율이 튑니다.
    한 번은 봐주고, 두 번이면 중단해야 합니다.
  predict:
    ask: 측정값은 1%, 30%, 1%, 30%, 1% 순서입니다. `failureLimit` 줄을 아예 지우면 분석은 측정을 몇 번 하고 끝날까요?
    steps: [{apply: check.yaml, set: {failureLimit: null}}, kubectl argo rollouts set image web app=web:v2, settle]
    when: analysis?.phase == 'Failed' && analysis.failed == 1
    number: len(analysis.values)
    unit: 번
    why: "`failureLimit`을 적지 않으면 한도가 없는 것이 아니라 0입니다. 처음 실패한 측정에서 바로 중단됩니다."
  task: |
    먼저 `failureLimit` 줄을 지워 적용하고, v2를 배포한 뒤 ‘끝까지’를 눌러 보세요.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    ```

    그다음 두 번째 실패에 중단되도록 `check.yaml`을 고쳐 적용하세요. 측정 다섯 번 가운데 오류율이 한 번 튀는 버전과 두 번 튀는 버전을 여럿 배포해서 채점합니다.
    몇 번째 측정에서 얼마나 튀는지는 버전마다 다릅니다. 5% 이상이면 튄 것으로 봅니다.
  trials:
    twice:
      title: 두 번 튀는 버전
      release: web:v2
      vary:
      - {world: {answers: {"web:error_ratio": [[0.01], [0.3], [0.01], [0.3], [0.01]]}}}
      - {world: {answers: {"web:error_ratio": [[0.08], [0.09], [0.01], [0.02], [0.01]]}}}
      - {world: {answers: {"web:error_ratio": [[0], [0.02], [0.01], [0.9], [0.5], [0.01]]}}, replicas: 2}
      - {world: {answers: {"web:error_ratio": [[0.15], [0.01], [0.03], [0.02], [0.6], [0.01]]}}, replicas: 3, tags: [v2, v3]}
    once:
      title: 한 번 튀는 버전
      release: web:v2
      vary:
      - {world: {answers: {"web:error_ratio": [[0.01], [0.3], [0.01], [0.01], [0.01]]}}}
      - {world: {answers: {"web:error_ratio": [[0.9], [0.03], [0.02], [0.01], [0.02]]}}, replicas: 2}
      - {world: {answers: {"web:error_ratio": [[0.03], [0], [0.02], [0.08], [0.01]]}}, replicas: 2}
      - {world: {answers: {"web:error_ratio": [[0.02], [0.03], [0], [0.01], [0.45], [0.01]]}}, replicas: 3, tags: [v2, v3]}
  goals:
  - name: 두 번 튀는 버전은 두 번째 실패에서 자동 롤백됩니다
    in: twice
    now: trial.ending == 'failed' && any(analyses, .phase == 'Failed' && .failed == 2)
    seen: ${trial.told}
    advice:
    - when: trial.ending in ['promoted', 'failed'] && analysis != nil
      say: 측정은 ${analysis.successful}번 성공하고 ${analysis.failed}번 실패했습니다.
  - name: 한 번 튀는 버전은 끝까지 승격됩니다
    in: once
    now: trial.ending == 'promoted'
    seen: ${trial.told}
  hints:
  - 두 버전 모두 똑같이 높게 튈 수 있으므로 [[임계값]]으로는 구별할 수 없습니다.
  - 봐줄 횟수를 `failureLimit`에 적으세요. 적지 않으면 0입니다.
  solution:
  - {apply: check.yaml, set: {failureLimit: null}}
  - kubectl argo rollouts set image web app=web:v2
  - settle
  - {apply: check.yaml, replace: {"count: 5\n": "count: 5\n    failureLimit: 1\n"}}
  alternatives:
    at once: [{apply: check.yaml, set: {failureLimit: 1}}]
    more measurements: [{apply: check.yaml, set: {failureLimit: 1, count: 10}}]
    quicker measurements: [{apply: check.yaml, set: {failureLimit: 1, interval: 5s, initialDelay: null}}]
    as a failure condition:
    - {apply: check.yaml, set: {failureLimit: 1}, replace: {"successCondition: result[0] < 0.05": "failureCondition: result[0] >= 0.05"}}
    a larger canary: [{apply: web.yaml, replace: {"setWeight: 20": "setWeight: 40"}}, {apply: check.yaml, set: {failureLimit: 1}}]
  shortcuts:
    no tolerance: [{apply: check.yaml, set: {failureLimit: 0}}]
    a stricter threshold: [{apply: check.yaml, set: {successCondition: "result[0] < 0.02"}}]
    two measurements: [{apply: check.yaml, set: {count: 2, failureLimit: 1}}]
    four measurements: [{apply: check.yaml, set: {count: 4, failureLimit: 1}}]
    a threshold fitted to the spike: [{apply: check.yaml, set: {failureLimit: 1, successCondition: "result[0] < 0.29"}}]
    a threshold fitted to the calm: [{apply: check.yaml, set: {failureLimit: 1, successCondition: "result[0] <= 0.01"}}]
    a streak of two: [{apply: check.yaml, replace: {"failureLimit: 2": "failureLimit: -1\n    consecutiveSuccessLimit: 2"}}]
    a streak of three: [{apply: check.yaml, replace: {"failureLimit: 2": "failureLimit: -1\n    consecutiveSuccessLimit: 3"}}]
    a streak that ends it early: [{apply: check.yaml, replace: {"failureLimit: 2": "failureLimit: 1\n    consecutiveSuccessLimit: 2"}}]
    a pause at the second spike:
    - {apply: check.yaml, replace: {"failureLimit: 2": "inconclusiveLimit: 1\n    failureCondition: 'false'"}}
    an error at each spike:
    - {apply: check.yaml, set: {successCondition: "result[0] < 0.05 || result[1] > 0"}, replace: {"failureLimit: 2": "consecutiveErrorLimit: 1"}}
  remember: N번째 실패에 중단하려면 `failureLimit`에 N − 1을 적습니다. 사이에 성공한 측정이 있어도 실패 횟수는 이어서 셉니다.

real:
  files:
  - web.yaml
  - name: check.yaml
    from: check-job.yaml
    replace: {"sleep 20; ": "", "    provider:": "    interval: 10s\n    count: 5\n    failureLimit: 2\n    provider:"}
  text: |
    Prometheus 대신 늘 실패하는 Job으로 잽니다. Job이 세 개 생긴 뒤에 중단됩니다.

    ```sh
    kubectl apply -f check.yaml -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts get rollout web --watch
    ```
