panels: [gap, rollout, terminal]
files:
- name: web.yaml
  set:
    steps: |
      - setWeight: 20
      - pause: {}
      - setWeight: 60
      - pause: {duration: 30s}
world: {requestsPerSecond: 50}
setup: [apply: web.yaml, settle]

stages:
- id: pause
  title: 조금만 배포하기
  situation: |
    `web`이 v1 파드 다섯 개로 돌고 있습니다. [[카나리]] 배포는 [[새 버전]]을 한꺼번에 배포하지 않고 `steps`에 적은 [[단계]]를 차례로 밟습니다.
    `setWeight`는 새 버전의 몫인 [[가중치]]를 정하고, `pause`는 배포를 [[일시 정지]]합니다.
  predict:
    ask: 이미지를 v2로 바꾸고 20분 동안 내버려 두면 v2 파드는 몇 개일까요?
    steps: [{apply: web.yaml, set: {image: "web:v2"}}, 20m]
    number: podCount.v2
    unit: 개
    why: "`duration`이 없는 `pause: {}`는 사람이 승격할 때까지 기다립니다. 일시 정지 중에는 제한 시간도 세지 않으므로 20%에 머물고, 두 버전이 함께 요청을 받습니다."
  task: "`web.yaml`의 이미지를 `web:v2`로 고쳐 적용하고, 일시 정지할 때까지 ‘다음 변화’를 누르세요."
  goals:
  - name: v2 파드 하나를 띄우고 일시 정지합니다
    now: phase == 'Paused' && podCount.v2 == 1 && podCount.v1 == 4
    seen: "상태: ${phase}, v2 파드: ${podCount.v2 ?? 0}개"
    lost:
    - when: promoted == 'v2'
      say: v2가 끝까지 승격되어, 일시 정지할 단계가 남지 않았습니다.
  hints: ["`image: web:v1` 줄을 고칩니다. [[파드 템플릿]]이 바뀌어야 배포가 시작됩니다.", 적용한 뒤에는 ‘다음 변화’를 눌러야 시간이 흐릅니다.]
  solution: [{apply: web.yaml, set: {image: "web:v2"}}, settle]
  alternatives:
    set image: [kubectl argo rollouts set image web app=web:v2, settle]
  honest: [delete-analysis]
  remember: Paused는 고장이 아닙니다. 선언에 적은 대로 사람을 기다리는 상태입니다.

- id: promote
  title: 승격하기
  from: pause
  situation: |
    v2 파드에 문제가 없어 보입니다. 일시 정지한 배포를 다음 단계로 넘기는 일을 [[승격]]이라고 합니다.
    남은 단계는 `setWeight: 60`과 30초짜리 `pause`입니다.
  predict:
    ask: "`promote` 명령을 한 번 내리고 기다리면 어떻게 될까요?"
    choices:
    - {id: a, say: 남은 단계를 건너뛰고 곧바로 100%가 됩니다, if: seconds < 30, why: "그것은 `promote --full`입니다. 그냥 `promote`는 지금의 일시 정지만 풉니다."}
    - {id: b, say: 60%에서 30초 머문 뒤 100%가 됩니다, right: true, if: stable == 'v2' && seconds >= 30, why: "마지막 단계가 끝나면 `setWeight: 100`을 적지 않아도 끝까지 갑니다."}
    - {id: c, say: 60%에서 일시 정지하고 승격을 또 기다립니다, if: phase == 'Paused', why: "이번 `pause`에는 `duration`이 있어서 스스로 풀립니다."}
  task: |
    아래 명령을 실행하고, v2가 [[안정 버전]]이 될 때까지 ‘다음 변화’를 누르세요.

    ```sh
    kubectl argo rollouts promote web
    ```
  goals:
  - name: 60%에서 일시 정지합니다
    once: phase == 'Paused' && step == 3 && podCount.v2 == 3
    seen: "상태: ${phase}, v2 파드: ${podCount.v2 ?? 0}개"
    lost:
    - when: promoted == 'v2'
      say: 60%에서 일시 정지하는 단계를 건너뛰고 v2가 끝까지 승격되었습니다.
    - when: rollout == nil
      say: 롤아웃이 지워져서 진행하던 배포도 함께 사라졌습니다.
  - name: v2가 안정 버전이 됩니다
    now: stable == 'v2' && phase == 'Healthy'
    seen: 안정 버전은 ${stable}, 상태는 ${phase}입니다.
  stops:
  - when: phase == 'Paused' && step == 3 && podCount.v2 == 3
    say: 다섯 개 가운데 세 개가 v2입니다. 이번 일시 정지는 30초 뒤에 스스로 풀립니다.
  hints: [‘끝까지’를 누르면 다음 살펴볼 곳까지 한 번에 갑니다., "`--full`을 붙이면 60% 단계를 건너뜁니다. 붙이지 마세요."]
  solution: [kubectl argo rollouts promote web, settle]
  shortcuts:
    promote twice: [kubectl argo rollouts promote web, reconcile: 1, kubectl argo rollouts promote web, reconcile: 1, kubectl argo rollouts promote web]
  remember: "`promote`는 일시 정지 하나를 풀고, `promote --full`은 남은 단계를 모두 건너뜁니다. 새 버전은 끝까지 간 뒤에야 안정 버전이 됩니다."

real:
  files: [web.yaml]
  text: |
    ```sh
    kubectl apply -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts get rollout web --watch
    ```

    Paused가 되면 다른 터미널에서 승격합니다.

    ```sh
    kubectl argo rollouts promote web
    ```
