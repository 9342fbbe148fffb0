panels: [application, editor, terminal]
files:
- name: deploy/web.yaml
  from: web.yaml
  replace: {"argoproj.io/v1alpha1": apps/v1, "kind: Rollout": "kind: Deployment"}
  set: {replicas: 1, strategy: null}
- {name: app.yaml, from: app.yaml, set: {automated: {}}}

stages:
- id: pre-sync
  title: 배포보다 먼저 마이그레이션
  files: [{name: deploy/migrate.yaml, from: migrate.yaml}]
  setup: [git add deploy/web.yaml app.yaml, git commit -m "Add the shop", git push, apply: app.yaml, settle]
  situation: |
    v2는 DB 마이그레이션이 끝난 뒤에 떠야 합니다. 마이그레이션 Job은 `deploy/migrate.yaml`에 써 두었고 아직 커밋하지 않았습니다.

    Job에 [[어노테이션]] `argocd.argoproj.io/hook`을 붙이면 [[훅]]이 됩니다. 값이 `PreSync`이면 다른 오브젝트보다 먼저 실행됩니다. 자동 동기화는 켜져 있습니다.
  predict:
    ask: 이미지는 그대로 두고 PreSync 훅만 푸시합니다. 5분 동안 마이그레이션은 몇 번 실행될까요?
    steps: [&hook {edit: deploy/migrate.yaml, set: {metadata.annotations: {argocd.argoproj.io/hook: PreSync}}}, &add {push: Add the migration}, 5m]
    number: len(Job)
    unit: 번
    why: 훅은 저장소와 비교하는 대상이 아닙니다. Application이 계속 Synced여서 자동 동기화가 시작되지 않고, 훅도 실행되지 않습니다.
  task: |
    Job을 PreSync 훅으로 만들어 저장하고 푸시한 뒤 ‘다음 변화’를 눌러 보세요. 그런 다음 `deploy/web.yaml`의 이미지를 `web:v2`로 고쳐 다시 푸시하세요.

    ```sh
    git add .
    git commit -m "Update the shop"
    git push
    argocd app get shop --refresh
    ```
  goals:
  - name: 마이그레이션이 PreSync 훅으로 실행됩니다
    once: any(Application.shop.status.operationState.syncResult.resources, .kind == 'Job' && .hookType == 'PreSync' && .hookPhase == 'Succeeded')
    seen: 성공한 PreSync 훅이 아직 없습니다. 동기화 기록은 ${syncs}건입니다.
  - name: 마이그레이션이 끝나기 전에는 v2를 적용하지 않습니다
    never: declared == 'v2' && none(Application.shop.status.operationState.syncResult.resources, .kind == 'Job' && .hookPhase == 'Succeeded') && none(values(Job), .status?.succeeded == 1) && podCount?.v1 == 1
    seen: 마이그레이션이 끝나지 않았는데 v2가 적용되었습니다.
  - name: 저장소의 v2가 요청을 받습니다
    now: git == 'v2' && serving == ['v2']
    seen: 저장소는 ${git}, 요청을 받는 버전은 ${serving}입니다.
  stops:
  - when: Job.migrate.status.active == 1 && declared == 'v1' && git == 'v2'
    say: 마이그레이션이 도는 동안 Deployment는 v1 그대로입니다.
  hints:
  - "Job의 `metadata` 아래에 `annotations:`를 쓰고, 그 아래에 `argocd.argoproj.io/hook: PreSync`를 씁니다."
  - 훅은 동기화가 일어날 때 실행됩니다. 이미지를 바꾼 커밋이 그 동기화를 일으킵니다.
  solution: [*hook, *add, settle, &v2 {edit: deploy/web.yaml, set: {image: "web:v2"}}, &release {push: Release v2}, settle]
  alternatives:
    one commit: [*hook, *v2, *release, settle]
    deleted on success: [{edit: deploy/migrate.yaml, set: {metadata.annotations: {argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: HookSucceeded}}}, *v2, *release, settle]
  shortcuts:
    a plain Job: [*v2, *release]
    the hook alone: [*hook, *add]
  remember: PreSync 훅이 성공해야 나머지가 적용됩니다. 훅만 고친 커밋은 자동 동기화를 일으키지 않으므로, 바로 실행하려면 직접 동기화합니다.

