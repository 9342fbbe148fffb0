panels: [gap, rollout, analysis]
world:
  requestsPerSecond: 50
  images: {"web:v2": {errorRate: 0.3}}

stages:
- id: unwatched
  title: 지켜보는 사람이 없는 배포
  files:
  - &unwatched
    name: web.yaml
    set:
      steps: |
        - setWeight: 20
        - pause: {duration: 30s}
        - setWeight: 60
        - pause: {duration: 30s}
  setup: [apply: web.yaml, settle]
  situation: |
    `web`의 [[카나리]]는 20%와 60%에서 30초씩 [[일시 정지]]합니다. 오늘 배포할 v2는 파드가 멀쩡히 뜨지만 요청의 30%가 실패합니다.
  predict:
    ask: 아무도 지켜보지 않으면 이 배포는 어떻게 끝날까요?
    choices:
    - id: a
      say: 끝까지 승격되어 Healthy가 됩니다
      right: true
      if: stable == 'v2' && phase == 'Healthy'
      why: 단계는 배포 속도만 늦춥니다. Healthy도 파드가 선언대로 떠 있다는 뜻일 뿐, 응답이 정상이라는 뜻은 아닙니다.
    - id: b
      say: 컨트롤러가 오류를 알아채고 중단합니다
      if: aborted
      why: 롤아웃 컨트롤러는 파드가 Ready인지만 봅니다. 응답이 200인지 500인지는 모릅니다.
    - id: c
      say: 20%에서 일시 정지한 채 사람을 기다립니다
      if: phase == 'Paused'
      why: "`duration`이 있는 일시 정지는 시간이 지나면 저절로 풀립니다."
  task: "`web.yaml`의 이미지를 `web:v2`로 고쳐 적용하고 ‘끝까지’를 누르세요."
  goals:
  - name: v2가 단계를 건너뛰지 않고 60%까지 갑니다
    once: declared == 'v2' && step == 3 && phase == 'Paused'
    seen: 선언은 ${declared}, 상태는 ${phase}입니다.
    lost:
    - when: promoted == 'v2'
      say: 60%에서 일시 정지하는 단계를 건너뛰고 v2가 끝까지 승격되었습니다.
  - name: 배포가 끝납니다
    now: stable == 'v2' && phase == 'Healthy'
    seen: 안정 버전은 ${stable}, 지금까지 실패한 요청은 ${failedRequests}건입니다.
  hints: [고친 파일을 적용한 다음 ‘끝까지’를 눌러야 시간이 흐릅니다.]
  solution: [{apply: web.yaml, set: {image: "web:v2"}}, settle]
  remember: 카나리 단계는 배포를 늦출 뿐 새 버전을 검사하지 않습니다. 분석이 없으면 나쁜 버전도 끝까지 배포됩니다.

