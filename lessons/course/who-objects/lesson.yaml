panels: [terminal, editor, rollout]
files:
- {name: web.yaml, set: {steps: "- setWeight: 20\n- pause: {}\n"}}

# Each stage opens on a note, because the editor's underline in web.yaml names who will object.
stages:
- id: parser
  title: 빠진 공백
  files:
  - {name: memo.txt, text: "web.yaml 올려 주세요. 파드 수는 이렇게 적었어요.\n\n  replicas:5\n"}
  - {name: web.yaml, replace: {"replicas: 5": "replicas:5"}}
  situation: |
    동료가 급히 쓴 [[매니페스트]]를 빈 클러스터에 올리려고 합니다. 파일은 kubectl, [[API 서버]], [[컨트롤러]]를 차례로 거칩니다.

    [편집기](panel:editor)에 열린 메모를 보니 `web.yaml`에 `replicas:5`라고 적은 모양입니다. 콜론 뒤의 공백이 빠졌습니다.
  predict:
    ask: 이대로 적용하면 어떻게 될까요?
    steps: [{apply: web.yaml, fails: true}]
    when: failed
    choices:
    - id: a
      say: kubectl이 파일을 거부합니다
      right: true
      if: rollout == nil && printed contains 'error converting YAML to JSON'
      why: 공백이 없으면 키와 값으로 나뉘지 않아 YAML 문법이 깨집니다. 이 롤아웃은 API 서버에 가 보지도 못합니다.
    - id: b
      say: API 서버가 모르는 필드라며 거부합니다
      if: printed contains 'unknown field'
      why: API 서버는 kubectl이 JSON으로 바꿔 보낸 것을 받습니다. 이 파일은 JSON으로 바꿀 수 없습니다.
    - id: c
      say: 오류 없이 파드 다섯 개가 뜹니다
      if: rollout != nil
      why: YAML에서 콜론 뒤의 공백은 문법입니다. 생략할 수 없습니다.
  task: |
    먼저 그대로 적용해서 오류를 읽으세요. 그런 다음 `web.yaml` 탭을 열어 고치고, 적용한 뒤 ‘끝까지’를 누르세요.

    ```sh
    kubectl apply -f web.yaml
    ```
  goals:
  - name: 롤아웃이 클러스터에 저장됩니다
    now: rollout != nil
    seen: 클러스터에 롤아웃이 없습니다.
  - name: 파드 다섯 개가 뜨고 Healthy가 됩니다
    now: phase == 'Healthy' && podCount.v1 == 5
    seen: 파드는 ${len(pods)}개입니다.
  hints:
  - 파서는 더 읽을 수 없게 된 줄을 알려 줍니다. 실수는 그 윗줄에 있을 때가 많습니다.
  - "`replicas: 5`처럼 콜론 뒤를 한 칸 띄우세요."
  solution:
  - {apply: web.yaml, fails: true}
  - {apply: web.yaml, replace: {"replicas:5": "replicas: 5"}}
  - settle
  shortcuts:
    drop the line: [{apply: web.yaml, replace: {"  replicas:5\n": ""}}]
  remember: 파서는 YAML 문법만 봅니다. 오류가 `error parsing`으로 시작하면 필드의 뜻보다 공백과 들여쓰기를 먼저 살핍니다.

