panels: [gap, rollout, analysis, editor, terminal]
files:
- name: web.yaml
  replace: {"web:v1\n": "web:v1\n        ports:\n        - containerPort: 8080\n"}
  set:
    replicas: 4
    canary: |
      stableService: web
      canaryService: web-next
      trafficRouting:
        istio:
          virtualService:
            name: web
      steps:
      - pause: {}
- compare.yaml
- services.yaml
- virtual-service.yaml
world: {requestsPerSecond: 200}
setup: [apply: services.yaml, apply: virtual-service.yaml, apply: compare.yaml, apply: web.yaml, settle]

stages:
- id: baseline
  title: 나란히 띄우기
  situation: |
    며칠째 돌던 파드와 방금 뜬 파드는 캐시 상태부터 달라서 공정하게 비교하기 어렵습니다. [[실험]]은 [[베이스라인]]과 새 버전을 같은 조건으로 띄웁니다.

    `web`은 Istio [[라우터]]를 쓰고 v1 파드가 4개입니다. 실험은 카나리의 단계로 적습니다.

    ```yaml
    - experiment:
        duration: 30s
        templates:
        - name: baseline
          specRef: stable
        # 새 버전은 specRef: canary
    ```
  predict:
    ask: 두 버전을 하나씩 적은 실험이 도는 동안 파드는 모두 몇 개일까요?
    when: any(values(Experiment), .status?.phase == 'Running')
    number: len(pods)
    unit: 개
    why: 실험은 템플릿마다 레플리카셋을 따로 만들어 파드를 1개씩 띄웁니다. 베이스라인도 돌던 v1 파드 4개와 별개로 새로 뜹니다.
  task: |
    `web.yaml`의 `pause` 앞에 `baseline`과 `canary`를 띄우는 실험 단계를 적고, 이미지를 `web:v2`로 고쳐 적용하세요. 실험이 끝날 때까지 ‘다음 변화’를 누르세요.
  goals:
  - name: 실험이 v1과 v2를 나란히 띄웁니다
    once: &running >
      any(values(Experiment), .status?.phase == 'Running' && sort(map(.spec.templates, .template.spec.containers[0].image)) == ['web:v1', 'web:v2'])
    seen: 실험은 ${len(Experiment)}개, 파드는 ${len(pods)}개입니다.
    lost: &passed
    - {when: stable == 'v2', say: 확인할 단계를 거치지 않고 v2가 끝까지 승격되었습니다.}
  - name: 실험이 끝나고 롤아웃이 일시 정지합니다
    now: phase == 'Paused' && len(pods) == 4 && any(values(Experiment), .status?.phase == 'Successful')
    seen: 롤아웃은 ${phase} 상태이고 파드는 ${len(pods)}개입니다.
    lost: *passed
  stops:
  - {when: *running, say: 실험의 파드가 떴습니다. 원래 돌던 v1 파드 4개와 이름을 비교해 보세요.}
  hints:
  - "`templates`에 항목이 두 개 필요합니다. `specRef`는 하나가 `stable`, 하나가 `canary`입니다."
  - "`duration`이 없으면 실험이 끝나지 않습니다. `- pause: {}`는 실험 뒤에 그대로 둡니다."
  solution:
  - &pair
    edit: web.yaml
    set:
      steps: |
        - experiment:
            duration: 30s
            templates:
            - name: baseline
              specRef: stable
            - name: canary
              specRef: canary
        - pause: {}
  - &release {apply: web.yaml, set: {image: "web:v2"}}
  - settle
  alternatives:
    the steps first: [*pair, apply: web.yaml, settle, kubectl argo rollouts set image web app=web:v2, settle]
    after an abort: [*pair, *release, kubectl argo rollouts abort web, 5s, kubectl argo rollouts retry rollout web, settle]
  shortcuts:
    no experiment: [*release]
  remember: 실험의 파드는 실험이 끝나면 내려갑니다. 분석이 없는 실험은 파드가 준비된 채로 시간만 채우면 성공합니다.

