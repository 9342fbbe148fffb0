panels: [terminal, editor]
files:
- name: web.yaml
  set:
    replicas: 2
    steps: |
      - setWeight: 50
      - pause: {duration: 10s}
world: {requestsPerSecond: 10}
setup: [apply: web.yaml, settle]

stages:
- id: image
  title: 끝나지 않는 배포
  world: {images: {"web:2": {fault: ImagePullBackOff}}}
  setup: [{apply: web.yaml, set: {image: "web:2"}}, 30s]
  situation: |
    이 레슨에서는 실제 클러스터에서처럼 `kubectl` 출력으로 원인을 찾습니다. 지금의 v1에 이어 v2를 배포했는데 30초가 지나도 첫 단계가 끝나지 않습니다.

    ```
    READY   STATUS             RESTARTS
    0/1     ImagePullBackOff   0
    1/1     Running            0
    1/1     Running            0
    ```
  predict:
    ask: "`web.yaml`에서 원인이 있는 줄은 어디일까요?"
    line: {file: web.yaml, has: "image: web:2"}
    why: "ImagePullBackOff는 이미지를 받지 못했다는 뜻입니다. 태그가 `v2`가 아니라 `2`로 적혀 있습니다."
  task: |
    파드와 이벤트를 보고 원인을 확인하세요. `web.yaml`을 고쳐 적용하고 ‘다음 변화’를 눌러 v2의 배포를 끝내세요.

    ```sh
    kubectl get pods
    kubectl describe pods
    ```
  goals:
  - &deployed
    name: v2 파드 2개가 준비되고 롤아웃이 Healthy입니다
    now: stable == 'v2' && phase == 'Healthy' && podCount.v2 == 2
    seen: 롤아웃은 ${phase} 상태이고 요청을 받는 버전은 ${serving}입니다.
  hints:
  - 돌고 있는 파드와 뜨지 않는 파드의 `Image` 줄을 비교하세요.
  - 이미지를 `web:v2`로 고쳐 적용하세요.
  solution: [{apply: web.yaml, set: {image: "web:v2"}}, settle]
  alternatives:
    set image: [kubectl argo rollouts set image web app=web:v2, settle]
  shortcuts:
    back to v1: [kubectl argo rollouts undo web]
  honest: [promote-full]
  remember: ImagePullBackOff이면 이미지 이름과 태그, 레지스트리 접근 권한을 확인합니다. API 서버와 롤아웃 컨트롤러는 이미지가 있는지 검사하지 않습니다.

- id: config
  title: 이미지는 맞는데
  files: [{name: settings.yaml, text: "# 필요한 오브젝트를 여기에 적습니다.\n"}]
  setup:
  - {apply: web.yaml, replace: {"web:v1\n": "web:v2\n        envFrom:\n        - configMapRef:\n            name: web-settings\n"}}
  - 30s
  situation: |
    v2는 `LOG_LEVEL=info` 설정을 ConfigMap에서 읽습니다. 스테이징에서는 잘 떴는데 운영에서는 이렇게 멈춰 있습니다.

    ```
    READY   STATUS
    0/1     CreateContainerConfigError
    1/1     Running
    1/1     Running
    ```
  predict:
    ask: 빠진 설정을 클러스터에 만들어 주면 멈춰 있던 파드는 어떻게 될까요?
    steps: [kubectl create configmap web-settings --from-literal=LOG_LEVEL=info, 5s]
    choices:
    - {id: a, say: 기다리던 그 파드가 그대로 시작됩니다, right: true, if: "podCount.v2 == 1 && !any(events, # == 'SuccessfulCreate')", why: kubelet이 컨테이너 만들기를 계속 다시 시도합니다. 실제 클러스터에서는 다음 시도까지 조금 기다립니다.}
    - {id: b, say: 파드를 지워야 새로 뜹니다, if: podCount.v2 == 0, why: "이미 시작한 컨테이너는 환경 변수를 다시 읽지 않지만, 이 컨테이너는 아직 시작한 적이 없습니다."}
    - {id: c, say: 새 레플리카셋의 파드로 바뀝니다, if: len(replicaSets) > 2, why: 파드 템플릿이 그대로이므로 새 배포는 시작되지 않습니다.}
  task: |
    무엇이 없는지 찾아 `settings.yaml`에 작성하고 적용하세요. ‘다음 변화’를 눌러 배포를 끝냅니다.

    ```sh
    kubectl describe pods
    kubectl get configmaps
    ```
  goals:
  - *deployed
  - name: v2가 ConfigMap에서 LOG_LEVEL=info를 읽습니다
    now: any(rollout.spec.template.spec.containers[0].envFrom, ConfigMap[.configMapRef.name].data.LOG_LEVEL == 'info')
    seen: "클러스터의 ConfigMap: ${keys(ConfigMap)}"
  hints:
  - 뜨지 않는 파드의 `Events`에 찾지 못한 이름이 나옵니다.
  - "`apiVersion: v1`, `kind: ConfigMap`, `metadata: {name: web-settings}`, `data: {LOG_LEVEL: info}` 네 줄을 적고 적용하세요."
  solution:
  - apply: settings.yaml
    text: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: web-settings
      data:
        LOG_LEVEL: info
  - settle
  alternatives:
    by a command: [kubectl create configmap web-settings --from-literal=LOG_LEVEL=info, settle]
    over an empty one: ["kubectl patch configmap web-settings -p '{\"data\":{\"LOG_LEVEL\":\"info\"}}' || kubectl create configmap web-settings --from-literal=LOG_LEVEL=info", settle]
  shortcuts:
    optional: [{apply: web.yaml, set: {configMapRef.optional: true}}]
  remember: CreateContainerConfigError이면 환경 변수가 가리키는 ConfigMap과 Secret을 확인합니다. 컨테이너가 시작하지 않았으므로 로그는 없고, 이유는 `describe`에 나옵니다.

