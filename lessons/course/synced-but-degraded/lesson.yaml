panels: [gap, application, rollout]
files:
- {name: deploy/web.yaml, from: web.yaml}
- {name: deploy/check.yaml, from: check.yaml}
- app.yaml
world:
  requestsPerSecond: 50
  images: {"web:v2": {errorRate: 0.3}}
setup: [push: Deploy web v1, apply: app.yaml, settle]

stages:
- id: push
  title: 커밋으로 배포하기
  situation: |
    이 팀은 [[GitOps]]로 배포합니다. [[저장소]]의 `deploy` 폴더에 푸시하면 Argo CD가 클러스터에 [[동기화]]합니다.
    [Application](panel:application)에는 동기화 상태(Synced, OutOfSync)와 헬스(Healthy, Degraded)가 표시됩니다.

    오늘 배포할 v2는 요청의 30%가 실패합니다. [[분석]]에 걸려 [[자동 롤백]]될 것입니다.
  predict:
    ask: 자동 롤백이 끝나고 v1이 요청을 받을 때, Application의 상태는 무엇일까요?
    choices:
    - id: a
      say: OutOfSync이고 Healthy입니다
      if: sync == 'OutOfSync' && health == 'Healthy'
      why: Argo CD는 요청을 받는 파드가 아니라 선언을 저장소와 비교합니다. 선언은 양쪽 모두 v2입니다.
    - id: b
      say: OutOfSync이고 Degraded입니다
      if: sync == 'OutOfSync' && health == 'Degraded'
      why: 자동 롤백은 `status`만 바꿉니다. `status`는 저장소와 비교하는 대상이 아닙니다.
    - id: c
      say: Synced이고 Degraded입니다
      right: true
      if: sync == 'Synced' && health == 'Degraded'
      why: 저장소도 선언도 v2이므로 Synced입니다. 그 선언대로 배포하지 못했으므로 Degraded입니다.
    - id: d
      say: Synced이고 Healthy입니다
      if: sync == 'Synced' && health == 'Healthy'
      why: v1이 요청을 잘 처리하고 있어도, 배포가 중단된 롤아웃은 Degraded입니다.
  task: |
    `deploy/web.yaml`의 이미지를 `web:v2`로 고쳐 저장하고, 푸시한 뒤 ‘다음 변화’를 누르며 지켜보세요.
    Argo CD는 2~3분마다 저장소를 읽습니다. 마지막 명령은 지금 바로 읽게 합니다.

    ```sh
    git commit -am "Release web v2"
    git push
    argocd app get shop --refresh
    ```
  goals:
  - name: 저장소의 v2가 클러스터에 동기화됩니다
    now: git == 'v2' && declared == 'v2'
    seen: 저장소는 ${git}, 선언은 ${declared}입니다.
    advice:
    - when: git == 'v1' && written == 'v2'
      say: 파일의 v2는 아직 저장소에 없습니다. 적용하지 말고 커밋해서 푸시하세요.
  - name: 분석이 실패해서 요청이 v1으로 돌아옵니다
    now: aborted && analysis?.phase == 'Failed' && serving == ['v1'] && podCount.v1 == 5
    seen: 롤아웃은 ${phase} 상태이고 요청을 받는 버전은 ${serving}입니다.
    lost:
    - when: promoted == 'v2'
      say: v2가 분석의 판정 없이 승격되어, 자동 롤백할 배포가 남지 않았습니다.
  stops:
  - when: "'v2' in serving && git == 'v2' && syncs >= 2"
    say: 푸시한 커밋이 동기화되어 v2 파드가 요청을 받기 시작했습니다.
  - when: declared == 'v2' && git == 'v1'
    detour: true
    say: Git을 거치지 않고 클러스터에 바로 적용했습니다. 저장소는 아직 v1이어서 Argo CD의 자가 치유가 곧 v1으로 덮어씁니다. 커밋하고 푸시하세요.
  hints:
  - Argo CD는 푸시된 커밋만 봅니다. 파일을 저장하고, 커밋하고, 푸시해야 합니다.
  - "`git status`로 어디까지 했는지 확인하세요. 푸시했다면 ‘다음 변화’를 누르세요."
  solution:
  - {edit: deploy/web.yaml, set: {image: "web:v2"}}
  - git commit -am "Release web v2"
  - git push
  - argocd app get shop --refresh
  - settle
  alternatives:
    wait for the poll: [{edit: deploy/web.yaml, set: {image: "web:v2"}}, git commit -am v2, git push, 6m]
  shortcuts:
    past Git: [{apply: deploy/web.yaml, set: {image: "web:v2"}}]
    not pushed: [{edit: deploy/web.yaml, set: {image: "web:v2"}}, git commit -am v2]
  remember: Synced는 저장소와 선언이 같다는 뜻입니다. 그 버전이 요청을 받고 있다는 뜻은 아닙니다.

