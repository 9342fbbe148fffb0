panels: [gap, rollout, analysis]
files:
- name: web.yaml
  replace: {"image: web:v1": "image: web:v1\n        env:\n        - name: LOG_LEVEL\n          value: info"}
- check.yaml
world:
  requestsPerSecond: 50
  images: {"web:v2": {errorRate: 0.3}}
setup: [apply: check.yaml, apply: web.yaml, settle, {apply: web.yaml, set: {image: "web:v2"}}, settle]

stages:
- id: scale
  title: 파드 수 고치기
  situation: |
    어제 v2가 [[자동 롤백]]되었고 아무도 파일을 고치지 않았습니다. 오늘은 요청이 늘어 파드를 여섯 개로 늘려야 합니다.
  predict:
    ask: "`replicas`만 6으로 고쳐 적용하면 어떻게 될까요?"
    choices:
    - {id: a, say: 파드는 다섯 개 그대로입니다, if: podCount.v1 == 5, why: 중단된 뒤에도 컨트롤러는 안정 버전의 파드 수를 선언에 맞춥니다.}
    - {id: b, say: v1 파드가 하나 늘어 여섯 개가 됩니다, right: true, if: "aborted && serving == ['v1']", why: "파드 수를 바꾸는 것은 새 배포가 아닙니다. 요청을 받고 있는 안정 버전이 늘어납니다."}
    - {id: c, say: v2 배포가 다시 시작됩니다, if: "'v2' in serving", why: 적용할 때마다 배포가 시작되지는 않습니다. 파드 수만 바뀌면 중단된 상태가 유지됩니다.}
  task: "`web.yaml`의 `replicas`를 6으로 고쳐 적용하고 ‘다음 변화’를 누르세요."
  goals:
  - name: v1 파드가 여섯 개가 됩니다
    now: podCount.v1 == 6
    seen: v1 파드는 ${podCount.v1 ?? 0}개입니다.
    lost:
    - when: promoted == 'v2'
      say: 자동 롤백되었던 v2가 승격되어, 늘릴 v1 파드가 남지 않습니다.
  hints: [이미지는 건드리지 말고 적용한 뒤, 파드가 준비될 때까지 ‘다음 변화’를 누르세요.]
  solution: [{apply: web.yaml, set: {replicas: 6}}, settle]
  remember: 배포가 중단된 롤아웃도 파드 수는 바꿀 수 있습니다. 상태는 여전히 Degraded입니다.

- id: env
  edition: 2
  title: 로그 수준 고치기
  situation: 어제의 일을 모르는 동료가 `LOG_LEVEL`을 `debug`로 올리려 합니다. 이미지 줄은 건드리지 않습니다.
  predict:
    ask: 환경 변수 하나만 고쳐 적용하면 어떻게 될까요?
    choices:
    - {id: a, say: 중단된 상태가 유지되고 아무 일도 없습니다, if: len(replicaSets) == 2, why: 중단은 그 리비전에만 걸립니다. 파드 템플릿이 바뀌면 풀립니다.}
    - {id: b, say: 새 설정의 v1 파드가 뜹니다, if: declared == 'v1', why: 컨트롤러는 바뀐 줄만 골라 배포하지 않습니다. 파드 템플릿을 통째로 배포합니다.}
    - {id: c, say: 새 설정의 v2 파드가 뜹니다, right: true, if: len(replicaSets) == 3 && failedRequests > 0, why: 해시가 달라져 새 리비전이 생기고 그 템플릿의 이미지는 v2입니다.}
  task: "`value: info`를 `value: debug`로 고쳐 적용하고 ‘끝까지’를 누르세요."
  goals:
  - name: 새 리비전이 배포되었다가 다시 중단됩니다
    once:
    - len(replicaSets) >= 3 && 'v2' in serving
    - aborted && analysis?.phase == 'Failed' && serving == ['v1']
    seen: 레플리카셋은 ${len(replicaSets)}개, 요청을 받는 버전은 ${serving}입니다.
    excused: phase == 'Healthy' && stable == 'v1' && written == 'v1' && rollout.spec.template.spec.containers[0].env[0].value == 'debug'
    lost:
    - when: stable == 'v2'
      say: v2가 분석의 판정 없이 승격되어, 자동 롤백할 배포가 남지 않았습니다.
  stops:
  - when: "'v2' in serving && rollout.spec.template.spec.containers[0].env[0].value == 'debug'"
    say: 로그 수준만 바꿨는데 v2가 다시 요청을 받습니다.
  hints: [컨테이너의 `env` 아래에 있습니다. 도중에 멈추면 ‘끝까지’를 다시 누르세요.]
  solution: [{apply: web.yaml, set: {value: debug}}, settle]
  alternatives:
    mend the image too: [{apply: web.yaml, set: {value: debug, image: "web:v1"}}, settle]
  shortcuts:
    retry: [kubectl argo rollouts retry rollout web]
  remember: 선언을 되돌리지 않으면 다음 변경과 함께 나쁜 버전이 다시 배포됩니다. 사용자는 같은 오류를 또 겪고, 정작 원하던 설정은 반영되지 않습니다.