- id: failed
  title: 도중에 실패한 동기화
  files:
  - {name: deploy/settings.yaml, from: settings.yaml}
  - {name: app.yaml, set: {syncPolicy: null}}
  setup:
  - push: Add the shop
  - apply: app.yaml
  - settle
  - &sync argocd app sync shop
  - settle
  - {edit: deploy/settings.yaml, set: {schema: new}}
  - {edit: deploy/migrate.yaml, from: migrate.yaml, set: {value: db-old, metadata.annotations: {argocd.argoproj.io/hook: Sync, argocd.argoproj.io/sync-wave: "1"}}}
  - {edit: deploy/web.yaml, replace: {"web:v1": "web:v2", "  name: web\n": "  name: web\n  annotations:\n    argocd.argoproj.io/sync-wave: \"3\"\n"}}
  - push: Move to the new schema
  - settle
  situation: |
    `argocd.argoproj.io/sync-wave` 어노테이션은 [[웨이브]]를 정합니다. 숫자가 작은 것부터 적용되고, 적지 않으면 0입니다. 방금 푸시한 커밋은 이렇습니다.

    | 웨이브 | 오브젝트 | 바뀌는 것 |
    |---|---|---|
    | 0 | ConfigMap `settings` | `schema`가 old에서 new로 |
    | 1 | Job `migrate`(Sync 훅) | DB 주소가 틀려서 실패합니다 |
    | 3 | Deployment `web` | v1에서 v2로 |
  predict:
    ask: 이 커밋을 동기화하면 클러스터에는 무엇이 남을까요?
    when: Application.shop.status.operationState.phase == 'Failed'
    choices:
    - {id: a, say: 설정은 old이고 web은 v1입니다, if: ConfigMap.settings.data.schema == 'old', why: 동기화는 트랜잭션이 아닙니다. 실패해도 이미 적용한 것을 되돌리지 않습니다.}
    - {id: b, say: 설정은 new이고 web은 v1입니다, right: true, if: ConfigMap.settings.data.schema == 'new' && declared == 'v1', why: "실패하기 전의 웨이브는 적용된 채로 남고, 뒤의 웨이브는 시작되지 않습니다."}
    - {id: c, say: 설정은 new이고 web은 v2입니다, if: declared == 'v2', why: 앞 웨이브가 성공해야 다음 웨이브로 넘어갑니다.}
  task: |
    동기화하고 ‘다음 변화’로 실패를 보세요. 이 Application은 수동으로 동기화합니다.

    ```sh
    argocd app sync shop
    ```

    그런 다음 Job의 `DB_HOST`를 `db`로 고치고, 다음부터는 설정이 마이그레이션 뒤, web 앞에 적용되도록 웨이브를 적으세요. 푸시하고 다시 동기화합니다.

    ```sh
    git commit -am "Apply settings after the migration"
    git push
    argocd app sync shop
    ```
  goals:
  - name: 실패한 동기화가 남긴 것을 봅니다
    once: Application.shop.status.operationState.phase == 'Failed'
    excused: true
    seen: 실패한 동기화가 아직 없습니다.
  - name: 마이그레이션, 설정, web의 순서로 적용됩니다
    now: >
      let key = 'argocd.argoproj.io/sync-wave';
      let job = Job.migrate.metadata.annotations;
      let settings = int(ConfigMap.settings.metadata.annotations[key] ?? '0');
      (job['argocd.argoproj.io/hook'] == 'PreSync' || int(job[key] ?? '0') < settings)
      && settings <= int(Deployment.web.metadata.annotations[key] ?? '0')
    seen: 클러스터에 적용된 웨이브는 아직 이 순서가 아닙니다.
  - name: 마이그레이션이 성공하고 v2가 배포됩니다
    now: Job.migrate.status.succeeded == 1 && sync == 'Synced' && serving == ['v2'] && ConfigMap.settings.data.schema == 'new'
    seen: 동기화 상태는 ${sync}, 요청을 받는 버전은 ${serving}입니다.
    advice:
    - {when: written == 'v1', say: v2를 올린 커밋을 되돌렸습니다. git revert --no-edit HEAD 명령을 한 번 더 실행하면 다시 살아납니다.}
  stops:
  - when: Application.shop.status.operationState.phase == 'Failed'
    say: 동기화가 실패했습니다. DB와 web은 그대로인데 설정만 new가 되었습니다.
  hints:
  - 어노테이션의 값은 문자열이어야 하므로 숫자를 따옴표로 감쌉니다.
  - "`deploy/settings.yaml`의 `metadata.annotations`에 `argocd.argoproj.io/sync-wave: \"2\"`를 적으세요."
  solution:
  - *sync
  - settle
  - &host {edit: deploy/migrate.yaml, set: {value: db}}
  - &wave {edit: deploy/settings.yaml, set: {metadata.annotations: {argocd.argoproj.io/sync-wave: "2"}}}
  - &mend {push: Apply settings after the migration}
  - *sync
  - settle
  alternatives:
    a PreSync hook: [*host, {edit: deploy/migrate.yaml, replace: {"hook: Sync": "hook: PreSync"}}, *mend, *sync, settle]
    reverted and brought back: [&revert git revert --no-edit HEAD, *revert, *host, *wave, *mend, *sync, settle]
  shortcuts:
    the address alone: [*host, *mend, *sync]
    settings last: [*host, {edit: deploy/settings.yaml, set: {metadata.annotations: {argocd.argoproj.io/sync-wave: "9"}}}, *mend, *sync]
  myth:
    said: 동기화가 실패하면 Argo CD가 이전 상태로 되돌립니다.
    actual: 실패한 곳에서 그만둘 뿐입니다. 두 커밋의 내용이 섞인 채로 남습니다.
  remember: 실패한 동기화는 되돌려지지 않습니다. 실패할 수 있는 일을 앞 웨이브에 두고, 거기에 기대는 변경을 뒤에 둡니다.

