panels: [gap, application, rollout]
files:
- {name: deploy/web.yaml, from: web.yaml}
- {name: deploy/check.yaml, from: check.yaml}
- app.yaml
- {name: README.md, text: "# shop\n"}
world:
  requestsPerSecond: 50
  images: {"web:v2": {errorRate: 0.3}}
setup:
- push: Deploy web v1
- apply: app.yaml
- settle
- {edit: deploy/web.yaml, set: {image: "web:v2"}}
- push: Release web v2

stages:
- id: undo
  edition: 2
  title: 직접 undo하기
  setup: [settle]
  situation: |
    [[저장소]]에 올린 v2가 [[자동 롤백]]되어 롤아웃이 Degraded 상태입니다. 당직자가 [[undo]] 명령으로 선언을 v1으로 돌리려고 합니다.
    `app.yaml`의 [[Application]]에는 `selfHeal: true`가 적혀 있습니다.
  predict:
    ask: undo하고 몇 분이 지나면 어떻게 되어 있을까요?
    choices:
    - id: a
      say: 선언이 v1으로 돌아와 Healthy가 되어 있습니다
      if: declared == 'v1' && git == 'v2'
      why: 잠깐은 그렇습니다. 하지만 선언이 저장소와 달라졌으므로 [[자가 치유]]가 v2를 다시 씁니다.
    - id: b
      say: v2가 또 배포되었다가 중단되어 있습니다
      right: true
      if: declared == 'v2' && len(analyses) == 2 && aborted
      why: undo로 중단 표시가 지워진 뒤 [[자가 치유]]가 v2를 다시 씁니다. 롤아웃은 이것을 새 배포로 봅니다.
    - id: c
      say: 저장소까지 v1으로 바뀌어 있습니다
      if: git == 'v1'
      why: Argo CD는 저장소를 읽기만 합니다. 클러스터의 변경을 저장소에 올리지 않습니다.
  task: |
    undo하고 ‘다음 변화’를 누르면서 [맨 위 그림](panel:gap)의 선언을 지켜보세요.

    ```sh
    kubectl argo rollouts undo web
    ```
  goals:
  - name: 선언을 v1으로 돌립니다
    once: declared == 'v1'
    seen: 선언은 ${declared}입니다.
  - name: 더 바뀌는 것이 없을 때까지 지켜봅니다
    now: aborts >= 1 && aborted && serving == ['v1'] && podCount.v1 == 5
    seen: 롤아웃은 ${phase} 상태이고 요청을 받는 버전은 ${serving}입니다.
    excused: &reverted git == 'v1' && sync == 'Synced' && phase == 'Healthy' && serving == ['v1']
    lost: &skipped
    - when: stable == 'v2'
      say: v2가 분석의 판정 없이 승격되어, 자동 롤백할 배포가 남지 않았습니다.
  stops:
  - when: "'v2' in serving && int(rollout.metadata.annotations['rollout.argoproj.io/revision']) > 2"
    say: 자가 치유가 undo를 덮어썼습니다. 사용자 요청이 다시 v2에서 실패합니다.
  hints: [명령을 실행한 뒤 ‘다음 변화’를 누르세요. 누가 선언을 고쳤는지는 타임라인에 남습니다.]
  solution: [kubectl argo rollouts undo web, settle]
  shortcuts:
    retry: [kubectl argo rollouts retry rollout web]
  remember: 자가 치유가 켜져 있으면 undo할 때마다 나쁜 버전이 다시 배포됩니다.

