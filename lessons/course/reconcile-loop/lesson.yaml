panels: [rollout, timeline, objects]
files:
- name: web.yaml
  set:
    replicas: 3
    steps: |
      - setWeight: 20
      - pause: {}
world: {podStartSeconds: 5}

stages:
- id: first-deploy
  title: 롤아웃이 파드가 되기까지
  situation: |
    클러스터가 비어 있습니다. `web.yaml`에는 파드 세 개짜리 [[롤아웃]]이 있고, [[단계]]는 새 버전을 20%만 배포한 뒤 일시 정지하도록 적었습니다.

    [[컨트롤러]]는 순서가 적힌 스크립트를 돌리지 않습니다. 깨어날 때마다 선언과 현재 상태를 비교해 지금 할 일만 합니다. 이것이 [[조정]]입니다.
  predict:
    ask: 이 파일을 처음 적용하면 어디까지 진행될까요?
    choices:
    - {id: a, say: 레플리카셋만 만들고 승격을 기다립니다, if: len(pods) == 0, why: 승격은 일시 정지한 배포를 다음으로 넘길 때만 필요합니다. 배포는 적용만 하면 시작됩니다.}
    - {id: b, say: 파드 하나를 띄우고 승격을 기다립니다, if: phase == 'Paused', why: 단계는 안정 버전과 새 버전을 나누는 방법입니다. 첫 배포에는 나눌 안정 버전이 없습니다.}
    - {id: c, say: 파드 세 개를 모두 띄우고 Healthy가 됩니다, right: true, if: phase == 'Healthy' && 'RolloutPaused' not in events, why: 첫 배포는 단계와 분석을 모두 건너뜁니다. 단계는 두 번째 배포부터 쓰입니다.}
  task: |
    `web.yaml`을 적용한 뒤 ‘조정 한 번’을 여러 번 누르세요. [타임라인](panel:timeline)에서 누가 깨어나 무엇을 바꾸는지 따라가 보세요.
  goals:
  - name: 롤아웃 컨트롤러가 레플리카셋을 만듭니다
    once: len(replicaSets) == 1
    seen: 레플리카셋은 ${len(replicaSets)}개입니다.
  - name: 레플리카셋 컨트롤러가 파드 세 개를 만듭니다
    once: len(pods) == 3
    seen: 파드는 ${len(pods)}개입니다.
  - name: 파드가 준비되어 롤아웃이 Healthy가 됩니다
    now: phase == 'Healthy' && podCount.v1 == 3
    seen: "롤아웃 상태: ${phase}"
  stops:
  - when: len(replicaSets) == 1
    say: 레플리카셋이 파드 0개로 생겼습니다. 파드 수는 다음 조정이 정합니다.
  - when: len(pods) == 3
    say: 파드를 만든 것은 롤아웃 컨트롤러가 아니라 레플리카셋 컨트롤러입니다.
  hints: [적용은 선언을 저장할 뿐입니다. 조정을 진행해야 오브젝트가 생깁니다., 아무것도 하지 않는 조정도 있습니다. 기다리는 이유를 읽고 계속 누르세요.]
  solution: [apply: web.yaml, settle]
  honest: [promote-full, delete-analysis]
  remember: 롤아웃 컨트롤러는 레플리카셋을, 레플리카셋 컨트롤러는 파드를 만듭니다. 둘은 서로를 호출하지 않고, 상대가 바꾼 오브젝트를 보고 깨어납니다.

- id: delete-pod
  title: 파드 하나 지우기
  from: first-deploy
  situation: 배포가 끝나 모든 컨트롤러가 쉬고 있습니다. 선언은 건드리지 않고 [[파드]] 하나만 지워 봅니다.
  predict:
    ask: 파드 하나를 지우면 어떻게 될까요?
    choices:
    - {id: a, say: 파일을 다시 적용할 때까지 두 개로 남습니다, if: podCount.v1 == 2, why: 선언은 한 번 실행하고 끝나는 명령이 아닙니다. 어긋날 때마다 컨트롤러가 다시 맞춥니다.}
    - {id: b, say: 같은 리비전의 파드가 하나 생깁니다, right: true, if: "'SuccessfulCreate' in events && 'ScalingReplicaSet' not in events", why: 레플리카셋의 선언은 여전히 세 개이므로 레플리카셋 컨트롤러가 하나를 채웁니다. 롤아웃 컨트롤러는 수를 다시 세어 status에 적을 뿐입니다.}
    - {id: c, say: 리비전이 오르고 배포가 새로 시작됩니다, if: len(replicaSets) > 1, why: 선언은 바뀌지 않았으므로 새로 배포할 것이 없습니다.}
  task: |
    파드 이름을 확인하고 `kubectl delete pod 이름` 명령으로 하나를 지우세요. 그다음 ‘조정 한 번’이나 ‘다음 변화’를 눌러 누가 반응하는지 보세요.

    ```sh
    kubectl get pods
    ```
  goals:
  - name: 파드가 줄었다가 다시 세 개가 됩니다
    once: [podCount.v1 < 3, podCount.v1 == 3 && phase == 'Healthy']
    seen: 준비된 파드는 ${podCount.v1}개입니다.
  - name: 롤아웃의 replicas 값은 그대로 둡니다
    never: rollout?.spec?.replicas != 3
    seen: "${rollout == nil ? '파드가 아니라 롤아웃을 지웠습니다.' : '롤아웃의 replicas 값을 바꿨습니다.'}"
  hints: ["`kubectl get pods`의 첫 열이 이름입니다.", 새 파드가 준비되기까지 5초가 걸립니다.]
  solution: ["kubectl delete pod ${pods[0].metadata.name} --wait=false", settle]
  shortcuts:
    scale down and up: [kubectl scale rollout web --replicas=2, 10s, kubectl scale rollout web --replicas=3]
  remember: 컨트롤러는 파드가 왜 없어졌는지 따지지 않고, 지금의 파드 수가 선언과 같은지만 봅니다. 그래서 처음 만들 때와 다시 만들 때의 동작이 같습니다.

real:
  files: [web.yaml]
  text: |
    이벤트에서 어느 컨트롤러가 무엇을 했는지 읽습니다.

    ```sh
    kubectl apply -f web.yaml
    kubectl argo rollouts status web
    kubectl delete $(kubectl get pods -l app=web -o name | head -1)
    kubectl get events --sort-by=.metadata.creationTimestamp
    ```
