panels: [application, rendering, editor, terminal]

stages:
- id: overlay
  title: 실제로 적용되는 것
  files:
  - name: prod/kustomization.yaml
    text: |
      resources:
      - ../base
      namespace: prod
      namePrefix: prod-
      images:
      - name: web
        newTag: v1
  - {name: base/web.yaml, from: deployment.yaml, set: {envFrom: null}}
  - {name: base/kustomization.yaml, text: "resources:\n- web.yaml\n"}
  - {name: app.yaml, from: app.yaml, set: {path: prod, destination.namespace: prod}}
  - {name: dev.yaml, from: app.yaml, replace: {"name: shop": "name: dev"}, set: {path: base}}
  setup:
  - kubectl create namespace prod
  - push: Add the shop
  - apply: app.yaml
  - apply: dev.yaml
  - settle
  - {edit: base/web.yaml, set: {image: "web:v2", replicas: 2}}
  situation: |
    폴더에 `kustomization.yaml`이 있으면 Argo CD는 [[Kustomize]]로 [[렌더링]]한 결과를 적용합니다.
    개발용 Application `dev`는 `base` 폴더를, 운영용 `shop`은 `base`를 가져다 고쳐 쓰는 `prod` 폴더를 봅니다.

    지금은 양쪽 모두 v1 파드가 하나입니다. 동료가 `base/web.yaml`을 v2, `replicas: 2`로 고쳐 두었습니다. `prod/kustomization.yaml`을 읽어 보세요.
  predict:
    ask: 이대로 푸시하면 운영의 `prod-web`은 어떻게 될까요?
    steps: [&base {push: Try v2}, settle]
    choices:
    - {id: a, say: v1 파드 하나 그대로입니다, if: "Deployment['prod-web'].spec.replicas == 1", why: "`prod`가 덮어쓰지 않은 필드는 `base`를 그대로 따릅니다."}
    - {id: b, say: v1 파드가 둘이 됩니다, right: true, if: "Deployment['prod-web'].spec.replicas == 2 && Deployment['prod-web'].spec.template.spec.containers[0].image == 'web:v1'", why: "태그는 `prod`의 `images`가 덮어쓰고, `replicas`는 `base`에서 그대로 옵니다."}
    - {id: c, say: v2 파드가 둘이 됩니다, if: "Deployment['prod-web'].spec.template.spec.containers[0].image == 'web:v2'", why: "`images`가 `base`의 태그를 v1으로 바꿉니다."}
  task: |
    그대로 푸시하고 ‘다음 변화’를 누른 뒤, [렌더링](panel:rendering)에서 각 줄이 어느 파일에서 왔는지 보세요.
    그런 다음 `prod/kustomization.yaml`을 고쳐 운영만 v2 파드 3개로 만드세요. 개발은 2개로 둡니다.

    ```sh
    kustomize build prod
    git commit -am "Update the shop"
    git push
    argocd app get shop --refresh
    argocd app get dev --refresh
    ```
  goals:
  - name: 운영은 저장소대로 v2 파드 3개입니다
    stays: >
      let web = Deployment['prod-web'];
      web.spec.template.spec.containers[0].image == 'web:v2' && web.spec.replicas == 3 && sync == 'Synced' && health == 'Healthy'
    seen: 운영의 replicas는 ${Deployment['prod-web']?.spec?.replicas}이고 동기화 상태는 ${sync}입니다.
  - name: 개발은 파드 2개입니다
    stays: Deployment.web.spec.replicas == 2
    seen: 개발의 replicas는 ${Deployment.web?.spec?.replicas}입니다.
  hints:
  - kustomization의 `replicas`는 `name`과 `count`를 가진 항목의 목록입니다. `name`에는 `base`에서 쓰는 이름 `web`을 적습니다.
  - "`newTag`를 `v2`로 고치고, 맨 아래에 `replicas: [{name: web, count: 3}]`을 더하세요."
  solution:
  - *base
  - settle
  - {edit: prod/kustomization.yaml, replace: {"newTag: v1": "newTag: v2\nreplicas:\n- name: web\n  count: 3"}}
  - &prod {push: Release v2 to production}
  - settle
  alternatives:
    a patch: [{edit: prod/kustomization.yaml, replace: {"newTag: v1": "newTag: v2\npatches:\n- target: {kind: Deployment}\n  patch: '[{\"op\": \"replace\", \"path\": \"/spec/replicas\", \"value\": 3}]'"}}, *prod, settle]
  shortcuts:
    in the base: [{edit: base/web.yaml, set: {replicas: 3}}, {edit: prod/kustomization.yaml, set: {newTag: v2}}, *prod]
    scaled by hand: [{edit: prod/kustomization.yaml, set: {newTag: v2}}, *prod, settle, kubectl scale deployment prod-web -n prod --replicas=3]
  remember: Argo CD가 비교하고 적용하는 것은 렌더링한 결과입니다. `base`를 고치면 그 필드를 덮어쓰지 않은 모든 곳이 함께 바뀝니다.