- id: no-self-heal
  edition: 2
  title: 자가 치유 끄기
  open: README.md
  setup:
  - settle
  - {apply: app.yaml, set: {selfHeal: false}}
  - settle
  - kubectl argo rollouts undo web
  - settle
  - {edit: README.md, text: "# shop\n\n배포 문의는 당직 채널로 보내 주세요.\n"}
  situation: |
    이번에는 자가 치유를 끄고 undo했습니다. 자동 [[동기화]]는 켜 둔 채입니다.
    [Application](panel:application)은 OutOfSync이지만 롤아웃은 v1으로 Healthy입니다.

    사정을 모르는 동료가 `README.md`에 한 줄을 추가했습니다. `deploy` 폴더는 건드리지 않았습니다.
  predict:
    ask: 이 커밋을 푸시하면 어떻게 될까요?
    choices:
    - id: a
      say: 매니페스트가 그대로이므로 v1이 유지됩니다
      if: declared == 'v1' && sync == 'OutOfSync'
      why: 자동 동기화는 커밋이 무엇을 고쳤는지 따지지 않습니다. 새 커밋이 있고 OutOfSync이면 동기화합니다.
    - id: b
      say: v1인 채로 Synced가 됩니다
      if: declared == 'v1' && sync == 'Synced'
      why: 저장소는 여전히 v2입니다. Synced가 되려면 선언도 v2여야 합니다.
    - id: c
      say: 선언이 v2가 되어 다시 배포됩니다
      right: true
      if: declared == 'v2' && 'v2' in serving
      why: 새 커밋이 오면 저장소의 매니페스트를 모두 적용합니다. 거기에는 아직 v2가 적혀 있습니다.
  task: |
    동료의 변경을 푸시하고 ‘다음 변화’를 누르세요.

    ```sh
    git commit -am "Update README"
    git push
    argocd app get shop --refresh
    ```
  goals:
  - name: 새 커밋을 푸시하고 그 결과를 지켜봅니다
    # The second entry of the history is the commit of v2.
    once: >
      'v2' in serving &&
      Application.shop.status.operationState.syncResult.revision != Application.shop.status.history[1].revision
    seen: Application은 ${sync}, 선언은 ${declared}입니다.
    excused: *reverted
    lost:
    - when: >
        declared == 'v2' && sync == 'Synced' &&
        Application.shop.status.operationState.syncResult.revision == Application.shop.status.history[1].revision
      say: 새 커밋이 동기화되기 전에 선언이 이미 v2가 되어, 커밋 때문에 달라질 것이 없습니다.
  hints: [세 명령을 차례로 실행하고 ‘다음 변화’를 누르세요.]
  solution: [git commit -am "Update README", git push, argocd app get shop --refresh, settle]
  shortcuts:
    not pushed: [git commit -am README]
    sync by hand: [argocd app sync shop]
  remember: 자가 치유를 꺼도, undo한 선언은 다음 커밋이 동기화될 때 저장소의 내용으로 덮어써집니다.

- id: script
  edition: 2
  title: undo하는 스크립트
  world: {onCall: true}
  setup: [until: "'v2' in serving"]
  situation: |
    자가 치유가 켜진 처음 설정으로 돌아왔습니다. 이 팀은 당직자의 수고를 덜려고, 롤아웃이 Degraded가 되면 5초 뒤에 undo하는 스크립트를 붙였습니다.
    지금 막 v2가 요청을 받기 시작했습니다.
  predict:
    ask: 아무도 손대지 않으면 v2가 다시 배포되는 간격은 어떻게 될까요?
    steps: [1h]
    choices:
    - id: a
      say: 처음부터 끝까지 1분 남짓으로 일정합니다
      if: aborts > 30
      why: 같은 커밋으로 자가 치유를 거듭하면 Argo CD가 [[백오프]]를 늘립니다.
    - id: b
      say: 점점 길어지다가 반복이 끝납니다
      if: settled
      why: 자가 치유에는 횟수 제한이 없습니다. 선언이 저장소와 다르면 언제까지나 덮어씁니다.
    - id: c
      say: 5분쯤까지 늘고 더는 늘지 않습니다
      right: true
      if: aborts > 10 && aborts < 20 && !settled
      why: 중단되면 스크립트가 undo하고, 그러면 자가 치유가 v2를 다시 배포합니다. 자가 치유의 간격이 5분까지 늘어날 뿐 반복은 끝나지 않습니다.
  task: ‘다음 변화’를 누르면서 [롤아웃](panel:rollout)의 [[리비전]]이 오르는 것을 지켜보세요.
  goals:
  - name: v2가 네 번째로 배포될 때까지 지켜봅니다
    once: aborts >= 3 && 'v2' in serving && !aborted
    seen: 지금까지 ${aborts}번 중단되었습니다.
    excused: *reverted
    lost: *skipped
  stops:
  - when: declared == 'v1' && git == 'v2' && aborts >= 1
    say: 스크립트가 undo했습니다. 이제 선언이 저장소와 다릅니다.
  hints: [처음에는 한 번 반복하는 데 1분 남짓 걸립니다. ‘다음 변화’를 계속 누르세요.]
  honest: [wait]
  solution: [until: "aborts >= 3 && 'v2' in serving && !aborted"]
  myth:
    said: 저장소가 새 이미지를 가리키기만 하면 배포와 롤백이 끝없이 반복됩니다.
    actual: 그것만으로는 [Degraded인 채로 남습니다](lesson:synced-but-degraded). 반복은 누군가 클러스터의 선언만 되돌리고 자가 치유가 그것을 덮어쓸 때 생깁니다.
  remember: 스크립트는 선언을 v1으로, 자가 치유는 v2로 계속 고칩니다. 자동화 둘이 같은 필드에 다른 값을 쓰지 않게 해야 합니다.

