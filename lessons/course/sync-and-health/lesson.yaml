panels: [application, editor, terminal]
files:
- name: deploy/web.yaml
  from: web.yaml
  replace: {"argoproj.io/v1alpha1": apps/v1, "kind: Rollout": "kind: Deployment"}
  set: {replicas: 2, strategy: null}
- {name: deploy/banner.yaml, from: banner.yaml}
- {name: app.yaml, from: app.yaml, set: {syncPolicy: null}}
setup: [push: Add the shop]

stages:
- id: write
  title: Application 쓰기
  files: [{name: app.yaml, text: "# 여기에 Application을 씁니다.\n"}]
  situation: |
    [[저장소]]의 `deploy` 폴더에 Deployment와 ConfigMap이 푸시되어 있고, 클러스터는 비어 있습니다.
    Argo CD에는 어느 폴더를 어디에 배포할지 Application이라는 오브젝트로 알려 줍니다.

    Application의 상태는 두 가지입니다. 동기화 상태는 저장소와 클러스터가 같은지를, 헬스는 배포된 것이 잘 도는지를 나타냅니다.
  predict:
    ask: 프로젝트, 저장소, 배포할 곳만 적은 Application을 적용하면 어떻게 될까요?
    when: sync in ['Synced', 'OutOfSync']
    choices:
    - {id: a, say: 곧바로 배포되어 Synced가 됩니다, if: sync == 'Synced', why: "`syncPolicy.automated`가 없으면 Argo CD는 비교만 합니다."}
    - {id: b, say: 파드는 뜨지 않고 OutOfSync가 됩니다, right: true, if: sync == 'OutOfSync' && health == 'Missing' && len(pods) == 0, why: 기본값은 수동 동기화입니다. 아직 아무것도 없으므로 헬스는 Missing입니다.}
    - {id: c, say: 동기화 정책이 없어서 적용이 거부됩니다, if: len(Application) == 0, why: "`syncPolicy`는 없어도 되는 필드입니다."}
  task: |
    `app.yaml`에 아래 내용의 Application(`argoproj.io/v1alpha1`)을 쓰고 ‘적용’을 누르세요.

    | 필드 | 값 |
    |---|---|
    | `metadata` | `name`은 `shop`, `namespace`는 `argocd` |
    | `spec.project` | `default` |
    | `spec.source` | `repoURL`은 `https://git.example.com/shop.git`, `targetRevision`은 `main`, `path`는 `deploy` |
    | `spec.destination` | `server`는 `https://kubernetes.default.svc`, `namespace`는 `default` |

    [상태](panel:application)를 확인한 뒤 직접 [[동기화]]하고 ‘다음 변화’를 누르세요.

    ```sh
    argocd app sync shop
    ```
  goals:
  - name: Argo CD가 deploy 폴더를 클러스터와 비교합니다
    now: Application.shop.spec.source.path == 'deploy' && sync in ['Synced', 'OutOfSync']
    seen: 동기화 상태는 ${sync}입니다.
    advice:
    - {when: "len(Application) > 0 && sync == nil", say: Argo CD는 argocd 네임스페이스의 Application만 봅니다. metadata.namespace를 확인하세요.}
  - name: 동기화해서 Synced이고 Healthy가 됩니다
    now: syncs >= 1 && sync == 'Synced' && health == 'Healthy' && podCount.v1 == 2
    seen: 상태는 ${sync}, ${health}이고 동기화 기록은 ${syncs}건입니다.
  stops:
  - when: sync == 'OutOfSync' && health == 'Missing'
    say: 저장소에는 있고 클러스터에는 없습니다. 직접 동기화할 차례입니다.
  - when: sync == 'Synced' && health == 'Progressing'
    say: 선언이 같아져 Synced입니다. 파드는 아직 뜨는 중이라 헬스는 Progressing입니다.
  hints:
  - 맨 위에 `apiVersion`, `kind`, `metadata`, `spec`을 쓰고 `spec` 아래에 `project`, `source`, `destination`을 둡니다.
  - "`metadata.namespace`는 Application 자신이 놓일 곳이고, `destination.namespace`는 파드가 뜰 곳입니다."
  solution:
  - &write
    apply: app.yaml
    text: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: shop
        namespace: argocd
      spec:
        project: default
        source:
          repoURL: https://git.example.com/shop.git
          targetRevision: main
          path: deploy
        destination:
          server: https://kubernetes.default.svc
          namespace: default
  - settle
  - argocd app sync shop
  - settle
  alternatives:
    automated at once: [*write, {apply: app.yaml, set: {spec.syncPolicy: {automated: {}}}}, settle]
  shortcuts:
    never synced: [*write]
    past Argo CD: [kubectl apply -f deploy, *write]
  remember: Synced는 선언이 저장소와 같다는 뜻이고, Healthy는 그 선언대로 잘 돈다는 뜻입니다. 두 상태는 따로 봅니다.

