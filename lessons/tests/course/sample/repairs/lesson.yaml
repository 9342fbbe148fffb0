panels: [gap]
files:
- web.yaml
- {name: check.yaml, set: {successCondition: "result[0] < 0.5"}}
world:
  requestsPerSecond: 50
  images: {"web:v2": {errorRate: 0.3}}
setup: [apply: check.yaml, apply: web.yaml, settle]
stages:
- id: threshold
  title: 느슨한 임계값
  situation: 임계값이 느슨한 [[분석]]입니다. [그림](panel:gap)과 [판정](lesson:judging)을 보세요.
  predict:
    ask: v2를 내보내면 어떻게 될까요?
    steps: [{apply: web.yaml, set: {image: "web:v2"}}, settle]
    choices:
    - {say: 승격됩니다, right: true, if: stable == 'v2', why: 30%는 50%보다 작습니다.}
    - {say: 중단됩니다, if: aborted, why: 조건이 참입니다.}
  task: 분석을 고치세요.
  repair: web:v2
  goals:
  - {name: 실패는 적어야 합니다, in: bad, now: failedRequests < 1000, seen: "${failedRequests}건이 실패했습니다."}
  hints: [임계값을 보세요.]
  solution: [{apply: check.yaml, set: {successCondition: "result[0] < 0.05"}}]
  alternatives:
    as a failure condition: [{apply: check.yaml, set: {successCondition: null}, replace: {"count: 5": "count: 5\n    failureCondition: result[0] > 0.1"}}]
  shortcuts:
    a pause in place of the analysis: [{apply: web.yaml, set: {steps: [setWeight: 20, pause: {}]}}]
    not applied: [{edit: check.yaml, set: {successCondition: "result[0] < 0.05"}}]
  remember: 임계값이 판정을 가릅니다.
- id: watch
  title: 지켜보기
  from: threshold
  situation: 분석을 고쳤습니다.
  predict:
    ask: 이제는 어떻게 될까요?
    when: analysis?.phase == 'Failed'
    choices:
    - {say: 승격됩니다, if: stable == 'v2', why: 조건이 거짓입니다.}
    - {say: 실패합니다, right: true, if: analysis.failed == 3, why: 세 번째 실패입니다.}
  task: v2를 내보내세요.
  goals:
  - name: 나갔다가 돌아옵니다
    once: ["'v2' in serving", "serving == ['v1']"]
    seen: 요청을 받는 판은 ${serving}입니다.
  - {name: v2는 안정 판이 되지 않습니다, never: stable == 'v2', seen: "${seconds}초에 안정 판이 되었습니다."}
  stops:
  - {when: analysis.failed == 1, say: 첫 실패입니다.}
  hints: [이미지를 고치세요.]
  solution: [{apply: web.yaml, set: {image: "web:v2"}}, settle]
  remember: 분석이 막았습니다.
real:
  files: [web.yaml]
  text: "```sh\nkubectl apply -f web.yaml\n```"
