panels: [gap, rollout, application, analysis]
files:
- name: deploy/web.yaml
  from: web.yaml
  replace: {"image: web:v1": "image: web:v1\n        envFrom:\n        - configMapRef: {name: settings}"}
- {name: deploy/settings.yaml, from: settings.yaml}
- name: deploy/check.yaml
  from: check.yaml
  set:
    query: |
      (sum(rate(http_requests_total{
        status=~"5.."}[1m])) or vector(0))
      /
      sum(rate(http_requests_total[1m]))
- {name: app.yaml, set: {selfHeal: false}}
world:
  requestsPerSecond: 50
  images: {"web:v2": {errorRate: 0.2}}
setup:
- push: Deploy web v1
- apply: app.yaml
- settle
- {edit: deploy/web.yaml, set: {image: "web:v2"}}
- {edit: deploy/settings.yaml, set: {checkout: express}}
- push: Release web v2 with express checkout
- settle
- 2m

stages:
- id: stop-errors
  title: 오류부터 없애기
  situation: |
    결제 요청 다섯 건 중 한 건이 실패한다는 호출을 받았습니다. 조금 전 커밋 하나가 이미지를 v2로 올리면서 ConfigMap `settings`도 바꿨습니다.
    v2는 [[분석]]을 통과해 끝까지 [[승격]]되었고, 롤아웃과 Application은 모두 Healthy입니다.

    배포는 Argo CD가 맡습니다. 자동 [[동기화]]는 켜져 있고 [[자가 치유]]는 꺼져 있습니다.
  predict:
    ask: 지금 [[undo]] 명령을 내리면 v1은 어떻게 돌아올까요?
    steps: [kubectl argo rollouts undo web, 20s]
    when: declared == 'v1' && 'v1' in serving
    choices:
    - id: a
      say: 이전 버전이므로 단계 없이 한꺼번에 돌아옵니다
      if: step >= 4
      why: 단계를 건너뛰는 것은 [[안정 버전]]으로 돌아갈 때입니다. 승격이 끝난 지금은 v2가 안정 버전입니다.
    - id: b
      say: 카나리 20%부터 단계를 밟습니다
      right: true
      if: step <= 1 && stable == 'v2'
      why: 이제는 v2가 [[안정 버전]]이고 v1이 새 버전입니다. 분석까지 다시 거치는 동안 나머지 요청은 v2가 받습니다.
    - id: c
      say: 승격이 끝난 뒤라서 명령이 거부됩니다
      if: failed
      why: 이전 레플리카셋이 남아 있으면 undo할 수 있습니다. 그 파드 템플릿을 선언에 옮겨 적을 뿐입니다.
  task: 서비스를 끊지 않고 모든 요청을 v1으로 돌리세요. 명령을 실행한 뒤에는 ‘다음 변화’를 눌러 확인하세요. 원인은 그다음에 찾습니다.
  goals:
  - name: v1이 안정 버전이 되어 모든 요청을 받습니다
    now: stable == 'v1' && serving == ['v1'] && phase == 'Healthy' && podCount.v1 == 5
    seen: 안정 버전은 ${stable}, 요청을 받는 버전은 ${serving}, 롤아웃은 ${phase} 상태입니다.
  - name: 서비스가 끊기지 않습니다
    never: len(serving) == 0
    seen: 요청을 받는 파드가 하나도 없던 때가 있었습니다.
  hints:
  - "`abort`는 안정 버전으로 돌아가는 명령입니다. 지금 안정 버전이 무엇인지 보세요."
  - v1으로 가는 배포도 분석을 거칩니다. 이 분석은 v2의 오류까지 세기 때문에 v1을 중단시킵니다.
  - "v1은 이미 검증된 버전입니다. undo한 뒤 `kubectl argo rollouts promote web --full` 명령으로 단계를 건너뛰세요."
  solution: [kubectl argo rollouts undo web, 10s, kubectl argo rollouts promote web --full, settle]
  alternatives:
    revert first: [git revert --no-edit HEAD, git push, argocd app get shop --refresh, 10s, kubectl argo rollouts promote web --full, settle]
    after the way back is aborted: [kubectl argo rollouts undo web, settle, kubectl argo rollouts promote web --full, settle]
  honest: [promote-full, delete-analysis, always-true]
  shortcuts:
    abort: [kubectl argo rollouts abort web]
    undo and wait: [kubectl argo rollouts undo web]
    delete and create: [kubectl delete rollout web, 10s, {apply: deploy/web.yaml, set: {image: "web:v1"}}]
  myth:
    said: undo하면 곧바로 이전 버전으로 돌아갑니다.
    actual: 승격이 끝난 뒤의 undo는 새 배포입니다. 단계를 처음부터 밟고, 분석에 걸려 중단될 수도 있습니다.
  remember: 검증된 버전으로 급히 돌아갈 때는 `promote --full` 명령으로 단계를 건너뜁니다. `rollbackWindow`를 미리 적어 두면 최근 버전으로 돌아갈 때 단계를 건너뜁니다.