- id: end
  title: 스크립트 끄기
  from: script
  mayChange: [onCall]
  situation: |
    v2가 네 번째로 배포되고 있습니다. 배포될 때마다 사용자 요청이 실패합니다. [환경](panel:world)에서 스크립트를 끄자는 의견이 나왔습니다.
  predict:
    ask: 스크립트만 끄면 어떤 상태로 끝날까요?
    steps: [world: {onCall: false}, 15m]
    choices:
    - id: a
      say: 선언이 v2인 Degraded 상태로 끝납니다
      right: true
      if: declared == 'v2' && phase == 'Degraded' && aborts == 1
      why: 반복은 끝납니다. 하지만 저장소와 선언에 v2가 남아 다음 변경과 함께 다시 배포됩니다.
    - id: b
      say: 선언이 v1인 Healthy 상태로 끝납니다
      if: declared == 'v1' && phase == 'Healthy'
      why: 선언을 v1으로 돌리던 것은 스크립트뿐입니다. 저장소는 줄곧 v2였습니다.
    - id: c
      say: 스크립트가 없어도 배포와 중단이 계속 반복됩니다
      if: aborts > 1
      why: undo가 없으면 선언이 저장소와 같으므로 자가 치유가 할 일도 없습니다.
  task: v2가 다시는 배포되지 않게 반복을 끝내세요. 조치한 뒤에는 ‘다음 변화’를 눌러 확인하세요.
  goals:
  - name: 저장소가 v1을 가리킵니다
    now: git == 'v1'
    seen: 푸시된 커밋의 버전은 ${git}입니다.
  - name: Synced이고 Healthy이며, 가만히 두어도 그대로입니다
    stays: declared == 'v1' && serving == ['v1'] && sync == 'Synced' && health == 'Healthy'
    seen: 선언은 ${declared}, Application은 ${sync}, ${health}입니다.
  hints:
  - 자가 치유가 v2를 어디에서 가져오는지 생각해 보세요.
  - "`git revert --no-edit HEAD` 명령으로 [[되돌리는 커밋]]을 만들어 푸시하고 ‘다음 변화’를 누르세요."
  solution: [git revert --no-edit HEAD, git push, argocd app get shop --refresh, settle]
  alternatives:
    edit the tag, and wait for the poll: [{edit: deploy/web.yaml, set: {image: "web:v1"}}, git commit -am v1, git push, 10m]
    script off first: [world: {onCall: false}, settle, git revert --no-edit HEAD, git push, 4m]
  shortcuts:
    script off: [world: {onCall: false}]
    self-heal off: [{apply: app.yaml, set: {selfHeal: false}}]
    Argo CD off: [stop: argocd]
  remember: 저장소가 v1이면 스크립트와 자가 치유가 서로의 변경을 덮어쓸 일이 없습니다. 롤백을 자동화하려면 undo가 아니라 되돌리는 커밋을 만들게 합니다.

real:
  files: [web.yaml, {name: check.yaml, from: check-job.yaml}, app.yaml]
  text: |
    [GitOps와 자동 롤백](lesson:synced-but-degraded)의 순서대로 v2를 푸시해서 Degraded 상태를 만듭니다.
    undo할 때마다 리비전이 둘씩 오르고 v2가 다시 배포됩니다.

    ```sh
    kubectl argo rollouts undo web
    kubectl argo rollouts get rollout web --watch
    ```

    저장소를 되돌리면 끝납니다.

    ```sh
    git revert --no-edit HEAD
    git push
    argocd app get shop --refresh
    ```