- id: server
  title: 퍼센트 기호
  files:
  - {name: memo.txt, text: "web.yaml 올려 주세요. 가중치에 단위도 붙였어요.\n\n  - setWeight: 20%\n"}
  - {name: web.yaml, replace: {"setWeight: 20": "setWeight: 20%"}}
  situation: |
    다시 빈 클러스터입니다. 이번 파일은 YAML 문법에 맞습니다. 다만 동료가 [[가중치]]를 알아보기 쉽게 `setWeight: 20%`로 적었습니다.
  predict:
    ask: 이대로 적용하면 어떻게 될까요?
    steps: [{apply: web.yaml, fails: true}]
    when: failed
    choices:
    - id: a
      say: 가중치 20으로 저장됩니다
      if: rollout?.spec.strategy.canary.steps[0].setWeight == 20
      why: "`20%`는 문자열입니다. API 서버는 문자열을 정수로 바꿔 주지 않습니다."
    - id: b
      say: 저장된 뒤 Degraded가 됩니다
      if: phase == 'Degraded'
      why: Degraded는 컨트롤러가 적는 상태입니다. 저장되지 않은 오브젝트는 컨트롤러가 볼 수 없습니다.
    - id: c
      say: API 서버가 저장을 거부합니다
      right: true
      if: rollout == nil && printed contains 'integer'
      why: "[[CRD]]에는 `setWeight`가 정수라고 적혀 있습니다. API 서버는 타입이 하나만 틀려도 오브젝트 전체를 거부합니다."
  task: |
    그대로 적용해서 오류가 가리키는 필드를 확인하세요. 가중치 20%라는 뜻을 살려 `web.yaml`을 고쳐 적용한 뒤 ‘끝까지’를 누르세요.

    ```sh
    kubectl apply -f web.yaml
    ```
  goals:
  - name: 첫 단계의 가중치가 20으로 저장됩니다
    now: rollout.spec.strategy.canary.steps[0].setWeight == 20
    seen: 가중치 20으로 시작하는 롤아웃이 클러스터에 없습니다.
  - name: 파드 다섯 개가 뜨고 Healthy가 됩니다
    now: phase == 'Healthy' && podCount.v1 == 5
    seen: 파드는 ${len(pods)}개입니다.
  hints:
  - 오류에는 필드의 경로와 그 자리에 와야 하는 타입이 나옵니다.
  - "기호도 따옴표도 없이 `setWeight: 20`으로 적으세요."
  solution:
  - {apply: web.yaml, fails: true}
  - {apply: web.yaml, set: {setWeight: 20}}
  - settle
  shortcuts:
    drop the step: [{apply: web.yaml, replace: {"      - setWeight: 20%\n": ""}}]
    quote it: [{apply: web.yaml, replace: {"20%": '"20"'}, fails: true}]
  remember: API 서버는 오브젝트를 CRD의 스키마로 검사합니다. 여기서 걸리면 명령이 실패하므로 바로 알 수 있습니다.