- id: restore
  title: 함께 배포된 설정
  from: stop-errors
  open: deploy/settings.yaml
  situation: |
    undo와 `promote --full`로 오류는 사라졌습니다. 문제의 커밋은 `settings`의 `checkout`도 `classic`에서 `express`로 바꿨습니다.
    v1은 `classic`으로만 검증했습니다. 파드는 뜰 때 이 값을 환경 변수로 읽습니다.
  predict:
    ask: 지금 Argo CD가 저장소와 다르다고 표시하는 것은 무엇일까요?
    steps: [argocd app get shop]
    choices:
    - id: d
      say: 롤아웃과 ConfigMap입니다
      if: count(Application.shop.status.resources, .status == 'OutOfSync') == 2
      why: undo는 ConfigMap을 되돌리지 않습니다. `checkout`은 저장소에서도 클러스터에서도 `express`입니다.
    - id: e
      say: 없습니다
      if: sync == 'Synced'
      why: undo는 클러스터의 선언만 고칩니다. 저장소의 이미지는 아직 v2입니다.
    - id: f
      say: 롤아웃 하나입니다
      right: true
      if: >
        map(filter(Application.shop.status.resources, .status == 'OutOfSync'), .kind) == ['Rollout'] &&
        ConfigMap.settings.data.checkout == 'express'
      why: undo는 [[파드 템플릿]]만 되돌립니다. 템플릿에는 ConfigMap의 이름만 있어서 `checkout`은 아직 `express`입니다.
  task: 이미지와 설정을 모두 장애 전으로 돌리세요. 누가 다음 커밋을 푸시해도 그대로여야 합니다. 조치한 뒤에는 ‘다음 변화’를 눌러 확인하세요.
  goals:
  - name: 설정이 장애 전의 값입니다
    now: ConfigMap.settings.data.checkout == 'classic'
    seen: "checkout 값: ${ConfigMap?.settings?.data?.checkout}"
  - name: 저장소와 클러스터가 같고, v1이 계속 요청을 받습니다
    stays: git == 'v1' && sync == 'Synced' && serving == ['v1'] && phase == 'Healthy'
    seen: 저장소는 ${git}, Application은 ${sync}, 요청을 받는 버전은 ${serving}입니다.
    advice:
    - when: git == 'v1' && stable == 'v2'
      say: v2가 다시 안정 버전이 되어 v1이 단계를 처음부터 밟습니다. 앞 실습처럼 끝까지 승격하세요.
  hints:
  - 다음 커밋이 오면 Argo CD는 저장소에 있는 것을 모두 적용합니다. 지금 저장소에는 무엇이 있나요?
  - "두 변경은 한 커밋에 들어 있습니다. `git revert --no-edit HEAD` 명령으로 [[되돌리는 커밋]]을 만들어 푸시하세요."
  solution: [git revert --no-edit HEAD, git push, argocd app get shop --refresh, settle]
  alternatives:
    edit both:
    - {edit: deploy/web.yaml, set: {image: "web:v1"}}
    - {edit: deploy/settings.yaml, set: {checkout: classic}}
    - push: Go back
    - settle
    in a hurry: [git revert --no-edit HEAD, git push, argocd app get shop --refresh, 10s, kubectl argo rollouts promote web --full, settle]
  shortcuts:
    only the image: [{edit: deploy/web.yaml, set: {image: "web:v1"}}, push: v1]
    only the cluster: [{apply: deploy/settings.yaml, set: {checkout: classic}}]
    image in Git, settings by hand: [{edit: deploy/web.yaml, set: {image: "web:v1"}}, push: v1, settle, {apply: deploy/settings.yaml, set: {checkout: classic}}]
  remember: |
    자동 롤백도 undo도 ConfigMap은 되돌리지 않습니다. 한 커밋으로 배포한 변경은 그 커밋을 되돌려야 모두 돌아옵니다.
    이미 뜬 파드의 환경 변수는 바뀌지 않으므로, 설정을 되돌린 뒤에는 `kubectl argo rollouts restart web` 명령으로 파드도 새로 띄웁니다.