- id: generator
  title: 설정만 고친 커밋
  files:
  - {name: deploy/kustomization.yaml, text: "resources:\n- web.yaml\n- settings.yaml\n"}
  - {name: deploy/web.yaml, from: deployment.yaml, set: {replicas: 2}}
  - {name: deploy/settings.yaml, from: settings.yaml}
  - {name: app.yaml, from: app.yaml, set: {automated.prune: true}}
  setup: [push: Add the shop, apply: app.yaml, settle]
  situation: |
    web의 파드 2개는 ConfigMap `settings`에서 DB 연결 수 `POOL`을 환경 변수로 읽습니다. 값이 1이라 너무 작아서 10으로 올리려고 합니다.
  predict:
    ask: ConfigMap의 값만 고쳐 푸시합니다. Synced가 된 뒤 새 값으로 도는 파드는 몇 개일까요?
    steps: [&ten {edit: deploy/settings.yaml, replace: {'"1"': '"10"'}}, &raise {push: Raise the pool}, settle]
    number: "len(replicaSets) > 1 ? podCount.v1 : 0"
    unit: 개
    why: 환경 변수는 컨테이너가 시작할 때 한 번 읽습니다. 파드 템플릿이 그대로여서 새 파드가 뜨지 않고, 두 파드 모두 이전 값으로 돕니다.
  task: |
    `deploy/settings.yaml`의 값을 `"10"`으로 고쳐 푸시하고 ‘다음 변화’로 파드를 보세요.
    그런 다음 이 파일 대신 kustomization의 `configMapGenerator`가 `settings`를 만들게 하세요. 생성기는 내용의 해시를 이름 뒤에 붙이고, 그 이름을 쓰는 곳도 함께 고칩니다.

    ```sh
    git commit -am "Raise the pool"
    git push
    argocd app get shop --refresh
    ```
  goals:
  - name: 파드 템플릿이 POOL=10인 생성된 ConfigMap을 가리킵니다
    now: >
      let name = Deployment.web.spec.template.spec.containers[0].envFrom[0].configMapRef.name;
      name matches '^settings-[a-z0-9]{10}$' && ConfigMap[name].data.POOL == '10'
    seen: "클러스터의 ConfigMap: ${keys(ConfigMap)}"
    advice:
    - {when: sync == 'Unknown', say: 렌더링에 실패했습니다. kustomize build deploy 명령으로 오류를 보세요.}
  - name: 파드가 모두 새로 뜨고 Synced입니다
    now: len(replicaSets) > 1 && phase == 'Healthy' && sync == 'Synced' && health == 'Healthy'
    seen: 레플리카셋은 ${len(replicaSets)}개, 동기화 상태는 ${sync}입니다.
  hints:
  - "`resources`에서 `settings.yaml`을 빼세요. 같은 이름의 ConfigMap이 둘이면 렌더링에 실패합니다."
  - "`configMapGenerator`는 목록입니다. 항목에 `name: settings`와 `literals: [POOL=10]`을 적습니다."
  solution:
  - *ten
  - *raise
  - settle
  - &generate {edit: deploy/kustomization.yaml, text: "resources:\n- web.yaml\nconfigMapGenerator:\n- name: settings\n  literals:\n  - POOL=10\n"}
  - &generated {push: Generate the settings}
  - settle
  alternatives:
    from an env file: [{edit: deploy/settings.env, text: "POOL=10\n"}, {edit: deploy/kustomization.yaml, text: "resources: [web.yaml]\nconfigMapGenerator:\n- {name: settings, envs: [settings.env]}\n"}, *generated, settle]
  shortcuts:
    restarted by hand: [*ten, *raise, settle, kubectl rollout restart deployment web]
    without the hash: [*generate, {edit: deploy/kustomization.yaml, replace: {"  literals:": "  options: {disableNameSuffixHash: true}\n  literals:"}}, *generated]
  myth:
    said: Synced이고 Healthy이면 파드가 저장소의 설정으로 돌고 있습니다.
    actual: ConfigMap이 저장소와 같다는 뜻일 뿐입니다. 이미 떠 있는 파드의 환경 변수는 바뀌지 않습니다.
  remember: 파드는 [[파드 템플릿]]이 바뀔 때 교체됩니다. 롤아웃에서 생성기를 쓸 때는 이름을 고칠 필드를 `configurations`로 Kustomize에 알려 줘야 합니다.

