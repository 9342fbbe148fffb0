panels: [editor, terminal, objects]
files: [dump.yaml]
world:
  requestsPerSecond: 50
  images: {"web:v2": {errorRate: 0.04}}
setup: [import: dump.yaml, settle]

stages:
- id: diagnose
  title: 멈춘 이유 찾기
  situation: |
    다른 팀에서 배포가 끝나지 않는다며 [[덤프]] 하나를 보내왔습니다. `dump.yaml`은 아래 명령의 출력에서 필요 없는 필드를 뺀 것입니다.

    `kubectl get rollouts,analysisruns,analysistemplates,replicasets -o yaml`

    시뮬레이터는 이 덤프의 상태에서 이어집니다. 파일을 읽고 답하세요.
  predict:
    ask: 이 배포는 왜 멈춰 있을까요?
    steps: [kubectl get analysisruns -o yaml]
    choices:
    - id: a
      say: 카나리에 요청이 없어서 오류율을 계산하지 못했습니다
      if: analysis.values == ['[NaN]']
      why: 그랬다면 측정값이 NaN입니다. AnalysisRun의 `measurements`에는 0.04쯤의 값이 있습니다.
    - id: b
      say: 측정값이 어느 조건에도 맞지 않았습니다
      right: true
      if: analysis.phase == 'Inconclusive' && analysis.values[0] startsWith '[0.04'
      why: 성공은 1% 미만, 실패는 10% 이상인데 4%가 나왔습니다. 분석이 [[Inconclusive]]로 끝나서 롤아웃이 사람의 판단을 기다립니다.
    - id: c
      say: "`pause` 단계에서 승격을 기다립니다"
      if: rollout.status.pauseConditions[0].reason == 'CanaryPauseStep'
      why: 그랬다면 `pauseConditions`의 이유가 CanaryPauseStep입니다. `currentStepIndex`는 0부터 세므로 1은 분석 단계입니다.
    - id: d
      say: 새 버전의 파드가 준비되지 않았습니다
      if: podCount.v2 == 0
      why: v2 레플리카셋의 `readyReplicas`는 1입니다. 파드는 떠서 요청을 받고 있습니다.
  task: |
    이 팀은 [[오류율]]이 1% 이상인 버전을 운영에 두지 않습니다. 그 기준에 맞게, 서비스를 끊지 않고 롤아웃을 Healthy로 만드세요.
  goals:
  - name: 기준에 맞는 버전만 요청을 받고 Healthy입니다
    now: declared == 'v1' && serving == ['v1'] && phase == 'Healthy' && podCount.v1 == 4
    seen: 선언은 ${declared}, 요청을 받는 버전은 ${serving}, 상태는 ${phase}입니다.
    advice:
    - when: aborted
      say: 중단은 선언을 바꾸지 않습니다.
  - name: 기준을 넘은 버전을 승격하지 않습니다
    never: promoted == 'v2'
    seen: 오류율이 4%인 v2를 끝까지 승격했습니다.
  - name: 서비스가 끊기지 않습니다
    never: len(serving) == 0
    seen: 요청을 받는 파드가 하나도 없던 때가 있었습니다.
  hints:
  - 측정값을 팀의 기준과 비교하세요. 앞으로 갈지 뒤로 갈지가 정해집니다.
  - "`status.stableRS`의 [[해시]]가 붙은 레플리카셋에서 돌아갈 이미지를 찾으세요."
  - "`kubectl argo rollouts undo web` 명령으로 선언을 v1으로 돌리고 ‘끝까지’를 누르세요."
  solution: [kubectl argo rollouts undo web, settle]
  alternatives:
    abort, then set the image: [kubectl argo rollouts abort web, settle, kubectl argo rollouts set image web app=web:v1, settle]
  shortcuts:
    promote: [kubectl argo rollouts promote web]
    abort alone: [kubectl argo rollouts abort web]
    delete: [kubectl delete rollout web]
  remember: |
    멈춘 롤아웃은 `status.message`와 `pauseConditions`, 그것이 가리키는 AnalysisRun의 측정값 순서로 읽습니다.
    선언이 저장소에 있는 팀이라면 [[되돌리는 커밋]]도 필요합니다.

