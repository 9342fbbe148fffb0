panels: [gap, rollout, analysis]
files: [web.yaml, check.yaml]
world:
  requestsPerSecond: 50
  images: {"web:v2": {errorRate: 0.3}}
setup: [apply: check.yaml, apply: web.yaml, settle]

stages:
- id: abort
  title: 나쁜 버전 배포하기
  situation: |
    쇼핑몰의 `web`이 v1 파드 다섯 개로 돌고 있습니다. 오늘 배포할 v2에는 요청의 30%가 실패하는 버그가 있습니다.
    다행히 [[카나리]] 20% 다음에 오류율을 재는 [[분석]]이 있습니다.

    [맨 위 그림](panel:gap)은 선언한 버전과 요청을 받는 버전을 나란히 보여 줍니다. 지금은 둘 다 v1입니다.
  predict:
    ask: 분석이 실패해서 [[자동 롤백]]이 끝나면 `spec.template`의 이미지는 무엇일까요?
    choices:
    - id: a
      say: v1으로 돌아가 있습니다
      if: declared == 'v1'
      why: 롤백이라는 이름과 달리 컨트롤러는 `spec.template`을 고치지 않습니다. 돌아간 것은 파드와 요청뿐입니다.
    - id: b
      say: v2가 적혀 있습니다
      right: true
      if: declared == 'v2' && serving == ['v1']
      why: 컨트롤러는 `status.abort`를 켜고 카나리 파드를 내릴 뿐입니다. 선언은 v2인데 요청은 v1이 받습니다.
    - id: c
      say: 롤아웃이 삭제되어 남지 않습니다
      if: rollout == nil
      why: 롤아웃은 Degraded 상태로 남아서 v1 파드를 계속 관리합니다.
  task: |
    `web.yaml`의 이미지를 `web:v2`로 고쳐 적용하고 ‘끝까지’를 누르세요. 도중에 멈추면 설명을 읽고 다시 누르세요.
  goals:
  - name: v2가 요청을 받기 시작합니다
    once: "'v2' in serving"
    seen: 선언은 ${declared}, 요청을 받는 버전은 ${serving}입니다.
  - name: 분석이 실패해서 배포가 중단됩니다
    once: aborted && analysis?.phase == 'Failed'
    seen: "분석 상태: ${analysis?.phase}, 실패한 측정: ${analysis?.failed ?? 0}번"
    advice:
    - when: aborted
      say: 분석이 판정하기 전에 직접 중단했습니다. 재시도 버튼으로 배포를 다시 시작하세요.
  - name: 요청이 모두 v1으로 돌아옵니다
    now: aborted && serving == ['v1'] && podCount.v1 == 5
    seen: 롤아웃은 ${phase} 상태이고 요청을 받는 버전은 ${serving}입니다.
    lost:
    - when: promoted == 'v2'
      say: v2가 분석의 판정 없이 승격되어, 자동 롤백할 배포가 남지 않았습니다.
  stops:
  - when: "'v2' in serving && promoted == 'v1' && step < 2"
    say: v2 파드가 요청을 받기 시작했습니다. 곧 첫 측정이 나옵니다.
  - when: analysis?.failed == 2 && analysis.phase == 'Running'
    say: 측정이 두 번 실패했습니다. 한 번 더 실패하면 중단됩니다.
  hints:
  - "편집기에서 `image: web:v1` 줄을 찾으세요. 고친 뒤에 적용해야 클러스터에 전달됩니다."
  - 적용만 해서는 시간이 흐르지 않습니다. ‘끝까지’를 누르세요.
  solution:
  - {apply: web.yaml, set: {image: "web:v2"}}
  - settle
  alternatives:
    set image: [kubectl argo rollouts set image web app=web:v2, settle]
  shortcuts:
    abort by hand: [{apply: web.yaml, set: {image: "web:v2"}}, 10s, kubectl argo rollouts abort web]
  myth:
    said: 자동 롤백이 일어나면 모든 것이 배포 전으로 돌아갑니다.
    actual: 요청은 v1으로 돌아왔지만 선언은 v2입니다. [맨 위 그림](panel:gap)의 두 칸이 어긋난 채로 남습니다.
  remember: 자동 롤백은 트래픽을 되돌립니다. 선언은 사람이 직접 되돌려야 합니다.