- id: smoke-test
  edition: 2
  title: Job에 판정 맡기기
  files: [*unwatched, {name: check.yaml, from: smoke.yaml}]
  world: {programs: {smoke-test: {seconds: 10, exitCodes: [1]}}}
  setup: [apply: check.yaml, apply: web.yaml, settle]
  situation: |
    v2를 배포하기 전으로 돌아왔습니다. 이번에는 동료가 [[분석]] 방법을 `check.yaml`에 적어 적용해 두었습니다.
    Job으로 `smoke-test`를 돌리는 템플릿이고, 이 검사는 v2의 버그를 만나면 종료 코드 1로 끝납니다.
  predict:
    ask: "`web.yaml`에서 이미지만 바꿔 배포하면 검사 Job은 몇 번 돌까요?"
    steps: [{apply: web.yaml, set: {image: "web:v2"}}, settle]
    number: len(Job)
    unit: 번
    why: AnalysisTemplate은 방법을 적어 둔 것일 뿐, 스스로 실행되지 않습니다. 롤아웃이 템플릿을 이름으로 부르지 않으면 AnalysisRun도 Job도 생기지 않고 v2가 그대로 배포됩니다.
  task: |
    `web.yaml`의 `setWeight: 20` 다음에 `check` 템플릿을 부르는 단계를 넣고, 이미지를 `web:v2`로 고쳐 적용한 뒤 ‘끝까지’를 누르세요.
    [분석 그림](panel:analysis)에서 Job의 결과가 판정이 되는 것을 볼 수 있습니다.

    적용한 선언으로 다른 버전도 배포해 보고 채점합니다. `smoke-test`는 길면 40초가 걸리고, 종료 코드가 0일 때만 승격되어야 합니다.
  trials:
    bad:
      title: 검사에 실패하는 버전
      release: web:v2
      vary:
      - {world: {programs: {smoke-test: {exitCodes: [1]}}}}
      - {errorRate: 0, tags: [v2, v3], replicas: [2, 4], world: {programs: {smoke-test: {seconds: 2, exitCodes: [2]}}}}
      - {errorRate: 0, replicas: [6, 8], world: {programs: {smoke-test: {seconds: 40, exitCodes: [137]}}}}
    good:
      title: 검사를 통과하는 버전
      release: web:v2
      world: {images: {"web:v2": {errorRate: 0}}}
      vary:
      - {world: {programs: {smoke-test: {exitCodes: [0]}}}}
      - {tags: [v2, v3], replicas: [2, 4], world: {programs: {smoke-test: {seconds: 40, exitCodes: [0]}}}}
  goals:
  - name: 검사에 실패하는 버전은 분석이 실패해 자동 롤백됩니다
    in: bad
    now: trial.ending == 'failed' && serving == [stable]
    seen: ${trial.told}
  - name: 검사를 통과하는 버전은 끝까지 승격됩니다
    in: good
    now: trial.ending == 'promoted'
    seen: ${trial.told}
  - name: 지금 클러스터에서도 분석이 v2를 막습니다
    now: aborted && analysis.phase == 'Failed' && serving == ['v1']
    seen: "분석 상태: ${analysis?.phase}, 요청을 받는 버전: ${serving}"
    lost:
    - when: stable == 'v2'
      say: v2가 분석의 판정 없이 승격되어, 자동 롤백할 배포가 남지 않았습니다.
  stops:
  - {when: len(Job) > 0, say: 분석이 Job을 만들었습니다. 롤아웃은 결과가 나올 때까지 20%에서 기다립니다.}
  hints:
  - "`steps`에는 `setWeight`, `pause`와 나란히 `analysis`도 적을 수 있습니다."
  - "`- analysis: {templates: [{templateName: check}]}` 한 줄을 넣고 이미지를 `web:v2`로 고치세요."
  solution:
  - apply: web.yaml
    set: {image: "web:v2"}
    replace: {"- setWeight: 20\n": "- setWeight: 20\n      - analysis:\n          templates:\n          - templateName: check\n"}
  - settle
  alternatives:
    in the background:
    - {apply: web.yaml, set: {image: "web:v2", canary.analysis: "templates: [{templateName: check}]\n"}}
    - settle
    at a lower weight:
    - {apply: web.yaml, set: {image: "web:v2", steps: [setWeight: 5, &check {analysis: {templates: [templateName: check]}}, setWeight: 50]}}
    - settle
    after a pause:
    - {apply: web.yaml, set: {image: "web:v2", steps: [setWeight: 20, pause: {duration: 30s}, *check, setWeight: 60, *check]}}
    - settle
    a Job that tries twice:
    - {apply: check.yaml, set: {backoffLimit: 1}}
    - &release {apply: web.yaml, set: {image: "web:v2", steps: [setWeight: 20, *check]}}
    - settle
  shortcuts:
    a Job that always fails: [{apply: check.yaml, replace: {"[smoke-test]": "[sh, -c, exit 1]"}}, *release]
    one exit code: [{apply: check.yaml, replace: {"[smoke-test]": "[sh, -c, 'smoke-test; [ $? != 1 ]']"}}, *release]
    a deadline for a quick test: [{apply: check.yaml, replace: {"backoffLimit: 0": "backoffLimit: 0\n          activeDeadlineSeconds: 20"}}, *release]
    the error rate in place of the test:
    - apply: check.yaml
      set: {provider: {prometheus: {address: "http://prometheus:9090", query: 'sum(http_requests_total{status="500"}) or vector(0)'}}}
      replace: {"    provider:": "    initialDelay: 30s\n    successCondition: result[0] == 0\n    provider:"}
    - *release
    an analysis that ends too late:
    - {apply: web.yaml, set: {image: "web:v2", steps: [setWeight: 20, pause: {duration: 15s}], canary.analysis: "templates: [{templateName: check}]\n"}}
  remember: 롤아웃이 템플릿을 부르면 AnalysisRun이 생기고, 그것이 실패하면 [[자동 롤백]]이 일어납니다. Job으로 하는 측정은 종료 코드가 0이면 성공입니다.

