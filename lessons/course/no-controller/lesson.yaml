panels: [gap, rollout, workflow, world]
files:
- {name: web.yaml, set: {steps: "- setWeight: 20\n- analysis:\n    templates:\n    - templateName: check\n"}}
- hello.yaml
- {name: check.yaml, from: check-job.yaml, set: {spec.args: null}}
world:
  requestsPerSecond: 50
  images: {"web:v2": {errorRate: 0.3}}
setup: [apply: check.yaml, stop: [analysis, workflows, rollouts]]

stages:
- id: accepted
  title: 적용만 하면
  panels: [gap, rollout, workflow]
  situation: |
    이 연습용 클러스터에는 Argo를 설치했지만 [[컨트롤러]]는 꺼 두었습니다.
    `web.yaml`은 파드 다섯 개짜리 [[롤아웃]]이고, `hello.yaml`은 컨테이너 하나를 돌리는 [[워크플로]]입니다.
  predict:
    ask: 두 파일을 적용하면 어떻게 될까요?
    choices:
    - id: a
      say: 컨트롤러가 없다며 거부됩니다
      if: failed
      why: "파일을 받는 [[API 서버]]는 컨트롤러가 켜져 있는지 확인하지 않습니다."
    - id: b
      say: 저장만 되고 파드는 생기지 않습니다
      right: true
      if: "!failed && len(pods) == 0"
      why: 적용은 [[선언]]을 저장하는 일입니다. 그 선언을 읽을 컨트롤러가 없으니 `status`도 비어 있습니다.
    - id: c
      say: 파드는 뜨고 Argo의 부가 기능만 빠집니다
      if: len(pods) > 0
      why: 쿠버네티스는 롤아웃이 무엇인지 모릅니다. 파드를 띄울 레플리카셋부터 Argo의 컨트롤러가 만듭니다.
  task: |
    아래 두 명령을 차례로 눌러 실행하세요. 편집기에서 파일마다 ‘적용’을 눌러도 됩니다.

    ```sh
    kubectl apply -f web.yaml
    kubectl apply -f hello.yaml
    ```
  goals:
  - name: 롤아웃이 클러스터에 저장됩니다
    now: rollout != nil
    seen: 클러스터에 롤아웃이 없습니다.
  - name: 워크플로가 클러스터에 저장됩니다
    now: workflow != nil
    seen: 클러스터에 워크플로가 없습니다.
  hints:
  - ‘적용’은 지금 열려 있는 파일 하나만 적용합니다. 편집기 위의 탭으로 파일을 바꾸세요.
  solution: [apply: web.yaml, apply: hello.yaml]
  shortcuts:
    only one file: [apply: web.yaml]
  remember: "`created`는 저장했다는 뜻일 뿐입니다. 선언대로 되는지는 컨트롤러가 읽은 뒤에야 알 수 있습니다."

- id: switch-on
  title: 하나씩 켜기
  from: accepted
  mayChange: [controllers]
  situation: |
    선언 두 개가 저장된 채 기다리고 있습니다. [환경](panel:world)에서 컨트롤러를 하나씩 켤 수 있습니다.
  predict:
    ask: 파일을 다시 적용하지 않고 롤아웃 컨트롤러만 켜면 어떻게 될까요?
    when: phase == 'Healthy'
    choices:
    - id: a
      say: 롤아웃의 파드만 뜹니다
      right: true
      if: podCount.v1 == 5 && workflow.phase == nil
      why: 롤아웃 컨트롤러가 저장된 선언을 읽고 [[조정]]을 시작합니다. 워크플로는 맡은 일이 아닙니다.
    - id: b
      say: 다시 적용할 때까지 그대로입니다
      if: len(pods) == 0
      why: 컨트롤러는 명령을 전달받지 않고 저장된 선언을 읽습니다. 늦게 켜져도 밀린 일을 찾아서 합니다.
    - id: c
      say: 롤아웃과 워크플로가 모두 움직입니다
      if: workflow.phase != nil
      why: 컨트롤러는 자기가 맡은 종류만 봅니다. 워크플로는 워크플로 컨트롤러가 있어야 돕니다.
  task: |
    [환경](panel:world)에서 롤아웃 컨트롤러를 켜고, 파드가 다 뜰 때까지 ‘다음 변화’를 누르세요. 그다음 워크플로 컨트롤러도 켜고 계속 누르세요.
  goals:
  - name: 롤아웃의 파드 다섯 개가 뜹니다
    now: phase == 'Healthy' && podCount.v1 == 5
    seen: 준비된 v1 파드는 ${podCount.v1 ?? 0}개입니다.
  - name: 워크플로가 끝까지 돕니다
    now: workflow?.phase == 'Succeeded'
    seen: "워크플로 상태: ${workflow?.phase}"
  stops:
  - when: phase == 'Healthy' && workflow?.phase == nil
    say: 파드가 다 떴습니다. 워크플로는 아직 status조차 없습니다.
  hints:
  - 컨트롤러를 켠 뒤에도 시간은 멈춰 있습니다. 화면 아래의 ‘다음 변화’를 누르세요.
  solution: [start: rollouts, settle, start: workflows, settle]
  shortcuts:
    apply again: [apply: web.yaml, apply: hello.yaml]
    only one controller: [start: rollouts]
  remember: |
    Argo에는 프로젝트가 4개 있고 저마다 컨트롤러가 따로 있습니다. **Rollouts**는 새 버전을 조금씩 배포하고, **Workflows**는 컨테이너를 순서대로 돌립니다.
    **CD**는 클러스터를 [[저장소]]에 맞추고, **Events**는 웹훅 같은 외부 이벤트를 받아 작업을 시작합니다.