- id: controller
  edition: 2
  title: 0이 하나 더
  files:
  - {name: memo.txt, text: "web.yaml 올려 주세요. 단위는 지웠어요.\n\n  - setWeight: 200\n"}
  - {name: web.yaml, replace: {"setWeight: 20": "setWeight: 200"}}
  situation: |
    마지막 파일에서는 퍼센트 기호를 지우다가 0을 하나 더 쳤습니다. `setWeight: 200`입니다. 클러스터는 이번에도 비어 있습니다.
  predict:
    ask: 이대로 적용하면 어떻게 될까요?
    steps: [apply: web.yaml, settle]
    when: phase == 'Degraded'
    choices:
    - id: a
      say: API 서버가 범위를 벗어났다며 거부합니다
      if: rollout == nil
      why: CRD에는 정수라고만 적혀 있고 범위는 없습니다. 200도 정수입니다.
    - id: b
      say: 저장된 뒤 Degraded가 됩니다
      right: true
      if: "!failed && len(pods) == 0 && rollout.status.message contains 'InvalidSpec'"
      why: API 서버는 `created`라고 답합니다. 컨트롤러가 뒤늦게 읽고 `status`에 InvalidSpec이라고 적습니다.
    - id: c
      say: 가중치 100으로 처리되어 파드가 뜹니다
      if: len(pods) > 0
      why: 컨트롤러는 선언부터 검사합니다. 검사에 걸리면 레플리카셋을 만들지 않습니다.
  task: |
    그대로 적용하고 ‘다음 변화’를 누른 뒤 롤아웃의 상태를 읽으세요. 이유를 찾았으면 `web.yaml`을 고쳐서 파드를 띄우세요.

    ```sh
    kubectl apply -f web.yaml
    kubectl argo rollouts get rollout web
    ```
  goals:
  - name: 컨트롤러가 이 선언을 어떻게 보는지 확인합니다
    once: rollout.status.message contains 'InvalidSpec'
    seen: 파일을 그대로 적용하고 ‘다음 변화’를 누르면 볼 수 있습니다.
    excused: true
  - name: 첫 단계의 가중치가 1에서 100 사이로 저장됩니다
    now: rollout.spec.strategy.canary.steps[0].setWeight in 1..100
    seen: 올바른 가중치로 시작하는 롤아웃이 클러스터에 없습니다.
  - name: 파드 다섯 개가 뜨고 Healthy가 됩니다
    now: phase == 'Healthy' && podCount.v1 == 5
    seen: 파드는 ${len(pods)}개입니다.
  stops:
  - when: phase == 'Degraded' && rollout.status.message contains 'InvalidSpec'
    say: 명령은 성공했는데 롤아웃은 Degraded입니다. 메시지를 읽어 보세요.
  hints:
  - 컨트롤러가 찾은 오류는 적용 명령의 출력이 아니라 `status.message`에 나옵니다.
  - "가중치를 `setWeight: 20`으로 고쳐 적용하고 ‘끝까지’를 누르세요."
  solution:
  - apply: web.yaml
  - settle
  - {apply: web.yaml, set: {setWeight: 20}}
  - settle
  alternatives:
    mend it first: [{apply: web.yaml, set: {setWeight: 20}}, settle]
  shortcuts:
    apply again: [apply: web.yaml, settle, apply: web.yaml]
    drop the step: [{apply: web.yaml, replace: {"      - setWeight: 200\n": ""}}]
  myth:
    said: "`kubectl apply`가 성공했으면 매니페스트는 맞습니다."
    actual: 저장되었다는 뜻일 뿐입니다. 어긋난 셀렉터, 100을 넘는 가중치, 없는 AnalysisTemplate은 컨트롤러만 잡습니다.
  remember: 파서는 문법을, API 서버는 이름과 타입을, 컨트롤러는 값이 올바른지를 검사합니다. 적용한 뒤에는 `status`까지 확인합니다.