- id: stuck
  title: 뜨지 않는 파드와 고친 커밋
  files:
  - {name: deploy/web.yaml, set: {spec.progressDeadlineSeconds: 3600}}
  - {name: deploy/settings.yaml, from: settings.yaml, set: {metadata.annotations: {argocd.argoproj.io/sync-wave: "1"}}}
  world: {images: {"web:v2": {fault: ImagePullBackOff}}}
  setup: [push: Add the shop, apply: app.yaml, settle, *v2, {edit: deploy/settings.yaml, set: {schema: new}}, *release, 20s]
  situation: |
    웨이브 0은 web, 웨이브 1은 설정입니다. 방금 푸시한 `web:v2`는 레지스트리에 없는 이미지여서 파드가 뜨지 않습니다.
    올바른 이미지는 `web:v3`입니다. 자동 동기화는 켜져 있습니다.
  predict:
    ask: v3로 고친 커밋을 푸시하고 5분이 지나면 Deployment의 이미지는 무엇일까요?
    steps: [&v3 {edit: deploy/web.yaml, set: {image: "web:v3"}}, &fix {push: Use v3}, 5m]
    choices:
    - {id: a, say: 마지막으로 성공한 v1입니다, if: declared == 'v1', why: Argo CD는 스스로 이전 커밋으로 돌아가지 않습니다.}
    - {id: b, say: 새 커밋의 v3입니다, if: declared == 'v3', why: 진행 중인 동기화가 있으면 새 커밋을 읽어도 다음 동기화를 시작하지 않습니다.}
    - {id: c, say: 뜨지 않는 v2입니다, right: true, if: declared == 'v2' && git == 'v3', why: 앞 커밋의 동기화가 web이 Healthy가 되기를 아직 기다립니다. 고친 커밋은 그 뒤에서 기다립니다.}
  task: |
    `deploy/web.yaml`을 v3로 고쳐 푸시하고 ‘다음 변화’를 누르세요. [동기화](panel:application)가 무엇을 기다리는지 보고, Argo CD가 v3를 배포하게 하세요.

    ```sh
    git commit -am "Use v3"
    git push
    argocd app get shop --refresh
    ```
  goals:
  - name: 저장소의 v3가 요청을 받습니다
    now: git == 'v3' && serving == ['v3']
    seen: 저장소는 ${git}, 선언은 ${declared}입니다.
  - name: 동기화가 마지막 웨이브까지 끝납니다
    now: sync == 'Synced' && ConfigMap.settings.data.schema == 'new' && Application.shop.status.operationState.phase == 'Succeeded'
    seen: "동기화 작업: ${Application.shop?.status?.operationState?.phase}"
  hints:
  - 기다리고 있는 동기화를 끝내야 다음 동기화가 시작됩니다.
  - "`argocd app terminate-op shop` 명령이 진행 중인 동기화를 끝냅니다."
  solution: [*v3, *fix, 30s, &end argocd app terminate-op shop, {until: "serving == ['v3'] && sync == 'Synced'"}, 5s]
  alternatives:
    terminate first: [*end, 10s, *v3, *fix, 1m]
  shortcuts:
    only the fix: [*v3, *fix]
    only terminated: [*end]
  remember: 동기화는 한 번에 하나만 돕니다. 앞의 동기화가 Healthy가 되지 않을 웨이브를 기다리고 있으면 `terminate-op`으로 끝냅니다.