- id: compare
  title: 차이로 판정하기
  world: {images: {"web:v1": {errorRate: 0.08}, "web:v2": {errorRate: 0.08}}}
  setup:
  - apply: web.yaml
    set:
      steps: |
        - experiment:
            duration: 2m
            templates:
            - name: baseline
              specRef: stable
            - name: canary
              specRef: canary
            analyses:
            - name: compare
              templateName: compare
              requiredForCompletion: true
              args:
              - name: baseline
                value: "{{templates.baseline.podTemplateHash}}"
              - name: canary
                value: "{{templates.baseline.podTemplateHash}}"
  - settle
  situation: |
    결제사 장애로 오늘은 어느 버전이든 요청의 8%가 실패합니다. 임계값이 5%인 분석이라면 멀쩡한 v2도 중단됩니다.

    그래서 동료가 실험에 `compare` 분석을 붙였습니다. 새 버전의 오류율에서 베이스라인의 오류율을 뺀 값이 0.03보다 작으면 성공입니다. 그런데 `web.yaml`의 실험 단계에는 빠진 것이 하나, 틀린 것이 하나 있습니다.
  predict:
    ask: 이대로 멀쩡한 v2를 배포하면 분석은 어떻게 끝날까요?
    steps: [*release, settle]
    choices:
    - {id: a, say: 차이가 0이어서 Successful입니다, if: analysis.phase == 'Successful', why: 두 파드가 요청을 받는다면 그렇습니다. 라우터가 실험의 파드로 요청을 보내지 않습니다.}
    - {id: b, say: 결과가 비어서 Error입니다, right: true, if: analysis.phase == 'Error', why: "라우터를 쓸 때는 템플릿에 `weight`를 적어야 실험의 파드가 요청을 받습니다. 요청이 없으니 시계열도 없습니다."}
    - {id: c, say: 8%가 나와서 Failed입니다, if: analysis.phase == 'Failed', why: 이 쿼리는 오류율이 아니라 두 오류율의 차이를 잽니다. 그리고 지금은 잴 요청이 없습니다.}
  task: |
    실험의 두 템플릿이 요청을 10%씩 받도록 `weight`를 적으세요. 틀린 곳 하나도 찾아 고치고 ‘적용’을 누르세요. 이미지는 그대로 둡니다.
    채점이 끝나면 목표 아래의 시험을 열어 실험이 도는 모습을 볼 수 있습니다.
  trials:
    good:
      title: 베이스라인과 같은 버전
      release: web:v2
      vary: [{errorRate: 0.08, replicas: 2}]
    bad:
      title: 베이스라인보다 나쁜 버전
      release: web:v2
      vary: [{errorRate: 0.2, replicas: 2}, {errorRate: 0.06, baseErrorRate: 0, replicas: 2}]
  goals:
  - {name: 베이스라인만큼만 실패하는 버전은 승격됩니다, in: good, now: trial.ending == 'promoted', seen: "${trial.told}"}
  - name: 베이스라인보다 더 실패하는 버전은 자동 롤백됩니다
    in: bad
    now: trial.ending == 'failed' && len(Experiment) > 0
    seen: ${trial.told}
    advice:
    - {when: trial.measured == 0, say: 차이가 정확히 0입니다. 분석에 넘기는 두 해시가 서로 다른 템플릿의 것인지 확인하세요.}
  hints:
  - "`weight: 10`은 `specRef`와 같은 깊이에 적습니다."
  - "`canary` 인자의 값은 `{{templates.canary.podTemplateHash}}`여야 합니다."
  solution:
  - &weigh {edit: web.yaml, replace: {"specRef: stable": "specRef: stable\n            weight: 10", "specRef: canary": "specRef: canary\n            weight: 10"}}
  - &mend {apply: web.yaml, replace: {"canary\n              value: \"{{templates.baseline": "canary\n              value: \"{{templates.canary"}}
  alternatives:
    more requests: [{edit: web.yaml, replace: {"specRef: stable": "specRef: stable\n            weight: 20", "specRef: canary": "specRef: canary\n            weight: 20"}}, *mend]
  shortcuts:
    only the weights: [*weigh, apply: web.yaml]
    only the argument: [*mend]
  remember: 베이스라인과의 차이로 판정하면 두 버전에 함께 닥친 장애는 상쇄됩니다. 가중치를 준 실험은 실제 사용자의 요청을 받습니다.

