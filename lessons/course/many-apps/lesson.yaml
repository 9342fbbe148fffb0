panels: [application, editor, terminal]

stages:
- id: app-of-apps
  title: Application을 배포하는 Application
  files:
  - {name: apps/search.yaml, text: "# 여기에 search의 Application을 씁니다.\n"}
  - {name: apps/cart.yaml, from: app.yaml, replace: {"name: shop": "name: cart"}, set: {path: cart}}
  - &cart {name: cart/deployment.yaml, from: cart.yaml}
  - {name: search/deployment.yaml, from: search.yaml, set: {image: "web:v2"}}
  - {name: root.yaml, from: app.yaml, replace: {"name: shop": "name: root"}, set: {path: apps, destination.namespace: argocd}}
  world: {images: {"web:v2": {fault: ImagePullBackOff}}}
  setup: [push: Add the apps, apply: root.yaml, settle]
  situation: |
    [[Application]]도 매니페스트이므로 저장소에 둘 수 있습니다. `root`는 `apps` 폴더를 동기화하고, 그 안의 `cart`가 장바구니 서비스를 배포합니다. 이 구성을 app of apps라고 합니다.

    검색 서비스 `search`를 더하려고 합니다. 그런데 `search` 폴더에 적힌 `web:v2`는 받을 수 없는 이미지입니다.
  predict:
    ask: "`search`의 파드가 뜨지 못하는 동안 `root`의 상태는 무엇일까요?"
    when: &stuck Application.search.status.health.status == 'Progressing'
    choices:
    - {id: a, say: Synced이고 Progressing입니다, if: health == 'Progressing', why: 기본 설정에서는 자식 Application의 헬스가 부모에게 전해지지 않습니다.}
    - {id: b, say: OutOfSync이고 Degraded입니다, if: health == 'Degraded', why: "`root`가 비교하는 것은 Application 두 개의 선언뿐이고, 그것은 저장소와 같습니다."}
    - {id: c, say: Synced이고 Healthy입니다, right: true, if: sync == 'Synced' && health == 'Healthy', why: "`root`는 Application 오브젝트를 만들었으면 할 일을 다 한 것입니다. 자식의 헬스는 따로 봐야 합니다."}
  task: |
    `apps/search.yaml`에 `search` 폴더를 `default` 네임스페이스에 자동 동기화하는 Application `search`를 쓰세요. 직접 적용하지 말고 푸시한 뒤 ‘다음 변화’를 누릅니다.
    [두 Application의 상태](panel:application)를 본 다음, 이미지를 `web:v1`으로 고쳐 다시 푸시하세요.

    ```sh
    git commit -am "Update search"
    git push
    argocd app get root --refresh
    ```
  goals:
  - name: root가 search Application을 관리합니다
    now: any(Application.root.status.resources, .name == 'search' && .status == 'Synced')
    seen: root가 저장소에서 읽어 적용한 것 가운데 search가 없습니다.
  - name: search가 Synced이고 파드가 뜹니다
    now: Application.search.status.sync.status == 'Synced' && Deployment.search.status.availableReplicas == 1
    seen: "search의 헬스: ${Application.search?.status?.health?.status}"
  stops:
  - {when: *stuck, say: search의 파드는 이미지를 받지 못합니다. root의 헬스와 비교해 보세요.}
  hints:
  - "`apps/cart.yaml`과 다른 곳은 `metadata.name`과 `source.path`입니다."
  - 이미지를 고친 커밋은 `search`가 읽습니다. `argocd app get search --refresh` 명령으로 바로 읽게 할 수 있습니다.
  solution:
  - &child {edit: apps/search.yaml, from: app.yaml, replace: {"name: shop": "name: search"}, set: {path: search}}
  - &add {push: Add search}
  - 30s
  - &image {edit: search/deployment.yaml, set: {image: "web:v1"}}
  - {push: Use an image that exists}
  - 30s
  alternatives:
    one commit: [*child, *image, *add, 30s]
  shortcuts:
    applied by hand: [*image, *add, *child, {apply: apps/search.yaml}]
  remember: app of apps에서는 Application을 더하는 일도 커밋입니다. 부모가 Healthy여도 자식이 잘 돈다는 뜻은 아닙니다.