- id: values
  title: 네 곳에 적힌 값
  files:
  - name: app.yaml
    from: app.yaml
    replace:
      "path: deploy": "path: chart\n    helm:\n      parameters:\n      - name: replicas\n        value: \"4\"\n      valuesObject:\n        replicas: 6\n      valueFiles:\n      - values-prod.yaml"
  - &chart {name: chart/Chart.yaml, text: "apiVersion: v2\nname: shop\nversion: 1.0.0\n"}
  - {name: chart/values.yaml, text: "replicas: 1\npool: 1\n"}
  - {name: chart/values-prod.yaml, text: "replicas: 3\n"}
  - &web {name: chart/templates/web.yaml, from: deployment.yaml, replace: {"replicas: 1": "replicas: {{ .Values.replicas }}"}}
  - &settings {name: chart/templates/settings.yaml, from: settings.yaml, replace: {'"1"': "{{ .Values.pool | quote }}"}}
  setup: [push: Add the chart]
  panels: [application, editor, terminal, rendering]
  situation: |
    같은 서비스를 [[Helm]] 차트로 옮겼습니다. 여러 사람의 손을 거치면서 `replicas`가 네 곳에 적혔습니다.

    | 적힌 곳 | 값 |
    |---|---|
    | 차트의 `values.yaml` | 1 |
    | Application의 `helm.parameters` | 4 |
    | `helm.valueFiles`가 가리키는 `values-prod.yaml` | 3 |
    | Application의 `helm.valuesObject` | 6 |
  predict:
    ask: 이 Application을 적용하면 파드는 몇 개가 뜰까요?
    steps: [&apply {apply: app.yaml}, settle]
    number: podCount.v1
    unit: 개
    why: "`values.yaml`, `valueFiles`, `valuesObject`, `parameters` 순으로 뒤의 것이 앞의 것을 덮어씁니다. YAML에 적은 순서와는 상관없습니다."
  task: |
    `app.yaml`을 그대로 두고 ‘적용’과 ‘다음 변화’를 누르세요. [렌더링](panel:rendering)에서 `replicas` 줄의 출처를 볼 수 있습니다.
    그런 다음 저장소의 `values-prod.yaml`이 파드 수를 정하도록 `app.yaml`을 고쳐 적용하세요.
  goals:
  - name: Application이 values-prod.yaml의 값을 덮어쓰지 않습니다
    now: >
      let helm = Application.shop.spec.source.helm;
      'values-prod.yaml' in helm.valueFiles && helm.valuesObject?.replicas == nil
      && not ((helm.values ?? '') contains 'replicas') && none(helm.parameters ?? [], .name == 'replicas')
    seen: valueFiles에 values-prod.yaml이 있고, Application의 다른 곳에는 replicas가 없어야 합니다.
  - name: 파드 3개가 돌고 Synced입니다
    now: podCount.v1 == 3 && Deployment.web.spec.replicas == 3 && sync == 'Synced'
    seen: 파드는 ${podCount?.v1 ?? 0}개입니다.
  hints:
  - "`valueFiles`보다 우선하는 곳이 둘입니다. 하나만 지우면 남은 쪽의 값이 쓰입니다."
  - "`parameters`와 `valuesObject`를 모두 지우고 적용하세요."
  solution: [*apply, settle, {apply: app.yaml, set: {parameters: null, valuesObject: null}}, settle]
  alternatives:
    emptied: [{apply: app.yaml, set: {parameters: [], valuesObject: null}}, settle]
  shortcuts:
    one of the two: [{apply: app.yaml, set: {parameters: null}}]
    the same number in the parameter: [{apply: app.yaml, replace: {'"4"': '"3"'}}]
  remember: 값 파일을 고쳤는데 반영되지 않으면 Application의 `parameters`와 `valuesObject`부터 확인합니다.