- id: automated
  title: 자동 동기화 켜기
  setup: [apply: app.yaml, settle, argocd app sync shop, settle, {edit: deploy/web.yaml, set: {image: "web:v2"}}, push: Release v2, settle]
  open: app.yaml
  situation: |
    v2를 푸시했지만 아무도 동기화하지 않아 OutOfSync입니다. 매번 명령을 내리지 않도록 `syncPolicy`에 `automated: {}`만 적으려고 합니다.
    저장소의 `replicas`는 2입니다.
  predict:
    ask: 자동 동기화로 v2가 배포된 뒤 `kubectl scale`로 파드를 5개로 늘립니다. 5분 뒤에 파드는 몇 개일까요?
    steps: [&auto {apply: app.yaml, set: {spec.syncPolicy: {automated: {}}}}, settle, &scale kubectl scale deployment web --replicas=5, 5m]
    number: podCount.v2
    unit: 개
    why: 자동 동기화는 커밋마다 한 번만 실행됩니다. 클러스터 쪽이 바뀌면 OutOfSync라고 표시만 하므로 5개가 그대로 남습니다.
  task: |
    `app.yaml`의 `spec`에 자동 동기화를 적고 ‘적용’을 누르세요. ‘다음 변화’로 v2가 배포되는 것을 본 뒤 파드를 늘리고 상태를 확인하세요.

    ```sh
    kubectl scale deployment web --replicas=5
    ```
  goals:
  - name: 자동 동기화로 v2가 배포됩니다
    now: Application.shop.spec.syncPolicy.automated != nil && Application.shop.spec.syncPolicy.automated.enabled != false && serving == ['v2']
    seen: 요청을 받는 버전은 ${serving}, 동기화 상태는 ${sync}입니다.
  - name: 손으로 늘린 파드 5개가 어떻게 되는지 봅니다
    once: podCount.v2 == 5 && sync == 'OutOfSync' && settled
    excused: Application.shop.spec.syncPolicy.automated.selfHeal == true
    seen: v2 파드는 ${podCount?.v2 ?? 0}개입니다. v2가 배포된 뒤에 늘리세요.
  hints:
  - "`destination`과 같은 깊이에 `syncPolicy:`를 쓰고, 그 아래에 `automated: {}`를 씁니다."
  solution: [*auto, settle, *scale, settle]
  alternatives:
    by command: [argocd app set shop --sync-policy automated, settle, *scale, settle]
  shortcuts:
    synced by hand: [argocd app sync shop, settle, *scale]
  myth:
    said: 자동 동기화를 켜면 클러스터는 늘 저장소와 같습니다.
    actual: 새 커밋만 자동으로 반영됩니다. 클러스터에서 직접 바꾼 값은 다음 동기화까지 남습니다.
  remember: "`automated`는 저장소가 바뀔 때 동기화합니다. 클러스터가 바뀔 때도 동기화하려면 설정이 하나 더 필요합니다."

- id: self-heal
  title: 손으로 고친 두 곳
  files: [{name: app.yaml, set: {spec.syncPolicy: {automated: {}}}}]
  setup: [apply: app.yaml, settle, kubectl scale deployment web --replicas=3, kubectl label deployment web owner=oncall, settle]
  situation: |
    밤사이 당직자가 Deployment를 두 군데 고쳤습니다. 저장소에 2라고 적힌 `replicas`를 3으로 올렸고, 저장소에 없는 [[라벨]] `owner=oncall`을 붙였습니다.
    이제 [[자가 치유]](`selfHeal`)를 켭니다.
  predict:
    ask: 다시 Synced가 되었을 때 무엇이 되돌아가 있을까요?
    choices:
    - {id: a, say: "`replicas`와 라벨 모두입니다", if: "Deployment.web.spec.replicas == 2 && Deployment.web.metadata.labels?.owner == nil", why: 동기화는 오브젝트를 통째로 바꾸지 않고 매니페스트에 적힌 필드를 맞춥니다.}
    - {id: b, say: 라벨뿐입니다, if: Deployment.web.spec.replicas == 3, why: "`replicas`는 저장소에 적힌 값과 달라졌으므로 되돌립니다."}
    - {id: c, say: "`replicas`뿐입니다", right: true, if: Deployment.web.spec.replicas == 2 && Deployment.web.metadata.labels.owner == 'oncall', why: 매니페스트에 적은 적이 없는 필드는 차이로 치지 않습니다. 라벨이 남은 채로 Synced입니다.}
  task: |
    `app.yaml`에서 자가 치유를 켜고 ‘적용’과 ‘다음 변화’를 누르세요. 도중에 라벨을 확인해 보세요.

    ```sh
    kubectl get deployment web --show-labels
    ```
  goals:
  - name: 자가 치유가 켜져 있습니다
    now: Application.shop.spec.syncPolicy.automated.selfHeal == true
    seen: Application의 selfHeal이 켜져 있지 않습니다.
  - name: 저장소대로 파드 2개가 돌고 Synced입니다
    now: sync == 'Synced' && health == 'Healthy' && podCount.v1 == 2
    seen: 파드는 ${podCount?.v1 ?? 0}개, 동기화 상태는 ${sync}입니다.
  hints:
  - "`automated: {}`의 중괄호를 지우고 그 아래에 `selfHeal: true`를 씁니다."
  solution: [{apply: app.yaml, set: {automated.selfHeal: true}}, settle]
  alternatives:
    by command: [argocd app set shop --self-heal, settle]
  shortcuts:
    scaled back by hand: [kubectl scale deployment web --replicas=2]
    synced once: [argocd app sync shop]
  remember: 자가 치유는 매니페스트에 적힌 필드만 지킵니다. 손으로 덧붙인 필드는 [[드리프트]]로 잡히지 않습니다.