- id: header
  title: 테스터에게 먼저 열기
  situation: |
    사용자보다 테스터가 먼저 v2를 써 보게 하려고 합니다. `setCanaryScale` 단계로 v2 파드를 1개 띄우고, [[헤더 라우트]]를 엽니다. v1 파드는 4개입니다.

    ```yaml
    - setCanaryScale: {replicas: 1}
    - setHeaderRoute:
        name: testers
        match:
        - headerName: x-tester
          headerValue: {exact: qa}
    - pause: {}
    ```
  predict:
    ask: "`web.yaml`에서 `steps`와 이미지만 바꿔 적용하면 어떻게 될까요?"
    steps:
    - &steps
      edit: web.yaml
      set:
        steps: |
          - setCanaryScale: {replicas: 1}
          - setHeaderRoute:
              name: testers
              match:
              - headerName: x-tester
                headerValue: {exact: qa}
          - pause: {}
    - *release
    - 20s
    choices:
    - {id: a, say: 컨트롤러가 선언을 거부합니다, right: true, if: "rollout.status.message startsWith 'InvalidSpec' && len(pods) == 4", why: "라우트의 이름이 `trafficRouting.managedRoutes`에 없으면 InvalidSpec입니다. 첫 단계도 시작하지 않습니다."}
    - {id: b, say: 헤더가 붙은 요청만 v2로 갑니다, if: "phase == 'Paused' && serving == ['v1']", why: "`trafficRouting.managedRoutes`에 라우트의 이름까지 적었을 때의 모습입니다."}
    - {id: c, say: 사용자 요청도 20%가 v2로 갑니다, if: "'v2' in serving", why: "라우터가 있으면 사용자 요청의 비율은 파드 수가 아니라 `setWeight`가 정합니다."}
  task: |
    위 단계를 `web.yaml`에 적으세요. 컨트롤러가 만들고 지울 라우트는 `trafficRouting` 아래의 `managedRoutes` 목록에도 `name`으로 적어야 합니다.

    이미지를 `web:v2`로 고쳐 적용하고 ‘다음 변화’를 누르세요. 일시 정지하면 두 요청의 응답을 비교해 보세요.

    ```sh
    curl -s web
    curl -s -H "x-tester: qa" web
    ```
  goals:
  - name: x-tester가 qa인 요청이 준비된 v2 파드로 갑니다
    now: &open >
      phase == 'Paused' && (podCount.v2 ?? 0) > 0 &&
      any(VirtualService.web.spec.http, any(.match ?? [], .headers?.['x-tester']?.exact == 'qa') && .route[0].destination.host == 'web-next')
    seen: 롤아웃은 ${phase} 상태이고 준비된 v2 파드는 ${podCount.v2 ?? 0}개입니다.
    advice:
    - {when: "rollout.status.message startsWith 'InvalidSpec'", say: 롤아웃의 메시지를 읽어 보세요. 라우트의 이름이 managedRoutes에도 있어야 합니다.}
    lost: *passed
  - name: 사용자 요청은 v2로 가지 않습니다
    never: "'v2' in serving"
    seen: 헤더가 없는 요청의 ${requestShare.v2}%가 v2로 갔습니다.
  hints:
  - "`managedRoutes`는 `istio`와 같은 깊이에 적습니다."
  - "`managedRoutes: [{name: testers}]`를 적고, `steps`를 위의 세 단계로 바꾸세요."
  solution:
  - *steps
  - &managed {edit: web.yaml, set: {trafficRouting.managedRoutes: [{name: testers}]}}
  - *release
  - settle
  - 'curl -s -H "x-tester: qa" web'
  alternatives:
    scaled by a weight: [*steps, *managed, {edit: web.yaml, replace: {"{replicas: 1}": "{weight: 50}"}}, *release, settle]
  shortcuts:
    by a weight: [*steps, *managed, {edit: web.yaml, replace: {"setCanaryScale: {replicas: 1}": "setWeight: 25"}}, *release]
    no pod: [*steps, *managed, {edit: web.yaml, replace: {"      - setCanaryScale: {replicas: 1}\n": ""}}, *release]
    not managed: [*steps, *release]
  remember: 헤더 라우트는 가중치와 따로 동작하고, 배포가 끝나거나 중단되면 컨트롤러가 지웁니다. 헤더는 누구나 붙일 수 있으므로 접근 제어로 쓰면 안 됩니다.