- id: crash
  title: 고쳐도 또 멈추는 파드
  setup:
  - apply: web.yaml
    replace:
      "web:v1\n": |
        web:v2
                command: [sh, -c]
                args:
                - |
                  [ "$DB_POOL" -gt 0 ] || { echo "DB_POOL must be 1 or more"; exit 1; }
                  sleep infinity  # 8080 포트에서 도는 서버를 대신합니다.
                env:
                - name: DB_POOL
                  value: "0"
                readinessProbe:
                  tcpSocket: {port: 8080}
                  initialDelaySeconds: 5000
  - 40s
  situation: |
    이번 v2에는 실수가 두 개 있습니다. 정상이라면 v2는 시작하고 5초 뒤부터 요청을 받을 수 있습니다. 지금 파드의 `RESTARTS`는 계속 오르고 있습니다.

    ```
    READY   STATUS
    0/1     CrashLoopBackOff
    1/1     Running
    1/1     Running
    ```
  predict:
    ask: 컨테이너가 죽는 원인만 고치면 1분 뒤에 새 파드는 어떻게 보일까요? `web.yaml`을 읽고 답하세요.
    steps: [&pool {apply: web.yaml, set: {env.value: '"10"'}}, 1m, kubectl get pods]
    choices:
    - {id: a, say: 1/1 Running, if: "'v2' in serving", why: "컨테이너는 살아 있지만 준비 검사를 `initialDelaySeconds`인 5000초 뒤에야 시작합니다."}
    - {id: b, say: 0/1 CrashLoopBackOff, if: printed contains 'CrashLoopBackOff', why: "`readinessProbe`는 컨테이너를 죽이지 않습니다. 다시 시작시키는 것은 `livenessProbe`와 `startupProbe`입니다."}
    - {id: c, say: 0/1 Running, right: true, if: "printed matches '0/1 +Running'", why: "`initialDelaySeconds`의 단위는 밀리초가 아니라 초입니다. 5000초 동안 [[프로브]]를 시작하지 않아 Ready가 되지 않습니다."}
  task: |
    두 실수를 차례로 찾아 `web.yaml`을 고치세요. 적용할 때마다 ‘다음 변화’를 누르고 파드를 다시 봅니다. 준비 검사는 남겨 두어야 합니다.

    ```sh
    kubectl get pods
    kubectl logs $(kubectl get pods | awk '/0\/1/ {print $1}' | head -1)
    kubectl describe pods
    ```
  goals:
  - *deployed
  - name: readinessProbe가 있고 1분 안에 검사를 시작합니다
    now: let probe = rollout.spec.template.spec.containers[0].readinessProbe; probe != nil && (probe.initialDelaySeconds ?? 0) <= 60
    seen: "검사를 시작하기까지의 초: ${rollout?.spec?.template?.spec?.containers?.[0]?.readinessProbe?.initialDelaySeconds}"
  stops:
  - when: seconds > 0 && podCount.v2 == 0 && any(pods, .spec.containers[0].env?.[0]?.value not in [nil, '0'] && .status?.phase == 'Running' && (.spec.containers[0].readinessProbe?.initialDelaySeconds ?? 0) > 60)
    say: 새 파드는 더 이상 죽지 않습니다. kubectl get pods의 READY 칸을 보세요.
  hints:
  - 죽는 이유는 로그에 있습니다. Running인데 0/1이면 `describe`의 `Readiness` 줄을 보세요.
  - "`DB_POOL`을 `\"10\"`으로, `initialDelaySeconds`를 `5`로 고쳐 적용하세요."
  solution: [*pool, 20s, {apply: web.yaml, set: {initialDelaySeconds: 5}}, settle]
  alternatives:
    both at once: [{apply: web.yaml, set: {env.value: '"1"', initialDelaySeconds: 10}}, settle]
    another probe:
    - {edit: web.yaml, set: {env.value: '"10"', readinessProbe: null}}
    - {apply: web.yaml, replace: {"        env:\n": "        readinessProbe:\n          httpGet: {path: /, port: 8080}\n        env:\n"}}
    - settle
  shortcuts:
    only the crash: [*pool]
    only the probe: [{apply: web.yaml, set: {initialDelaySeconds: 5}}]
    no probe: [{apply: web.yaml, set: {env.value: '"10"', readinessProbe: null}}]
  honest: [promote-full]
  remember: CrashLoopBackOff이면 로그를, Running인데 0/1이면 프로브를 봅니다. 어느 쪽이든 롤아웃에는 새 파드가 준비되지 않았다는 것만 보입니다.