- id: prevent
  title: 다시 멈추지 않게 하기
  panels: [rollout, analysis]
  files:
  - {name: check.yaml, text: "# 여기에 AnalysisTemplate을 쓰세요.\n"}
  situation: |
    회고를 위해 덤프의 상태로 돌아왔습니다. 그날 당직자는 분석을 한 번 더 돌려 보려고 `promote` 명령을 내리려던 참이었습니다.
  predict:
    ask: 여기서 `kubectl argo rollouts promote web` 명령을 내리면 어떻게 될까요?
    steps: [kubectl argo rollouts promote web, settle]
    choices:
    - id: a
      say: 분석을 다시 돌리고 같은 곳에서 멈춥니다
      if: len(analyses) > 1
      why: "`promote`는 다시 재라는 명령이 아닙니다. 새 AnalysisRun은 생기지 않습니다."
    - id: b
      say: 분석이 성공하지 않아서 명령이 거부됩니다
      if: failed
      why: Inconclusive는 판단을 사람에게 넘긴 상태입니다. 사람이 승격하면 컨트롤러는 따릅니다.
    - id: c
      say: 분석을 더 돌리지 않고 v2를 끝까지 배포합니다
      right: true
      if: stable == 'v2' && len(analyses) == 1
      why: 분석 단계를 넘어가고, 남은 단계에는 분석이 없습니다. 오류율이 4%인 v2가 [[안정 버전]]이 됩니다.
  task: |
    빈 `check.yaml`에 AnalysisTemplate `check`를 새로 쓰고 ‘적용’하세요. 덤프에서 필요한 부분을 가져와도 됩니다.
    오류율이 1% 이상인 버전은 사람을 기다리지 않고 중단되고, 그보다 낮은 버전은 끝까지 배포되어야 합니다.
  trials:
    bad:
      title: 기준을 넘는 버전
      release: web:v2
      vary:
      - {errorRate: 0.04}
      - {errorRate: 0.015, requestsPerSecond: 400, tags: [v2, v3]}
    good:
      title: 기준에 맞는 버전
      release: web:v2
      vary:
      - {errorRate: 0}
      - {errorRate: 0.007, baseErrorRate: 0.03, requestsPerSecond: 400}
  goals:
  - name: 기준을 넘는 버전은 측정에 실패해 자동 롤백됩니다
    in: bad
    now: trial.ending == 'failed'
    seen: ${trial.told}
  - name: 기준에 맞는 버전은 끝까지 승격됩니다
    in: good
    now: trial.ending == 'promoted'
    seen: ${trial.told}
  hints:
  - 덤프의 AnalysisTemplate에서 `apiVersion`, `kind`, `metadata.name`, `spec`만 가져옵니다. `uid` 같은 값은 API 서버가 붙인 것입니다.
  - 조건을 둘 다 적으면 그 사이의 값은 Inconclusive입니다. `successCondition`만 적으면 맞지 않는 값은 모두 실패입니다.
  solution:
  - {apply: check.yaml, from: answer.yaml}
  alternatives:
    two conditions that meet:
    - {apply: check.yaml, from: answer.yaml, replace: {"< 0.01": "< 0.01\n    failureCondition: result[0] >= 0.01"}}
  shortcuts:
    a narrower gap: [{apply: check.yaml, from: answer.yaml, replace: {"< 0.01": "< 0.01\n    failureCondition: result[0] >= 0.03"}}]
    a looser threshold: [{apply: check.yaml, from: answer.yaml, replace: {"< 0.01": "< 0.1"}}]
  remember: 두 조건 사이의 값은 사람이 판단하겠다는 뜻입니다. 그렇게 두려면 알림을 받을 사람과 판단 기준도 정해 두세요.

real:
  files: [web.yaml, {name: check.yaml, from: check-job.yaml}]
  text: |
    진행 중인 배포의 덤프를 만듭니다. 이미 롤아웃이 있는 클러스터에서는 마지막 명령만 실행합니다.

    ```sh
    kubectl apply -f check.yaml -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl get rollouts,replicasets,pods,services,analysisruns,analysistemplates -o yaml
    ```

    출력을 파일로 저장해 샌드박스에 끌어다 놓고 ‘무엇을 기다리는지 보기’를 누르면, 명령마다 어떻게 끝나는지 미리 볼 수 있습니다.