- id: delete
  title: 부모를 지우면
  files:
  - {name: apps/cart.yaml, from: app.yaml, replace: {"name: shop": "name: cart"}, set: {path: cart, metadata.finalizers: &finalizer [resources-finalizer.argocd.argoproj.io]}}
  - {name: apps/search.yaml, from: app.yaml, replace: {"name: shop": "name: search"}, set: {path: search}}
  - *cart
  - {name: search/deployment.yaml, from: search.yaml}
  - {name: root.yaml, from: app.yaml, replace: {"name: shop": "name: root"}, set: {path: apps, destination.namespace: argocd, metadata.finalizers: *finalizer}}
  setup: [push: Add the apps, apply: root.yaml, settle]
  situation: |
    관리 방식을 바꾸기로 해서 Application 세 개를 없애려고 합니다. 두 서비스는 계속 돌아야 합니다.
    `root`와 `cart`에는 [[파이널라이저]] `resources-finalizer.argocd.argoproj.io`가 있고, `search`에는 없습니다.
  predict:
    ask: 지금 `kubectl delete`로 `root`를 지우면 어느 Deployment가 남을까요?
    steps: [&delete kubectl delete application root -n argocd, settle]
    choices:
    - {id: a, say: 둘 다 남습니다, if: len(Deployment) == 2, why: 파이널라이저가 있는 Application은 자기가 배포한 것을 먼저 지웁니다. `root`에서 `cart`로 삭제가 이어집니다.}
    - {id: b, say: "`search`만 남습니다", right: true, if: "keys(Deployment) == ['search']", why: "`root`가 두 자식을 지웁니다. 파이널라이저가 있는 `cart`는 Deployment까지 지우고, `search`는 자기만 사라집니다."}
    - {id: c, say: "`cart`만 남습니다", if: "keys(Deployment) == ['cart']", why: 이 파이널라이저는 배포한 것을 보호하지 않고 함께 지웁니다.}
    - {id: d, say: 둘 다 지워집니다, if: len(Deployment) == 0, why: 부모의 파이널라이저는 자식 Application까지만 지웁니다. 그 아래는 자식의 파이널라이저가 정합니다.}
  task: |
    두 Deployment가 지워지지 않도록 먼저 저장소를 고쳐 푸시하고, ‘다음 변화’로 동기화를 기다리세요.

    ```sh
    git commit -am "Keep the services"
    git push
    argocd app get root --refresh
    ```

    준비가 되면 `root`를 지웁니다.

    ```sh
    kubectl delete application root -n argocd
    ```
  goals:
  - name: Application이 모두 사라집니다
    now: len(Application) == 0
    seen: "남은 Application: ${keys(Application)}"
  - name: 두 Deployment는 한 번도 지워지지 않습니다
    never: len(Deployment) < 2
    seen: "Application과 함께 Deployment가 지워졌습니다. 남은 것: ${keys(Deployment)}"
  hints:
  - 삭제가 `cart`에서 그 Deployment로 이어지지 않게 해야 합니다.
  - "`apps/cart.yaml`에서 `finalizers`의 두 줄을 지워 푸시하고, 동기화된 뒤에 `root`를 지우세요."
  solution: [&keep {edit: apps/cart.yaml, set: {finalizers: null}}, {push: Keep the services}, settle, *delete, settle]
  alternatives:
    one by one: [argocd app delete root --cascade=false, 5s, argocd app delete cart --cascade=false, argocd app delete search --cascade=false, settle]
  shortcuts:
    at once: [*delete]
    not pushed: [*keep, *delete]
  remember: "`kubectl delete`는 파이널라이저가 있는 Application에서만 배포한 것까지 지웁니다. `argocd app delete`는 `--cascade=false`를 주지 않으면 파이널라이저를 붙여서 지웁니다."