- id: ship-the-setting
  edition: 2
  title: 설정만 배포하기
  from: env
  situation: 두 번째 자동 롤백이 끝났습니다. 동료에게는 여전히 `debug` 로그가 필요합니다.
  predict:
    ask: "`undo` 명령을 내리면 어떻게 될까요?"
    steps: [kubectl argo rollouts undo web, 10s]
    choices:
    - {id: a, say: 선언이 어제 중단된 v2로 바뀝니다, right: true, if: declared == 'v2' && 'v2' in serving, why: 바로 앞 리비전은 어제의 v2입니다. 나쁜 버전이 세 번째로 배포됩니다.}
    - {id: b, say: 선언이 안정 버전인 v1으로 바뀝니다, if: declared == 'v1', why: "`undo`는 안정 버전이 아니라 바로 앞 리비전을 고릅니다."}
    - {id: c, say: 명령이 거부됩니다, if: failed, why: "`undo`는 롤아웃의 상태를 따지지 않고 파드 템플릿을 바꿉니다."}
  task: v2를 다시 배포하지 않고 `LOG_LEVEL=debug` 설정을 끝까지 배포하세요. 분석은 건너뛰지 않습니다. 파일을 고쳐 적용한 뒤 ‘끝까지’를 누르세요.
  goals:
  - name: v1이 debug 설정으로 분석을 거쳐 Healthy가 됩니다
    now: phase == 'Healthy' && stable == 'v1' && rollout.spec.template.spec.containers[0].env[0].value == 'debug' && analysis.successful >= 5
    seen: 선언은 ${declared}, 상태는 ${phase}입니다.
    lost:
    - when: >
        declared == 'v1' && rollout.spec.template.spec.containers[0].env[0].value == 'debug' && (analysis?.successful ?? 0) < 5 &&
        (phase == 'Healthy' || rollout.status.promoteFull == true)
      say: 분석이 끝나기 전에 debug 설정이 승격되었습니다.
  - name: 파일의 이미지도 v1입니다
    now: written == 'v1'
    seen: 마지막으로 저장한 web.yaml의 버전은 ${written}입니다.
  - name: v2는 요청을 받지 않습니다
    never: "'v2' in serving"
    seen: v2가 다시 배포되어 요청을 받았습니다.
  hints: [원하는 파드를 선언에 그대로 적으면 됩니다., "`debug`는 두고 이미지만 `web:v1`으로 고쳐 적용하세요."]
  solution: [{apply: web.yaml, set: {image: "web:v1"}}, settle]
  shortcuts:
    undo: [kubectl argo rollouts undo web]
    promote during the analysis: [{apply: web.yaml, set: {image: "web:v1"}}, 80s, kubectl argo rollouts promote web]
    retry: [kubectl argo rollouts retry rollout web]
  remember: 자동 롤백 뒤의 첫 변경은 선언을 되돌리는 변경이어야 합니다.

real:
  files: [web.yaml, {name: check.yaml, from: check-job.yaml}]
  text: |
    분석은 20초 뒤에 실패하는 Job으로 대신합니다.

    ```sh
    kubectl apply -f check.yaml -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts status web
    ```

    Degraded가 되면 환경 변수만 고치고 어느 이미지가 뜨는지 봅니다.

    ```sh
    kubectl patch rollout web --type json -p '[{"op":"replace","path":"/spec/template/spec/containers/0/env/0/value","value":"debug"}]'
    kubectl argo rollouts get rollout web --watch
    ```