- id: checksum
  title: 차트에 체크섬 넣기
  files: [*web, *settings, *chart, {name: chart/values.yaml, text: "replicas: 2\npool: 1\n"}, {name: app.yaml, from: app.yaml, set: {path: chart}}]
  setup: [push: Add the chart, apply: app.yaml, settle]
  situation: |
    Helm에는 ConfigMap 생성기가 없습니다. 대신 렌더링한 ConfigMap의 체크섬을 [[어노테이션]]으로 적어 두는 방법을 많이 씁니다.

    ```yaml
    checksum/settings: {{ include (print $.Template.BasePath "/settings.yaml") . | sha256sum }}
    ```
  predict:
    ask: 설정값은 그대로 두고 이 줄만 파드 템플릿의 어노테이션에 더해 푸시하면 어떻게 될까요?
    steps:
    - &sum {edit: chart/templates/web.yaml, replace: {"    metadata:\n": "    metadata:\n      annotations:\n        checksum/settings: {{ include (print $.Template.BasePath \"/settings.yaml\") . | sha256sum }}\n"}}
    - &summed {push: Add a checksum}
    - settle
    choices:
    - {id: a, say: 파드가 모두 새로 뜹니다, right: true, if: len(replicaSets) == 2, why: 어노테이션도 파드 템플릿의 일부입니다. 쿠버네티스는 체크섬의 뜻을 모르고 템플릿이 달라졌다는 것만 봅니다.}
    - {id: b, say: 돌던 파드에 어노테이션만 붙습니다, if: len(replicaSets) == 1 && syncs == 2, why: Deployment는 돌고 있는 파드를 고치지 않고 새 레플리카셋을 만듭니다.}
    - {id: c, say: 설정이 같아서 동기화되지 않습니다, if: syncs == 1, why: 렌더링한 Deployment가 달라졌으므로 동기화됩니다.}
  task: |
    `chart/templates/web.yaml`의 알맞은 자리에 체크섬을 넣어 푸시하고 ‘다음 변화’를 누르세요.
    배포가 끝나면 `chart/values.yaml`의 `pool`만 다른 값으로 고쳐 다시 푸시하고, 파드가 교체되는지 보세요.

    ```sh
    git commit -am "Update the chart"
    git push
    argocd app get shop --refresh
    ```
  goals:
  - name: 파드 템플릿에 체크섬이 있습니다
    now: any(values(Deployment.web.spec.template.metadata.annotations), string(#) matches '^[0-9a-f]{64}$')
    seen: 클러스터의 spec.template.metadata.annotations에 체크섬이 없습니다.
  - name: pool을 고치면 체크섬이 바뀌어 파드가 교체됩니다
    now: >
      count(replicaSets, any(values(.spec.template.metadata.annotations ?? {}), string(#) matches '^[0-9a-f]{64}$')) >= 2
      && ConfigMap.settings.data.POOL != '1' && phase == 'Healthy' && sync == 'Synced'
    seen: POOL은 ${ConfigMap.settings?.data?.POOL}입니다. 체크섬이 배포된 뒤에 pool을 한 번 더 바꾸세요.
  hints:
  - "`metadata`가 두 곳에 있습니다. 파드를 교체하는 것은 `spec.template` 아래의 것입니다."
  - "`spec.template.metadata`의 `labels`와 같은 깊이에 `annotations:`를 쓰고 그 아래에 체크섬 줄을 넣으세요."
  solution: [*sum, *summed, settle, &pool {edit: chart/values.yaml, set: {pool: 10}}, *raise, settle]
  alternatives:
    of the value: [{edit: chart/templates/web.yaml, replace: {"    metadata:\n": "    metadata:\n      annotations:\n        pool: {{ .Values.pool | toString | sha256sum }}\n"}}, *summed, settle, *pool, *raise, settle]
    both at once, then again: [*sum, *pool, *summed, settle, {edit: chart/values.yaml, set: {pool: 20}}, *raise, settle]
  shortcuts:
    on the Deployment: [{edit: chart/templates/web.yaml, replace: {"  name: web\n": "  name: web\n  annotations:\n    checksum/settings: {{ include (print $.Template.BasePath \"/settings.yaml\") . | sha256sum }}\n"}}, *summed, settle, *pool, *raise]
    the value alone: [*pool, *raise]
  remember: 설정이 바뀔 때 파드도 바꾸려면 파드 템플릿이 함께 바뀌어야 합니다. Kustomize는 이름의 해시로, Helm은 체크섬으로 그렇게 합니다.

real:
  files:
  - {name: web.yaml, from: deployment.yaml}
  - {name: Kustomization, text: "resources:\n- web.yaml\nconfigMapGenerator:\n- name: settings\n  literals:\n  - POOL=1\n"}
  text: |
    두 파일을 빈 폴더에 넣고 적용합니다. `Kustomization`은 Kustomize가 `kustomization.yaml`과 똑같이 읽는 파일 이름입니다.

    ```sh
    kubectl kustomize .
    kubectl apply -k .
    ```

    `POOL`의 값을 고쳐 다시 적용하면 ConfigMap의 이름이 바뀌고 파드가 교체됩니다.

    ```sh
    kubectl apply -k .
    kubectl get configmaps,replicasets
    ```