- id: project
  title: 목록과 프로젝트
  files: [set.yaml, project.yaml, *cart]
  setup: [kubectl create namespace shop-dev, kubectl create namespace shop-prod, push: Add the cart, apply: project.yaml, apply: set.yaml, settle]
  situation: |
    [[ApplicationSet]]은 생성기가 내놓는 항목마다 템플릿을 채워 Application을 만듭니다. `set.yaml`의 목록에는 `dev` 하나가 있습니다.
    만들어진 Application은 `project.yaml`의 [[AppProject]] `shop`에 속합니다. 네임스페이스 `shop-dev`와 `shop-prod`는 이미 있습니다. 두 파일을 읽어 보세요.
  predict:
    ask: "목록에 `env: prod`를 더해 적용하면 어떻게 될까요?"
    steps: [&prod {apply: set.yaml, replace: {"- env: dev": "- env: dev\n      - env: prod"}}, settle]
    choices:
    - {id: a, say: Application은 생기지만 배포가 거부됩니다, right: true, if: "'shop-prod' in Application && len(pods) == 1", why: 프로젝트의 `destinations`에 `shop-prod`가 없습니다. Application에 InvalidSpecError가 남습니다.}
    - {id: b, say: Application이 생기고 파드도 뜹니다, if: len(pods) == 2, why: 프로젝트가 허용한 곳에만 배포할 수 있습니다.}
    - {id: c, say: 새 Application이 만들어지지 않습니다, if: len(Application) == 1, why: ApplicationSet은 프로젝트의 `destinations`를 검사하지 않고 Application을 만듭니다.}
  task: |
    목록에 `prod`를 더하고 ‘적용’과 ‘다음 변화’를 누르세요. 그런 다음 `shop` 프로젝트 안에서 운영에도 배포되게 하세요. 다른 팀의 네임스페이스까지 열어서는 안 됩니다.
    프로젝트를 고친 뒤에는 Application이 다시 읽게 합니다.

    ```sh
    argocd app get shop-prod --refresh
    ```
  trials:
    other:
      title: 다른 팀의 네임스페이스에 배포하려는 Application
      steps:
      - kubectl create namespace billing
      - {edit: other/deployment.yaml, from: search.yaml}
      - {apply: other.yaml, from: app.yaml, replace: {"name: shop": "name: other"}, set: {project: shop, path: other, destination.namespace: billing}}
      - push: Deploy to billing
      - 20s
  goals:
  - name: shop 프로젝트의 두 Application이 Synced이고 Healthy입니다
    now: all(['shop-dev', 'shop-prod'], Application[#].spec.project == 'shop' && Application[#].status.sync.status == 'Synced' && Application[#].status.health.status == 'Healthy') && any(pods, .metadata.namespace == 'shop-prod')
    seen: Application은 ${len(Application)}개, 파드는 ${len(pods)}개입니다.
  - name: billing 네임스페이스에는 배포할 수 없습니다
    in: other
    now: "'search' not in Deployment"
    seen: shop 프로젝트의 Application이 billing에 배포했습니다.
  hints:
  - "`argocd app get shop-prod`의 오류를 읽어 보세요."
  - "`project.yaml`의 `destinations`에 `shop-prod` 항목을 더하거나, 네임스페이스를 `shop-*`로 고쳐 적용하세요."
  solution:
  - *prod
  - settle
  - {apply: project.yaml, replace: {"namespace: shop-dev": "namespace: shop-dev\n  - server: https://kubernetes.default.svc\n    namespace: shop-prod"}}
  - &refresh argocd app get shop-prod --refresh
  - settle
  alternatives:
    a pattern: [{apply: project.yaml, replace: {shop-dev: shop-*}}, *prod, settle]
  shortcuts:
    every namespace: [{apply: project.yaml, replace: {shop-dev: "'*'"}}, *prod]
    the default project: [*prod, {apply: set.yaml, set: {project: default}}]
  remember: ApplicationSet은 Application을 만들고, AppProject는 그것이 어느 저장소에서 어디로 배포할 수 있는지 제한합니다. `default` 프로젝트는 처음에 모든 것을 허용합니다.

- id: from-nothing
  title: 폴더마다 Application 하나
  files:
  - {name: services.yaml, text: "# 여기에 ApplicationSet을 씁니다.\n"}
  - {name: services/cart/deployment.yaml, from: cart.yaml}
  - {name: services/search/deployment.yaml, from: search.yaml}
  - {name: services/search/docs/README.md, text: "검색 서비스의 운영 문서입니다.\n"}
  - {name: services/README.md, text: "서비스마다 폴더를 하나 둡니다.\n"}
  - {name: project.yaml, from: project.yaml, replace: {shop-dev: default}}
  setup: [push: Add the services, apply: project.yaml]
  situation: |
    서비스가 늘 때마다 목록을 고치지 않도록 `git` 생성기를 씁니다. 이 생성기는 `repoURL`과 `revision`의 저장소에서 `directories`의 `path`에 맞는 것을 찾습니다.
    템플릿에서는 그 경로를 `{{path}}`로, 경로의 마지막 이름을 `{{path.basename}}`으로 씁니다.

    저장소의 `services` 아래에는 `README.md`, `cart/`, `search/`, `search/docs/`가 있습니다.
  predict:
    ask: "`path: services/*`로 만들면 Application은 몇 개 생길까요?"
    number: len(Application)
    unit: 개
    why: "`directories`는 폴더만 찾고, `*`는 한 단 아래까지만 맞습니다. `cart`와 `search` 두 개입니다."
  task: |
    빈 `services.yaml`에 ApplicationSet을 쓰고 ‘적용’과 ‘다음 변화’를 누르세요. 여러 상황으로 시험합니다.

    - `services` 아래의 폴더마다 그 폴더 이름의 Application이 `shop` 프로젝트에 생깁니다.
    - 저장소는 `https://git.example.com/shop.git`의 `main`이고, `https://kubernetes.default.svc`의 `default` 네임스페이스에 배포합니다.
    - 새 커밋은 자동으로 배포되고, 손으로 바꾼 `replicas`는 되돌아갑니다.
    - 폴더를 실수로 지워 Application이 사라져도 Deployment는 남습니다. ApplicationSet 자신의 `spec.syncPolicy`에 그 설정이 있습니다.
  trials:
    added:
      title: 처음 보는 pay 폴더가 생긴 날
      steps: [{edit: services/pay/deployment.yaml, from: cart.yaml, replace: {"name: cart": "name: pay"}}, git add ., git commit -m Add, git push, 4m]
    drift:
      title: 누군가 파드 수를 손으로 바꾼 날
      steps: [git add ., git commit -m Add, git push, 4m, argocd app sync cart, 20s, kubectl scale deployment cart --replicas=2, 30s]
    removed:
      title: search 폴더를 실수로 지운 날
      steps: [git add ., git commit -m Add, git push, 4m, git rm -r services/search, git commit -m Remove, git push, 4m]
  goals:
  - name: cart와 search가 배포됩니다
    now: len(ApplicationSet) > 0 && all(['cart', 'search'], Application[#].status.sync.status == 'Synced' && Deployment[#].status.availableReplicas == 1)
    seen: "Application: ${keys(Application)}"
  - name: 폴더마다 shop 프로젝트의 Application이 생겨 배포됩니다
    in: added
    now: all(values(Application), .spec.project == 'shop') && 'pay' in Application && 'pay' in Deployment
    seen: "Application: ${keys(Application)}, Deployment: ${keys(Deployment)}"
  - name: 손으로 바꾼 replicas가 되돌아갑니다
    in: drift
    now: Deployment.cart.spec.replicas == 1
    seen: replicas는 ${Deployment.cart?.spec?.replicas}입니다.
  - name: 폴더를 지워도 Deployment는 남습니다
    in: removed
    now: "'search' in Deployment"
    seen: "남은 Deployment: ${keys(Deployment)}"
  hints:
  - "`spec`에는 `generators`, `template`, `syncPolicy`를 둡니다. `template`에는 Application의 `metadata`와 `spec`을 그대로 씁니다."
  - "`{{`로 시작하는 값은 따옴표로 감쌉니다. 생성기는 `- git:` 아래에 `repoURL`, `revision`, `directories: [{path: services/*}]`를 적습니다."
  - "`selfHeal: true`는 `template.spec.syncPolicy.automated`에, `preserveResourcesOnDeletion: true`는 `spec.syncPolicy`에 적습니다."
  solution:
  - &set
    edit: services.yaml
    text: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata:
        name: services
        namespace: argocd
      spec:
        generators:
        - git:
            repoURL: https://git.example.com/shop.git
            revision: main
            directories:
            - path: services/*
        syncPolicy:
          preserveResourcesOnDeletion: true
        template:
          metadata:
            name: '{{path.basename}}'
          spec:
            project: shop
            source:
              repoURL: https://git.example.com/shop.git
              targetRevision: main
              path: '{{path}}'
            destination:
              server: https://kubernetes.default.svc
              namespace: default
            syncPolicy:
              automated:
                selfHeal: true
  - apply: services.yaml
  - settle
  alternatives:
    Go templates: [*set, {apply: services.yaml, replace: {"{{path.basename}}": "{{.path.basename}}", "{{path}}": "{{.path.path}}", "  generators:": "  goTemplate: true\n  generators:"}}, settle]
  shortcuts:
    two named folders: [*set, {apply: services.yaml, replace: {"- path: services/*": "- path: services/cart\n      - path: services/search"}}]
    nothing preserved: [*set, {apply: services.yaml, set: {preserveResourcesOnDeletion: false}}]
    no self-heal: [*set, {apply: services.yaml, set: {selfHeal: false}}]
    the default project: [*set, {apply: services.yaml, set: {project: default}}]
  remember: 생성기에서 항목이 빠지면 기본 설정에서는 Application과 그것이 배포한 것이 모두 지워집니다. 운영에 쓰기 전에 삭제가 어디까지 이어질지 정해 둡니다.

real:
  files: [{name: cart/deployment.yaml, from: cart.yaml}, project.yaml, set.yaml]
  text: |
    내 저장소에 `cart/deployment.yaml`을 푸시하고, 나머지 두 파일의 저장소 주소를 고칩니다. 마지막 명령은 Deployment까지 지웁니다.

    ```sh
    kubectl create namespace shop-dev
    kubectl apply -f project.yaml -f set.yaml
    argocd app wait shop-dev --health
    kubectl delete -f set.yaml
    ```