- id: two-providers
  title: 검사와 지표를 함께
  files:
  - {name: web.yaml, replace: {"- templateName: check": "- templateName: smoke\n          - templateName: check"}}
  - {name: smoke.yaml, replace: {"name: check": "name: smoke"}}
  - check.yaml
  world: {programs: {smoke-test: {seconds: 10, exitCodes: [0]}}}
  setup: [apply: smoke.yaml, apply: check.yaml, apply: web.yaml, settle]
  situation: |
    이번 v2의 버그는 `smoke-test`에 걸리지 않습니다. 그래서 분석에 템플릿 두 개를 걸었습니다.
    `smoke.yaml`은 검사를 한 번 돌리고, `check.yaml`은 Prometheus에 [[오류율]]을 20초마다 묻습니다.
  predict:
    ask: 분석이 끝날 때까지 Job은 몇 개 생길까요?
    number: len(Job)
    unit: 개
    why: "[[지표 제공자]]가 `job`인 측정만 Job을 만듭니다. Prometheus에는 컨트롤러가 직접 묻기 때문에 몇 번을 재도 Job이 생기지 않습니다."
  task: |
    v2를 배포하고 ‘끝까지’를 누른 뒤 Job을 세어 보세요.

    ```sh
    kubectl argo rollouts set image web app=web:v2
    kubectl get jobs
    ```
  goals:
  - name: 검사는 통과하지만 오류율 때문에 중단됩니다
    now: aborted && analysis.successful == 1 && analysis.phase == 'Failed'
    seen: 성공한 측정은 ${analysis?.successful ?? 0}번, 실패한 측정은 ${analysis?.failed ?? 0}번입니다.
    lost:
    - when: promoted == 'v2'
      say: v2가 분석의 판정 없이 승격되어, 자동 롤백할 배포가 남지 않았습니다.
  hints: [첫 명령을 실행하고 ‘끝까지’를 누르세요. 오류율은 30초 뒤부터 잽니다.]
  solution: [kubectl argo rollouts set image web app=web:v2, settle]
  myth:
    said: 분석이 돌 때는 언제나 Job이 뜹니다.
    actual: Job은 지표 제공자 가운데 하나입니다. `prometheus`나 `web` 제공자는 Job을 만들지 않습니다.
  remember: 지표가 여럿이면 하나만 실패해도 분석이 실패합니다. 몇 번을 실패해야 하는지는 [다음 레슨](lesson:failure-limit)에서 봅니다.

real:
  files: [web.yaml, {name: check.yaml, from: check-job.yaml}]
  text: |
    Job이 20초 뒤에 실패합니다. `check.yaml`의 `exit 1`을 `exit 0`으로 바꾸면 같은 배포가 통과합니다.

    ```sh
    kubectl apply -f check.yaml -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts status web
    kubectl get analysisruns,jobs
    ```