- id: no-analysis
  edition: 2
  title: 판정할 컨트롤러가 없으면
  from: switch-on
  mayChange: [controllers]
  panels: [gap, rollout, analysis, world]
  setup: [{apply: check.yaml, replace: {"exit 1": "exit 0"}}, {apply: web.yaml, set: {image: "web:v2"}}]
  world: {images: {"web:v2": {errorRate: 0}}}
  situation: |
    새 버전인 v2를 방금 적용했습니다. 이 롤아웃에는 v2를 20%만 띄운 뒤 [[분석]]으로 검사하라고 적혀 있습니다.
    v2에는 버그가 없어서 검사를 돌리면 통과합니다.

    그런데 분석 컨트롤러가 아직 꺼져 있습니다.
  predict:
    ask: 이대로 20분이 지나면 v2는 어떻게 될까요?
    steps: [20m]
    when: analysis != nil && settled
    choices:
    - id: a
      say: 배포가 중단되고 내려갑니다
      if: aborted
      why: 분석 결과가 없는 것과 분석이 실패한 것은 다릅니다. 롤아웃은 결과가 나올 때까지 기다립니다.
    - id: b
      say: 분석을 건너뛰고 100%가 됩니다
      if: stable == 'v2'
      why: 분석 결과가 없다고 통과시키지는 않습니다. 롤아웃은 그 단계에서 기다립니다.
    - id: c
      say: 요청의 20%를 받고 있습니다
      right: true
      if: "!aborted && podCount.v2 == 1"
      why: AnalysisRun은 만들어지지만 측정할 컨트롤러가 없습니다. 분석 결과가 없으므로 다음 단계로 넘어가지도, 롤백되지도 않습니다.
  task: |
    먼저 그대로 ‘끝까지’를 눌러 보세요. 그런 다음 [환경](panel:world)에서 분석 컨트롤러를 켜고 다시 누르세요.
  goals:
  - name: v2가 요청을 받기 시작합니다
    once: "'v2' in serving"
    seen: 요청을 받는 버전은 ${serving}입니다.
  - name: 분석을 통과한 v2가 끝까지 배포됩니다
    now: analysis?.phase == 'Successful' && any(values(Job), .status?.succeeded == 1) && stable == 'v2'
    seen: "분석 상태: ${analysis?.phase}, 요청을 받는 버전: ${serving}"
    advice:
    - when: aborted
      say: 배포가 중단되었습니다. 분석 컨트롤러를 켜고 ‘재시도’를 눌러 배포를 다시 시작하세요.
    lost:
    - when: promoted == 'v2' && none(values(Job), .status?.succeeded == 1)
      say: v2가 분석을 거치지 않고 승격되었습니다.
    - when: rollout == nil
      say: 롤아웃이 지워져서 진행하던 배포도 함께 사라졌습니다.
  stops:
  - when: analysis != nil && analysis.phase == nil && settled && !aborted && promoted == 'v1'
    say: AnalysisRun은 생겼지만 아무도 측정하지 않습니다. 더 기다려도 그대로입니다.
  hints:
  - 직접 승격하면 배포는 끝나지만 분석이 판정한 것은 아닙니다. 분석 컨트롤러를 켜세요.
  solution: [settle, start: analysis, settle]
  shortcuts:
    promote by hand: [settle, kubectl argo rollouts promote web --full]
    promote, then switch on: [settle, kubectl argo rollouts promote web, start: analysis]
  remember: |
    분석 단계는 분석 컨트롤러가 결과를 적어야 끝납니다. 실제 클러스터에서는 분석 컨트롤러가 롤아웃 컨트롤러와 한 프로세스에서 돌기 때문에 둘이 함께 켜지고 꺼집니다.

real:
  files: [web.yaml, hello.yaml, check.yaml]
  text: |
    컨트롤러의 파드를 0개로 줄이면 CRD만 남은 클러스터가 됩니다.

    ```sh
    kubectl -n argo-rollouts scale deployment argo-rollouts --replicas=0
    kubectl -n argo scale deployment workflow-controller --replicas=0
    kubectl apply -f check.yaml -f web.yaml -f hello.yaml
    kubectl get rollouts,workflows,pods
    ```

    하나씩 다시 켜면서 파드가 생기는 것을 봅니다.

    ```sh
    kubectl -n argo-rollouts scale deployment argo-rollouts --replicas=1
    kubectl -n argo scale deployment workflow-controller --replicas=1
    kubectl get pods --watch
    ```