- id: from-nothing
  title: 전략을 직접 작성하기
  setup: [{edit: web.yaml, set: {canary: "# 여기에 전략을 적습니다.\n"}}]
  situation: |
    이 장의 마지막 실습입니다. `web.yaml`의 `canary`가 비어 있습니다. 테스터가 확인한 뒤에 사용자 요청의 절반을 넘기는 전략을 처음부터 작성합니다.

    `replicas`는 4입니다. 단계의 초안은 `setCanaryScale: {replicas: 1}`, 헤더 라우트, 일시 정지, `setWeight: 50`, 일시 정지 순서입니다.
  predict:
    ask: 이 초안대로라면 요청의 50%를 받을 때 v2 파드는 몇 개일까요?
    steps:
    - &written
      edit: web.yaml
      replace: {"  selector:": "  progressDeadlineSeconds: 120\n  progressDeadlineAbort: true\n  selector:"}
      set:
        canary: |
          stableService: web
          canaryService: web-next
          trafficRouting:
            managedRoutes:
            - name: testers
            istio:
              virtualService:
                name: web
          steps:
          - setCanaryScale: {replicas: 1}
          - setHeaderRoute:
              name: testers
              match:
              - headerName: x-tester
                headerValue: {exact: qa}
          - pause: {}
          - setCanaryScale: {matchTrafficWeight: true}
          - setWeight: 50
          - pause: {}
    - &draft {edit: web.yaml, replace: {"      - setCanaryScale: {matchTrafficWeight: true}\n": ""}}
    - *release
    - settle
    - kubectl argo rollouts promote web
    - settle
    number: podCount.v2
    unit: 개
    why: "`setCanaryScale`로 정한 파드 수는 뒤의 단계에서도 유지됩니다. `setCanaryScale: {matchTrafficWeight: true}` 단계를 지나야 다시 가중치를 따릅니다."
  task: |
    `web.yaml`을 작성하고 ‘적용’을 누르세요. 이미지는 그대로 둡니다. 채점할 때 일시 정지는 자동으로 승격됩니다.

    1. 안정 버전의 서비스는 `web`, 새 버전의 서비스는 `web-next`, Istio의 VirtualService는 `web`입니다.
    2. 처음에는 `x-tester: qa` 헤더가 붙은 요청만 새 버전으로 보내고 일시 정지합니다.
    3. 그다음 사용자 요청의 50%를 새 버전의 파드 2개 이상으로 받으며 일시 정지합니다.
    4. 파드가 뜨지 않는 버전은 3분 안에 스스로 중단됩니다. 이 설정은 `canary` 밖에 적습니다.
  trials:
    good: {title: 멀쩡한 버전, release: web:v2}
    broken:
      release: web:v2
      vary:
      - {title: 계속 죽는 버전, world: {images: {"web:v2": {fault: CrashLoopBackOff}}}}
      - {title: 이미지가 없는 버전, replicas: 2, world: {images: {"web:v2": {fault: ImagePullBackOff}}}}
  goals:
  - name: 테스터만 새 버전을 쓰는 동안 일시 정지합니다
    in: good
    once: >
      phase == 'Paused' && (podCount.v2 ?? 0) > 0 && serving == ['v1'] &&
      any(VirtualService.web.spec.http, any(.match ?? [], .headers?.['x-tester']?.exact == 'qa') && .route[0].destination.host == 'web-next')
    seen: v2 파드와 헤더 라우트가 있고 사용자 요청은 v1만 받는 일시 정지가 없었습니다. ${trial.told}
  - name: 그다음 파드 2개 이상이 요청의 50%를 받으며 일시 정지합니다
    in: good
    once:
    - phase == 'Paused' && (podCount.v2 ?? 0) > 0 && serving == ['v1']
    - phase == 'Paused' && requestShare.v2 == 50 && podCount.v2 >= 2
    seen: 테스터 다음에, v2 파드 2개 이상이 요청의 50%를 받는 일시 정지가 없었습니다.
  - {name: 멀쩡한 버전은 끝까지 승격됩니다, in: good, now: trial.ending == 'promoted', seen: "${trial.told}"}
  - name: 뜨지 않는 버전은 3분 안에 중단됩니다
    in: broken
    now: trial.ending == 'aborted' && serving == ['v1'] && (rollout.spec.progressDeadlineSeconds ?? 600) <= 180
    seen: ${trial.told}
    advice:
    - {when: aborted, say: 중단되기까지 3분이 넘게 걸렸습니다.}
  hints:
  - "`canary` 아래에는 `stableService`, `canaryService`, `trafficRouting`, `steps`가 필요합니다. `trafficRouting`에는 `managedRoutes`와 `istio.virtualService.name`을 적습니다."
  - "`setWeight: 50` 앞에 `setCanaryScale: {matchTrafficWeight: true}` 단계를 넣으세요."
  - "제한 시간은 [뜨지 않는 파드](lesson:pods-that-never-start)에서 쓴 `progressDeadlineSeconds`와 `progressDeadlineAbort`입니다."
  solution: [*written, apply: web.yaml]
  alternatives:
    two pods throughout: [*written, *draft, {apply: web.yaml, replace: {"{replicas: 1}": "{replicas: 2}"}}]
  shortcuts:
    the draft: [*written, *draft, apply: web.yaml]
    users first: [*written, {apply: web.yaml, replace: {"setCanaryScale: {replicas: 1}": "setWeight: 25"}}]
    no abort: [*written, {apply: web.yaml, set: {progressDeadlineAbort: null}}]
  remember: "라우터를 쓰면 파드 수, 가중치, 헤더 라우트를 따로 정할 수 있습니다. `setCanaryScale`로 파드 수를 고정했다면 가중치를 올리기 전에 풀어야 합니다."

real:
  files:
  - name: web.yaml
    set:
      canary: |
        steps:
        - experiment:
            duration: 60s
            templates:
            - name: baseline
              specRef: stable
            - name: canary
              specRef: canary
        - pause: {}
  text: |
    가중치가 없는 실험은 라우터 없이도 볼 수 있습니다. 이때 `app: web`만으로 파드를 고르는 서비스가 있으면 실험의 파드도 요청을 받습니다.

    ```sh
    kubectl apply -f web.yaml
    kubectl argo rollouts status web
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts get rollout web --watch
    ```

    실험의 가중치와 헤더 라우트에는 Istio처럼 그 기능을 지원하는 라우터가 필요합니다. 이 레슨에서 본 Istio의 두 동작은 컨트롤러의 소스를 따라 만든 것이고, 실제 클러스터의 기록과 대조하지는 않았습니다.