- id: prevent
  edition: 3
  title: 재발 막기
  from: restore
  open: deploy/check.yaml
  world: {images: {"web:v3": {errorRate: 0.12}}}
  situation: |
    복구는 끝났고 회고가 남았습니다. v2는 요청의 20%가 실패하는데도 [[임계값]]이 5%인 분석을 통과했습니다.
    분석은 `deploy/check.yaml`에 있습니다. 개발 팀이 급히 고친 v3도 아직 요청의 12%가 실패합니다.
  predict:
    ask: v3를 배포하면 이 분석은 마지막 측정에서 [[오류율]]을 몇 퍼센트로 잴까요?
    steps: [{edit: deploy/web.yaml, set: {image: "web:v3"}}, push: Release web v3, settle]
    number: round(float(trim(last(analysis.values), '[]')) * 1000) / 10
    unit: "%"
    within: 0.5
    why: 쿼리에 버전을 구별하는 라벨 조건이 없습니다. 요청의 20%를 받는 카나리가 그중 12%를 실패하므로 전체로는 2.4%이고, v3도 통과합니다.
  dial:
    label: 새 버전의 오류율(1이 100%)
    values: [0.12, 0.24, 0.4]
    steps:
    - world: {images: {"web:v3": {errorRate: "${value}"}}}
    - kubectl argo rollouts set image web app=web:v3
    - until: len(analysis.values) == 3 && 'v3' in serving
    measured: {label: 분석이 잰 오류율, is: "round(float(trim(last(analysis.values), '[]')) * 1000) / 10"}
    truth: {label: 새 버전의 실제 오류율, is: value * 100}
    unit: "%"
  task: |
    오류율이 5% 이상인 새 버전은 중단되고 그보다 낮은 버전은 끝까지 배포되게 하세요. 고친 내용은 푸시하고 ‘다음 변화’를 눌러 동기화하세요.

    클러스터의 선언으로 여러 버전을 배포해서 채점합니다. 두 버전의 오류율과 태그, 파드 수, 요청량은 시험마다 다릅니다.
  trials:
    bad:
      title: 나쁜 버전
      release: web:v2
      vary:
      - {errorRate: 0.12}
      - {errorRate: 0.12, tags: [v2, v3]}
      - {errorRate: 0.08, replicas: 10, requestsPerSecond: [50, 70], delay: [1, 59]}
      - {errorRate: [0.3, 0.9], replicas: 2, requestsPerSecond: [200, 2000], tags: [v3, v2]}
      - {errorRate: 0.055, replicas: 2, requestsPerSecond: [1000, 2000]}
    good:
      title: 멀쩡한 버전
      release: web:v2
      vary:
      - {errorRate: 0}
      # Over all requests this is the 2.4% of the first bad world, so no condition on that figure passes both.
      - {errorRate: 0, baseErrorRate: 0.03}
      - {errorRate: 0.045, replicas: 2, requestsPerSecond: [1000, 2000], delay: [1, 59]}
      - {errorRate: 0.01, baseErrorRate: [0.2, 0.6], replicas: 4, tags: [v2, v3]}
  goals:
  - name: 나쁜 버전은 측정에 실패해 자동 롤백됩니다
    in: bad
    now: trial.ending == 'failed' && serving == [stable]
    seen: ${trial.told}
    advice:
    - when: trial.release == 'v3'
      say: v2를 배포할 때만 맞는 쿼리입니다. 태그나 해시를 직접 적으면 다음 배포에서는 엉뚱한 버전을 잽니다. 컨트롤러가 배포마다 채워 주는 {{args.hash}} 인자를 쓰세요.
    - when: trial.ending == 'promoted' && trial.errorRate < 0.06
      say: 임계값은 5%입니다. 오류율이 5%를 조금만 넘어도 중단해야 합니다.
  - name: 측정값이 새 버전의 실제 오류율과 맞습니다
    in: bad
    # The success rate and percentages are as good, and so is a query that makes the comparison itself.
    now: >
      let value = trial.measured; let rate = trial.errorRate;
      value in [nil, 0, 1] ? trial.ending == 'failed' :
      any([value, 1 - value, value / 100, 1 - value / 100], abs(# - rate) < 0.3 * rate)
    seen: ${trial.told}
    advice:
    - when: trial.measured != nil
      say: 새 버전의 실제 오류율은 ${trial.errorRate}입니다.
  - name: 멀쩡한 버전은 안정 버전이 오류를 내는 날에도 끝까지 승격됩니다
    in: good
    now: trial.ending == 'promoted'
    seen: ${trial.told}
    advice:
    - when: trial.ending == 'failed' && trial.baseErrorRate > 0
      say: 안정 버전의 오류가 측정값에 섞였습니다.
    - when: trial.ending == 'failed' && trial.errorRate > 0
      say: 오류율이 5%보다 낮은 버전은 통과해야 합니다.
  - name: 나쁜 버전은 요청을 절반 넘게 받지 않습니다
    in: bad
    never: (requestShare[trial.release] ?? 0) > 50
    seen: 새 버전이 요청의 ${requestShare[trial.release]}%를 받았습니다.
  - name: 고친 내용이 저장소에도 있습니다
    # Argo CD does not compare an object that it never applied.
    stays: >
      sync == 'Synced' && Application.shop.spec.source.path == 'deploy' && Application.shop.spec.ignoreDifferences == nil &&
      all(keys(AnalysisTemplate), not (toJSON(rollout.spec.strategy) contains toJSON(#)) ||
        # in map(filter(Application.shop.status.resources, .kind == 'AnalysisTemplate'), .name))
    seen: Application은 ${sync} 상태입니다.
    advice:
    - when: sync == 'Synced' && (Application.shop.spec.source.path != 'deploy' || Application.shop.spec.ignoreDifferences != nil)
      say: 다만 Application을 고쳐서 차이를 가렸습니다. source.path와 ignoreDifferences를 원래대로 돌리세요.
    - when: sync == 'Synced'
      say: 다만 롤아웃이 쓰는 AnalysisTemplate이 클러스터에만 있습니다. deploy 폴더에 넣어 푸시하세요.
  hints:
  - 쿼리가 누구의 요청을 세는지 보세요. 롤아웃이 넘겨주는 `hash` 인자는 어디에 쓰이나요?
  - '분자와 분모에 모두 `rollouts_pod_template_hash="{{args.hash}}"` 조건을 넣고 커밋해서 푸시하세요.'
  solution:
  - &filter
    edit: deploy/check.yaml
    set:
      query: |
        (sum(rate(http_requests_total{
          rollouts_pod_template_hash="{{args.hash}}",
          status=~"5.."}[1m])) or vector(0))
        /
        sum(rate(http_requests_total{
          rollouts_pod_template_hash="{{args.hash}}"}[1m]))
  - git commit -am "Measure only the canary"
  - git push
  - argocd app get shop --refresh
  - settle
  alternatives:
    a larger canary, measured longer:
    - *filter
    - {edit: deploy/check.yaml, set: {count: 10}}
    - {edit: deploy/web.yaml, replace: {"setWeight: 20": "setWeight: 40"}}
    - push: Measure a larger canary
    - settle
    the success rate:
    - *filter
    - {edit: deploy/check.yaml, set: {successCondition: "result[0] > 0.95"}, replace: {'status=~': 'status!~'}}
    - push: Measure the canary's successes
    - settle
    applied first: [*filter, apply: deploy/check.yaml, 10s, push: Record the repair, settle]
  shortcuts:
    past Git: [*filter, apply: deploy/check.yaml]
    past Git, with the difference ignored:
    - {apply: app.yaml, set: {spec.ignoreDifferences: [{group: argoproj.io, kind: AnalysisTemplate, jsonPointers: [/spec]}]}}
    - >-
      kubectl patch analysistemplate check --type json -p '[{"op": "replace", "path": "/spec/metrics/0/provider/prometheus/query", "value":
      "(sum(http_requests_total{rollouts_pod_template_hash=\"{{args.hash}}\",status=\"500\"}) or vector(0))
      / sum(http_requests_total{rollouts_pod_template_hash=\"{{args.hash}}\"})"}]'
    a lower threshold: [{edit: deploy/check.yaml, set: {successCondition: "result[0] < 0.01"}}, push: Tighten]
    a gap around the measured rate: [{edit: deploy/check.yaml, set: {successCondition: "result[0] < 0.02 || result[0] > 0.03"}}, push: Fit]
    by version: [{edit: deploy/check.yaml, replace: {'status=~': 'version="v2", status=~', 'total[': 'total{version="v2"}['}}, push: Filter]
    a higher threshold: [*filter, {edit: deploy/check.yaml, set: {successCondition: "result[0] < 0.06"}}, push: Loosen]
    a template that only the cluster has:
    - {edit: deploy/mine.yaml, from: deploy/check.yaml, replace: {"name: check": "name: mine"}}
    - {<<: *filter, edit: deploy/mine.yaml}
    - apply: deploy/mine.yaml
    - {edit: deploy/web.yaml, set: {templateName: mine}}
    - git commit -am "Use my template"
    - git push
  remember: 장애가 나면 먼저 트래픽을 돌리고, 저장소를 되돌린 다음, 분석을 고칩니다. 고친 분석은 나쁜 버전과 멀쩡한 버전 양쪽으로 시험합니다.

real:
  files:
  - {name: web.yaml, from: deploy/web.yaml}
  - settings.yaml
  - {name: check.yaml, from: check-job.yaml, replace: {"exit 1": "exit 0"}}
  text: |
    Argo CD와 Prometheus 없이 undo의 동작만 확인합니다. 분석은 늘 통과하는 Job으로 대신합니다.

    ```sh
    kubectl apply -f settings.yaml -f check.yaml -f web.yaml
    kubectl argo rollouts status web
    kubectl patch configmap settings -p '{"data":{"checkout":"express"}}'
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts status web
    ```

    undo하면 첫 단계부터 다시 시작하고, ConfigMap은 그대로 남습니다.

    ```sh
    kubectl argo rollouts undo web
    kubectl argo rollouts get rollout web
    kubectl argo rollouts promote web --full
    kubectl get configmap settings -o yaml
    ```