- id: restore
  title: 선언 되돌리기
  from: abort
  situation: |
    오류는 사라졌지만 [롤아웃](panel:rollout)은 Degraded 상태입니다. 선언이 v2인 한 기다려도 풀리지 않습니다.
  predict:
    ask: 선언을 v1으로 되돌리면 어떻게 될까요?
    choices:
    - id: a
      say: 20%부터 분석까지 거친 뒤 Healthy가 됩니다
      if: len(analyses) > 1
      why: 단계는 새 버전을 검증하는 절차입니다. v1은 이미 [[안정 버전]]이라서 검증할 것이 없습니다.
    - id: b
      say: 파드를 모두 새로 띄운 뒤 Healthy가 됩니다
      if: len(replicaSets) > 2 || peakPods > 5
      why: 파드 템플릿이 같으면 [[해시]]도 같습니다. 돌고 있는 레플리카셋을 그대로 씁니다.
    - id: c
      say: 지금 있는 파드로 바로 Healthy가 됩니다
      right: true
      if: len(analyses) == 1 && peakPods == 5 && seconds < 5
      why: 선언이 [[안정 버전]]과 같아졌으므로 컨트롤러가 단계를 모두 건너뜁니다.
  task: |
    서비스를 끊지 않고 롤아웃을 Healthy로 만드세요. 고친 뒤에는 ‘다음 변화’를 눌러 확인합니다. `web.yaml`을 다시 적용해도 v2가 배포되지 않아야 합니다.
  goals:
  - name: 클러스터의 선언이 v1이고 Healthy입니다
    now: declared == 'v1' && phase == 'Healthy'
    seen: 선언은 ${declared}, 상태는 ${phase}입니다.
  - name: 파일의 선언도 v1입니다
    now: written == 'v1'
    seen: 마지막으로 저장한 web.yaml의 버전은 ${written}입니다.
  - name: v1이 끊기지 않고 요청을 받습니다
    never: "'v1' not in serving"
    seen: 요청을 받는 v1 파드가 모두 사라졌습니다.
  hints:
  - "`retry`는 같은 v2를 한 번 더 배포할 뿐입니다. 바꿔야 하는 것은 `spec.template`입니다."
  - "[[undo]] 명령은 클러스터의 선언만 고칩니다. 파일에는 v2가 남습니다."
  - "`web.yaml`의 이미지를 `web:v1`으로 고쳐 적용하고 ‘다음 변화’를 누르세요."
  solution:
  - {apply: web.yaml, set: {image: "web:v1"}}
  - settle
  alternatives:
    undo, then the file: [kubectl argo rollouts undo web, settle, {apply: web.yaml, set: {image: "web:v1"}}, settle]
  shortcuts:
    retry: [kubectl argo rollouts retry rollout web]
    promote in full: [kubectl argo rollouts promote web --full]
    undo alone: [kubectl argo rollouts undo web]
    delete and create: [kubectl delete rollout web, 10s, {apply: web.yaml, set: {image: "web:v1"}}]
  remember: |
    롤백은 선언까지 되돌려야 끝납니다. 선언이 저장소에 있다면 [[되돌리는 커밋]]이 필요합니다.
    그 경우는 [GitOps와 자동 롤백](lesson:synced-but-degraded)에서 다룹니다.

real:
  files: [web.yaml, {name: check.yaml, from: check-job.yaml}]
  text: |
    Prometheus가 없어도 되도록, 20초 뒤에 실패하는 Job으로 분석을 대신합니다.

    ```sh
    kubectl apply -f check.yaml -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts get rollout web --watch
    ```

    Degraded가 되면 선언에 남은 이미지를 확인하고 되돌립니다.

    ```sh
    kubectl get rollout web -o jsonpath='{.spec.template.spec.containers[0].image}'
    kubectl apply -f web.yaml
    ```