- id: prune
  title: 저장소에서 지운 파일
  files: [{name: app.yaml, set: {spec.syncPolicy: {automated: {selfHeal: true}}}}]
  setup: [apply: app.yaml, settle]
  situation: |
    자동 동기화와 자가 치유가 모두 켜져 있습니다. 행사가 끝나서 ConfigMap `old-banner`를 선언한 `deploy/banner.yaml`을 저장소에서 지우려고 합니다.
  predict:
    ask: 파일을 지운 커밋을 Argo CD가 읽고 나면 ConfigMap은 어떻게 될까요?
    steps: [&rm git rm deploy/banner.yaml, &push {push: Remove the banner}, settle]
    choices:
    - {id: a, say: 남아 있고 Application은 OutOfSync입니다, right: true, if: "'old-banner' in ConfigMap && sync == 'OutOfSync'", why: 지우는 것은 `prune`을 켜야 합니다. 그때까지는 지울 대상이라고 표시만 합니다.}
    - {id: b, say: 남아 있고 Application은 Synced입니다, if: "'old-banner' in ConfigMap && sync == 'Synced'", why: Argo CD는 자기가 만든 오브젝트를 알아봅니다. 저장소에서 사라지면 차이로 칩니다.}
    - {id: c, say: 지워지고 Application은 Synced입니다, if: "'old-banner' not in ConfigMap", why: 자가 치유는 오브젝트를 지우지 않습니다.}
  task: |
    아래 명령을 실행하고 ‘다음 변화’로 결과를 보세요. 그런 다음 저장소에서 지운 것은 클러스터에서도 자동으로 지워지도록 `app.yaml`을 고쳐 적용하세요.

    ```sh
    git rm deploy/banner.yaml
    git commit -m "Remove the banner"
    git push
    argocd app get shop --refresh
    ```
  goals:
  - name: 저장소에서 지운 오브젝트를 자동으로 지우게 합니다
    now: Application.shop.spec.syncPolicy.automated.prune == true
    seen: 자동 동기화가 오브젝트를 지우도록 설정되어 있지 않습니다.
  - name: old-banner가 사라지고 web은 계속 돕니다
    stays: "'old-banner' not in ConfigMap && sync == 'Synced' && podCount.v1 == 2"
    seen: ConfigMap은 ${len(ConfigMap)}개, 동기화 상태는 ${sync}입니다.
  hints:
  - 저장소에서 사라진 오브젝트를 지우는 일을 [[prune]]이라고 합니다.
  - "`selfHeal` 옆에 `prune: true`를 적어 적용하세요."
  solution: [*rm, *push, settle, &prune {apply: app.yaml, set: {automated.prune: true}}, settle]
  alternatives:
    the switch first: [*prune, *rm, *push, settle]
  shortcuts:
    deleted by hand: [*rm, *push, settle, kubectl delete configmap old-banner]
    still in Git: [*prune, kubectl delete configmap old-banner]
  remember: "`automated`는 새 커밋을, `selfHeal`은 클러스터의 변경을, `prune`은 삭제를 맡습니다. 셋 다 기본값은 꺼짐입니다."

real:
  files: [deploy/web.yaml, deploy/banner.yaml, app.yaml]
  text: |
    내 저장소의 `deploy` 폴더에 `web.yaml`과 `banner.yaml`을 푸시하고, `app.yaml`의 `repoURL`을 그 주소로 고칩니다.

    ```sh
    kubectl apply -f app.yaml
    argocd app sync shop
    argocd app set shop --sync-policy automated
    kubectl scale deployment web --replicas=5
    kubectl label deployment web owner=oncall
    argocd app diff shop
    argocd app set shop --self-heal
    kubectl get deployment web --show-labels
    ```
