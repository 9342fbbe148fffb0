panels: [gap, workloads]
files: [web.yaml]
world: {requestsPerSecond: 10}
setup: [apply: web.yaml, settle, 10s]
stages:
- id: strategy
  title: 전략 바꾸기
  situation: Recreate 전략을 쓰는 디플로이먼트입니다.
  predict:
    ask: v2를 배포하면 요청은 어떻게 될까요?
    steps: [{apply: web.yaml, set: {image: "web:v2"}}, settle]
    choices:
    - {say: 잠깐 실패합니다, right: true, if: "failedRequests == 30 && mixedSeconds == 0 && peakPods == 4", why: 파드가 없는 동안이 있습니다.}
    - {say: 실패하지 않습니다, if: failedRequests == 0, why: 이전 파드가 먼저 사라집니다.}
  task: 요청을 놓치지 않고 v2를 배포하세요.
  goals:
  - name: 두 버전이 함께 요청을 받은 뒤 v2만 남습니다
    once:
    - "serving == ['v1', 'v2'] && phase == 'Progressing' && declared == 'v2' && stable == 'v1'"
    - "phase == 'Healthy' && stable == 'v2' && written == 'v2' && requestShare.v2 == 100 && podCount.v2 == 4"
    seen: 요청을 받는 버전은 ${serving}입니다.
  - {name: 실패한 요청이 없습니다, never: failedRequests > 0, seen: "${failedRequests}건이 실패했습니다."}
  hints: [전략을 보세요.]
  solution: [{apply: web.yaml, set: {type: RollingUpdate, image: "web:v2"}}, settle]
  shortcuts:
    the same strategy: [{apply: web.yaml, set: {image: "web:v2"}}, settle]
  remember: 롤링 업데이트는 새 파드를 먼저 띄웁니다.
real:
  files: [web.yaml]
  text: "```sh\nkubectl apply -f web.yaml\n```"