- id: post-sync
  title: 배포 뒤의 점검
  panels: [application, rollout, editor, terminal]
  files:
  - {name: deploy/smoke.yaml, text: "# 여기에 점검 Job을 씁니다.\n"}
  - {name: deploy/web.yaml, from: canary.yaml}
  setup: [push: Add the shop, apply: app.yaml, settle]
  situation: |
    이번 web은 [[카나리]] 50%에서 사람이 [[승격]]할 때까지 [[일시 정지]]하는 [[롤아웃]]입니다. 배포할 때마다 점검 Job을 `PostSync` 훅으로 돌리려고 합니다.
  predict:
    ask: 훅과 v2를 함께 푸시하면 점검 Job은 언제 시작될까요?
    when: len(Job) > 0
    choices:
    - {id: a, say: v2를 승격해서 배포가 모두 끝난 뒤입니다, right: true, if: stable == 'v2', why: PostSync 훅은 모든 오브젝트가 Healthy일 때 시작됩니다. 일시 정지한 롤아웃의 헬스는 Suspended입니다.}
    - {id: b, say: 카나리가 50%에서 일시 정지했을 때입니다, if: phase == 'Paused', why: 일시 정지는 Healthy가 아닙니다. 동기화는 Running인 채로 기다립니다.}
    - {id: c, say: 롤아웃에 v2가 적용된 직후입니다, if: stable == 'v1' && phase != 'Paused', why: PostSync 훅은 적용뿐 아니라 헬스까지 기다립니다.}
  task: |
    `deploy/smoke.yaml`에 `alpine:3.20`으로 `echo ok`를 실행하는 Job을 PostSync 훅으로 쓰세요. 이미지를 `web:v2`로 고쳐 함께 푸시하고 ‘다음 변화’를 누르세요.

    ```sh
    git commit -am "Release v2 with a smoke test"
    git push
    argocd app get shop --refresh
    ```

    카나리가 일시 정지하면 [동기화](panel:application)를 살펴본 뒤 승격하세요.

    ```sh
    kubectl argo rollouts promote web
    ```
  goals:
  - name: 카나리가 일시 정지한 동안의 동기화를 봅니다
    once: phase == 'Paused' && health == 'Suspended'
    excused: stable == 'v2'
    seen: 롤아웃은 ${phase}, Application의 헬스는 ${health}입니다.
  - name: v2가 배포되고 PostSync 훅이 성공합니다
    now: stable == 'v2' && git == 'v2' && any(Application.shop.status.operationState.syncResult.resources, .hookType == 'PostSync' && .hookPhase == 'Succeeded')
    seen: 안정 버전은 ${stable}이고 Job은 ${len(Job)}개입니다.
    advice:
    - {when: stable == 'v2' && settled, say: 훅만 고쳐 푸시했다면 argocd app sync shop 명령으로 직접 동기화하세요.}
  stops:
  - when: phase == 'Paused' && health == 'Suspended'
    say: 롤아웃이 일시 정지했습니다. Job이 생겼는지, 동기화가 무엇을 기다리는지 보고 승격하세요.
  hints:
  - "`batch/v1`의 Job입니다. `spec.template.spec`에 `restartPolicy: Never`와 `containers`가 필요합니다."
  - "어노테이션은 `argocd.argoproj.io/hook: PostSync`, 명령은 `command: [echo, ok]`입니다."
  solution:
  - &smoke
    edit: deploy/smoke.yaml
    text: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: smoke
        annotations:
          argocd.argoproj.io/hook: PostSync
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: run
              image: alpine:3.20
              command: [echo, ok]
  - *v2
  - *release
  - settle
  - &promote kubectl argo rollouts promote web
  - settle
  alternatives:
    a generated name: [*smoke, {edit: deploy/smoke.yaml, replace: {"name: smoke": "generateName: smoke-"}}, *v2, *release, settle, *promote, settle]
    the hook afterwards: [*v2, *release, settle, *promote, settle, *smoke, {push: Add the smoke test}, *sync, settle]
  honest: [promote-full]
  shortcuts:
    not promoted: [*smoke, *v2, *release]
    before the release: [*smoke, {edit: deploy/smoke.yaml, replace: {PostSync: PreSync}}, *v2, *release, settle, *promote]
  remember: PostSync 훅은 승격이 끝난 뒤에 돌기 때문에 카나리를 막지 못합니다. 승격 전에 할 검사는 롤아웃의 [[분석]]에 둡니다.

real:
  files:
  - deploy/web.yaml
  - {name: deploy/migrate.yaml, from: migrate.yaml, set: {metadata.annotations: {argocd.argoproj.io/hook: PreSync}}}
  - app.yaml
  text: |
    내 저장소의 `deploy` 폴더에 `web.yaml`과 `migrate.yaml`을 푸시하고, `app.yaml`의 `repoURL`을 그 주소로 고칩니다. Job의 파드가 끝난 뒤에 web의 파드가 생깁니다.

    ```sh
    kubectl apply -f app.yaml
    kubectl get pods --watch
    ```