- id: sync-again
  edition: 2
  title: 다시 동기화하기
  from: push
  # The Application's picture and Argo CD's last reason would both answer the prediction.
  panels: [gap, rollout]
  setup: [git log --oneline]
  situation: |
    [맨 위 그림](panel:gap)에서 저장소와 선언은 v2인데 요청은 v1이 받습니다.
    이 [[Application]]에는 자동 동기화와 [[자가 치유]]가 모두 켜져 있습니다. Degraded를 본 동료가 직접 한 번 더 동기화하겠다고 합니다.
  predict:
    ask: 다시 동기화하고 5분을 두면 v2는 몇 번 더 배포될까요?
    choices:
    - id: a
      say: 한 번도 더 배포되지 않습니다
      right: true
      if: len(analyses) == 1 && aborted
      why: 이미 있는 선언을 그대로 다시 쓸 뿐입니다. 파드 템플릿이 바뀌지 않았으니 롤아웃은 중단된 채로 있습니다.
    - id: b
      say: 한 번 더 배포되었다가 중단됩니다
      if: len(analyses) == 2
      why: 동기화는 `status.abort`를 지우지 않습니다. 파드 템플릿이 바뀌거나 `retry` 명령을 내려야 다시 배포됩니다.
    - id: c
      say: 배포와 중단을 반복합니다
      if: len(analyses) > 2
      why: 자동 동기화는 OutOfSync일 때만 움직입니다. Degraded는 동기화를 일으키지 않습니다.
  task: |
    직접 동기화한 뒤 ‘끝까지’를 눌러 5분 뒤의 상태를 보세요.

    ```sh
    argocd app sync shop
    ```
  goals:
  - name: 같은 커밋을 한 번 더 동기화합니다
    now: syncs >= 3 && git == 'v2'
    seen: 동기화 기록은 ${syncs}건입니다.
    excused: &reverted git == 'v1' && sync == 'Synced' && phase == 'Healthy' && serving == ['v1']
  - name: 동기화한 뒤 5분 동안 지켜봅니다
    # `seconds` counts from the stage's start, which is within ten seconds of the abort.
    now: >
      let synced = last(Application.shop.status.history).deployedAt;
      let times = map([rollout?.status?.abortedAt ?? synced, synced], int(#[11:13]) * 3600 + int(#[14:16]) * 60 + int(#[17:19]));
      syncs >= 3 && seconds >= max(300, times[1] - times[0] + 290)
    seen: "${syncs < 3 ? '아직 다시 동기화하지 않았습니다' : '동기화한 뒤 아직 5분이 지나지 않았습니다'}."
    excused: *reverted
  hints:
  - 동기화 기록은 [Application](panel:application)에 쌓입니다. ‘끝까지’를 누르면 5분이 바로 지나갑니다.
  solution: [argocd app sync shop, 5m]
  alternatives:
    revert first: [git revert --no-edit HEAD, git push, argocd app get shop --refresh, settle]
    wait, sync and wait again: [7m, argocd app sync shop, 5m]
  myth:
    said: GitOps에서는 자동 롤백이 일어나면 같은 배포를 끝없이 다시 시도합니다.
    actual: |
      Synced이고 Degraded인 채로 더 진행되지 않습니다. 다만 다음 커밋이 파드 템플릿을 바꾸면 나쁜 이미지도 함께 배포됩니다.
      이 상태에서 undo하면 어떻게 되는지는 [다음 레슨](lesson:rollback-loop)에서 봅니다.
  remember: 중단된 배포는 누가 조치할 때까지 Degraded로 남습니다. 알림은 동기화 상태뿐 아니라 헬스에도 걸어야 합니다.

- id: revert
  title: 저장소 되돌리기
  from: push
  situation: |
    오류는 사라졌지만 저장소에 v2가 남아 있습니다. 다음에 [[파드 템플릿]]을 고치는 커밋이 올라오면 v2도 함께 배포됩니다.
    v2를 올린 커밋은 저장소의 마지막 커밋입니다.
  predict:
    ask: "[[되돌리는 커밋]]이 동기화되면 롤아웃은 어떻게 될까요?"
    choices:
    - id: a
      say: v1을 카나리 20%부터 다시 배포합니다
      if: len(analyses) > 1
      why: v1은 지금도 [[안정 버전]]입니다. 안정 버전으로 돌아갈 때는 단계를 밟지 않습니다.
    - id: b
      say: 단계 없이 바로 Healthy가 됩니다
      right: true
      if: len(analyses) == 1 && phase == 'Healthy' && peakPods == 5
      why: 선언이 [[안정 버전]]과 같아졌습니다. 파드는 하나도 바뀌지 않고 중단 표시만 지워집니다.
    - id: c
      say: "`retry` 명령을 내릴 때까지 Degraded입니다"
      if: phase == 'Degraded'
      why: 파드 템플릿이 바뀌면 컨트롤러가 중단 표시를 스스로 지웁니다.
  task: 저장소, 선언, 요청을 받는 버전을 모두 v1으로 맞추세요. 명령을 실행한 뒤에는 ‘다음 변화’를 누르세요.
  goals:
  - name: 저장소가 v1을 가리킵니다
    now: git == 'v1'
    seen: 푸시된 커밋의 버전은 ${git}입니다.
  - name: Synced이고 Healthy이며, 가만히 두어도 그대로입니다
    stays: declared == 'v1' && serving == ['v1'] && sync == 'Synced' && health == 'Healthy'
    seen: 선언은 ${declared}, Application은 ${sync}, ${health}입니다.
  hints:
  - Argo CD는 클러스터를 저장소에 맞춥니다. 저장소부터 고치세요.
  - "`git revert --no-edit HEAD` 명령이 마지막 커밋을 취소하는 커밋을 만듭니다. 푸시하고 ‘다음 변화’를 누르세요."
  solution: [git revert --no-edit HEAD, git push, argocd app get shop --refresh, settle]
  alternatives:
    edit the tag: [{edit: deploy/web.yaml, set: {image: "web:v1"}}, push: Go back to v1, settle]
  shortcuts:
    undo: [kubectl argo rollouts undo web]
    apply past Git: [{apply: deploy/web.yaml, set: {image: "web:v1"}}]
    not pushed: [git revert --no-edit HEAD]
    retry: [kubectl argo rollouts retry rollout web]
  remember: GitOps에서 롤백은 되돌리는 커밋을 푸시해야 끝납니다. 자동 롤백은 그때까지 요청만 안정 버전으로 돌려 둡니다.

real:
  files: [web.yaml, {name: check.yaml, from: check-job.yaml}, app.yaml]
  text: |
    내 저장소의 `deploy` 폴더에 `web.yaml`과 `check.yaml`을 넣어 푸시하고, `app.yaml`의 `repoURL`을 그 주소로 고칩니다.
    분석은 20초 뒤에 실패하는 Job으로 대신합니다.

    ```sh
    kubectl apply -f app.yaml
    argocd app wait shop --sync --health
    ```

    이미지를 `web:v2`로 고친 뒤 푸시합니다. 1분쯤 뒤에 상태를 보고 되돌립니다.

    ```sh
    git commit -am "Release web v2"
    git push
    argocd app get shop --refresh
    sleep 60
    argocd app get shop
    git revert --no-edit HEAD
    git push
    argocd app get shop --refresh
    ```