- id: deadline
  title: 기다리지 않게 하기
  world: {images: {"web:v2": {fault: CrashLoopBackOff}}}
  situation: |
    지금까지는 사람이 볼 때까지 배포가 멈춰 있었습니다. 새 파드가 준비되지 않으면 뒤에 분석 단계가 있어도 거기까지 가지 못합니다.

    동료가 롤아웃의 `spec`에 `progressDeadlineSeconds: 60`을 넣자고 합니다. 적지 않으면 600초입니다.
  predict:
    ask: 그렇게 하고 계속 죽는 v2를 배포하면 2분 뒤에는 어떤 상태일까요?
    steps: [{apply: web.yaml, set: {image: "web:v2"}, replace: &deadline {"  selector:": "  progressDeadlineSeconds: 60\n  selector:"}}, 2m, kubectl argo rollouts get rollout web]
    choices:
    - {id: a, say: Progressing이고 v2 파드가 남아 있습니다, if: phase == 'Progressing', why: 제한 시간을 넘기면 상태는 Degraded로 바뀝니다.}
    - {id: b, say: Degraded이고 v2 파드가 남아 있습니다, right: true, if: phase == 'Degraded' && !aborted && len(pods) == 3, why: "제한 시간은 상태만 바꿉니다. 중단까지 하려면 `progressDeadlineAbort: true`가 필요합니다."}
    - {id: c, say: Degraded이고 v2 파드는 내려갔습니다, if: aborted, why: "`progressDeadlineAbort`를 켰을 때의 모습입니다. 기본값은 꺼져 있습니다."}
  task: |
    파드가 뜨지 않는 배포가 **3분 안에 스스로 중단**되도록 `web.yaml`을 고치고 ‘적용’을 누르세요. 이미지는 그대로 둡니다.

    노드가 붐비는 날에는 멀쩡한 파드도 뜨는 데 90초가 걸립니다. 그런 배포는 중단되면 안 됩니다.
  trials:
    broken:
      release: web:v2
      vary:
      - {title: 계속 죽는 버전}
      - {title: 이미지가 없는 버전, world: {images: {"web:v2": {fault: ImagePullBackOff}}}}
    slow:
      title: 뜨는 데 90초 걸리는 버전
      release: web:v2
      world: {podStartSeconds: 90, images: {"web:v2": {fault: null}}}
  goals:
  - name: 뜨지 않는 버전은 3분 안에 중단됩니다
    in: broken
    now: trial.ending == 'aborted' && serving == ['v1'] && (rollout.spec.progressDeadlineSeconds ?? 600) <= 180
    seen: ${trial.told}
    advice:
    - {when: aborted, say: 중단되기까지 3분이 넘게 걸렸습니다.}
    - {when: phase == 'Degraded', say: 제한 시간은 넘겼지만 중단되지 않았습니다.}
  - {name: 느리게 뜨는 멀쩡한 버전은 승격됩니다, in: slow, now: trial.ending == 'promoted', seen: "${trial.told}"}
  hints:
  - "`replicas`와 같은 깊이에 필드 두 개가 필요합니다. 제한 시간은 90초보다 길어야 합니다."
  - "`progressDeadlineSeconds: 120`과 `progressDeadlineAbort: true`를 적고 적용하세요."
  solution: [{apply: web.yaml, replace: &abort {"  selector:": "  progressDeadlineSeconds: 120\n  progressDeadlineAbort: true\n  selector:"}}]
  alternatives:
    the longest allowed: [{apply: web.yaml, replace: *abort, set: {progressDeadlineSeconds: 180}}]
  shortcuts:
    only the deadline: [{apply: web.yaml, replace: *deadline}]
    only the abort: [{apply: web.yaml, replace: *abort, set: {progressDeadlineSeconds: null}}]
    too short: [{apply: web.yaml, replace: *abort, set: {progressDeadlineSeconds: 60}}]
  remember: "제한 시간은 배포 전체가 아니라 진전 없이 지난 시간을 셉니다. 가장 느리게 뜨는 파드보다 길게 잡고 `progressDeadlineAbort`를 함께 켭니다."

real:
  files: [{name: web.yaml, replace: *abort}]
  text: |
    없는 태그를 배포하고 파드의 이벤트를 읽습니다. 2분쯤 지나면 배포가 중단됩니다.

    ```sh
    kubectl apply -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=argoproj/rollouts-demo:no-such-tag
    kubectl get pods
    kubectl describe pods -l app=web
    kubectl argo rollouts get rollout web --watch
    ```
