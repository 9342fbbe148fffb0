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
    choices:
    - id: a
      say: 두 번째 실패입니다
      if: analysis.failed == 2
      why: "`failureLimit`은 봐주는 횟수입니다. 두 번까지는 넘어갑니다."
    - id: b
      say: 세 번째 실패입니다
      right: true
      if: analysis.failed == 3
      why: 실패 횟수가 한도보다 커져야 중단됩니다. 3 > 2가 되는 순간입니다.
    - id: c
      say: 다섯 번째 실패입니다
      if: analysis.failed == 5
      why: 한도를 넘으면 남은 측정은 하지 않습니다.
  task: |
    v2를 배포하고 [분석 그림](panel:analysis)에 쌓이는 측정을 세어 보세요.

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
  hints: [명령을 실행하고 재생하세요. 도중에 재생이 멈추면 다시 재생하면 됩니다.]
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
      say: 한도 안이므로 Successful입니다
      right: true
      if: analysis.phase == 'Successful'
      why: 한도를 넘지 않은 채 `count`를 채우면 성공입니다.
    - id: b
      say: 평균이 5%를 넘으므로 Failed입니다
      if: analysis.phase == 'Failed'
      why: 컨트롤러는 평균을 내지 않습니다. 측정마다 성공과 실패를 가르고 횟수만 셉니다.
    - id: c
      say: 결과가 엇갈리므로 Inconclusive입니다
      if: analysis.phase == 'Inconclusive'
      why: 성공과 실패가 섞였다고 판정을 미루지는 않습니다.
  task: |
    v2를 배포하고 끝까지 재생하세요.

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
  hints: [분석이 끝난 뒤에도 60% 단계가 남아 있습니다. 계속 재생하세요.]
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
    ask: 실패와 실패 사이에 성공이 끼면 실패 횟수는 어떻게 될까요?
    steps: [kubectl argo rollouts set image web app=web:v2, settle]
    choices:
    - id: a
      say: 이어서 셉니다
      right: true
      if: analysis.failed == 2
      why: "`failureLimit`은 분석 전체에서 나온 실패를 모두 합쳐서 셉니다."
    - id: b
      say: 0부터 다시 셉니다
      if: analysis.failed < 2
      why: 연달아 나온 것만 세는 한도는 `consecutiveErrorLimit`입니다. 값을 얻지 못한 측정(Error)에 씁니다.
  task: |
    `check.yaml`을 고쳐 적용하세요. 측정 다섯 번 가운데 오류율이 한 번 튀는 버전과 두 번 튀는 버전을 여럿 배포해서 채점합니다.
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
  solution: [{apply: check.yaml, set: {failureLimit: 1}}]
  alternatives:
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
  remember: N번째 실패에 중단하려면 `failureLimit`에 N − 1을 적습니다.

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