- id: write-a-rollout
  extra: true
  title: 롤아웃 직접 쓰기
  panels: [editor, rollout, terminal]
  files:
  - {name: memo.txt, text: "web 서비스를 롤아웃으로 올려 주세요.\n\n  이미지: web:v1\n  컨테이너 이름: app\n  파드: 4개\n  파드의 라벨: app: web\n  배포 전략: 카나리(단계는 없어도 됩니다)\n"}
  - {name: web.yaml, text: "apiVersion: argoproj.io/v1alpha1\nkind: Rollout\nmetadata:\n  name: web\nspec: {}\n"}
  situation: |
    이번에는 처음부터 직접 씁니다. `web.yaml`에는 종류와 이름만 있고 `spec`은 `{}`로 비어 있습니다. 요청받은 내용은 메모에 있습니다.
  predict:
    ask: "`spec`이 빈 채로 적용하면 어떻게 될까요?"
    steps: [apply: web.yaml, settle]
    when: phase == 'Degraded'
    choices:
    - {id: a, say: 저장된 뒤 컨트롤러가 잘못된 선언이라며 거부합니다, right: true, if: rollout.status.message contains 'InvalidSpec', why: 빠진 필드는 컨트롤러가 찾아서 `status.message`에 적습니다.}
    - {id: b, say: 필수 필드가 없다며 API 서버가 거부합니다, if: rollout == nil, why: 롤아웃의 CRD는 `selector`와 `template`을 필수로 정해 두지 않았습니다.}
    - {id: c, say: 띄울 파드가 없으므로 바로 Healthy가 됩니다, if: phase == 'Healthy', why: 컨트롤러는 파드를 세기 전에 선언부터 검사합니다.}
  task: |
    먼저 그대로 적용하고 ‘다음 변화’를 눌러 메시지를 읽으세요. 그다음 `web.yaml`의 `{}`를 지우고 `spec`을 써서 적용하세요.

    - `app` 컨테이너로 `web:v1`을 돌리는 파드 네 개를 띄웁니다.
    - 파드에는 `app: web` 라벨을 붙입니다.
    - 배포 전략은 카나리입니다. 단계는 없어도 됩니다.

    적용한 선언을 빈 클러스터에 올리고, 파드를 지우거나 다음 버전을 배포해 보면서 채점합니다.
  trials:
    first:
      title: 첫 배포
      steps: [settle]
      vary:
      - {title: 첫 배포}
      - {title: 늦게 뜨는 파드, world: {podStartSeconds: 40}}
      - {title: 파드를 모두 지운 뒤, steps: [settle, kubectl delete pods --all --wait=false, settle]}
    next:
      title: 다음 버전
      base: web:v1
      release: web:v2
      vary: [{replicas: 4}, {replicas: 2, tags: [v2, v3]}]
  goals:
  - name: app 라벨이 web인 v1 파드 네 개가 뜨고 Healthy가 됩니다
    in: first
    now: phase == 'Healthy' && podCount.v1 == 4 && all(pods, .metadata.labels.app == 'web')
    seen: "롤아웃 상태: ${phase}, 파드: ${len(pods)}개"
    advice:
    - when: phase == 'Degraded'
      say: "컨트롤러의 메시지: ${rollout.status.message}"
  - name: 이미지를 바꾸면 새 버전이 카나리로 끝까지 배포됩니다
    in: next
    now: trial.ending == 'promoted' && rollout.spec.strategy.canary != nil
    seen: ${trial.told}
  hints:
  - "`spec`에는 `replicas`, `selector`, `template`, `strategy`가 필요합니다. 앞의 셋은 Deployment와 같습니다."
  - "`selector.matchLabels`와 `template.metadata.labels`에 같은 라벨을 적습니다. 컨테이너는 `template.spec.containers`에 적습니다."
  - "단계가 없는 카나리는 `strategy` 아래에 `canary: {}`로 적습니다."
  solution:
  - apply: web.yaml
  - settle
  - &written
    edit: web.yaml
    replace:
      "spec: {}\n": |
        spec:
          replicas: 4
          selector:
            matchLabels:
              app: web
          template:
            metadata:
              labels:
                app: web
            spec:
              containers:
              - name: app
                image: web:v1
          strategy:
            canary: {}
  - apply: web.yaml
  alternatives:
    with steps: [*written, {apply: web.yaml, replace: {"canary: {}": "canary: {steps: [{setWeight: 25}, {pause: {}}]}"}}]
  shortcuts:
    no replicas: [*written, {apply: web.yaml, set: {replicas: null}}]
    a selector that does not match: [*written, {apply: web.yaml, set: {matchLabels.app: shop}}]
    no strategy: [*written, {apply: web.yaml, set: {strategy: null}}]
  remember: 롤아웃은 파드 수, 셀렉터, 파드 템플릿, 배포 전략으로 이루어집니다. 셀렉터는 파드 템플릿의 라벨과 맞아야 합니다.

real:
  files:
  - {name: bad-weight.yaml, from: web.yaml, replace: {"setWeight: 20": "setWeight: 200"}}
  - web.yaml
  text: |
    가중치가 200인 파일은 서버에 미리 물어봐도 통과합니다. 적용한 뒤에야 컨트롤러의 답이 나옵니다.

    ```sh
    kubectl apply --dry-run=server -f bad-weight.yaml
    kubectl apply -f bad-weight.yaml
    kubectl argo rollouts get rollout web
    kubectl delete rollout web
    ```

    `web.yaml`에 앞의 두 실수를 하나씩 넣고 적용해서 오류 메시지도 비교해 보세요.

    ```sh
    kubectl apply -f web.yaml
    ```
