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
    ask: 이대로 적용하면 누가 문제 삼을까요?
    steps: [{apply: web.yaml, fails: true}]
    when: failed
    choices:
    - id: a
      say: kubectl이 파일을 읽다가 오류를 냅니다
      right: true
      if: rollout == nil && printed contains 'error converting YAML to JSON'
      why: 공백이 없으면 키와 값으로 나뉘지 않아 YAML 문법이 깨집니다. 이 롤아웃은 API 서버에 가 보지도 못합니다.
    - id: b
      say: API 서버가 모르는 필드라며 거부합니다
      if: printed contains 'unknown field'
      why: API 서버는 kubectl이 JSON으로 바꿔 보낸 것을 받습니다. 이 파일은 JSON으로 바꿀 수 없습니다.
    - id: c
      say: 아무도 문제 삼지 않고 파드가 뜹니다
      if: rollout != nil
      why: YAML에서 콜론 뒤의 공백은 문법입니다. 생략할 수 없습니다.
  task: |
    먼저 그대로 적용해서 오류를 읽으세요. 그런 다음 `web.yaml` 탭을 열어 고치고, 적용한 뒤 재생하세요.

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
    ask: 이대로 적용하면 클러스터에 무엇이 남을까요?
    steps: [{apply: web.yaml, fails: true}]
    when: failed
    choices:
    - id: a
      say: 가중치가 20인 롤아웃이 남습니다
      if: rollout?.spec.strategy.canary.steps[0].setWeight == 20
      why: "`20%`는 문자열입니다. API 서버는 문자열을 정수로 바꿔 주지 않습니다."
    - id: b
      say: Degraded 상태인 롤아웃이 남습니다
      if: phase == 'Degraded'
      why: Degraded는 컨트롤러가 적는 상태입니다. 저장되지 않은 오브젝트는 컨트롤러가 볼 수 없습니다.
    - id: c
      say: 아무것도 남지 않습니다
      right: true
      if: rollout == nil && printed contains 'integer'
      why: "[[CRD]]에는 `setWeight`가 정수라고 적혀 있습니다. API 서버는 타입이 하나만 틀려도 오브젝트 전체를 거부합니다."
  task: |
    그대로 적용해서 오류가 가리키는 필드를 확인하세요. 가중치 20%라는 뜻을 살려 `web.yaml`을 고친 뒤 적용하고 재생하세요.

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
  remember: API 서버는 필드의 이름과 타입을 CRD에 비춰 봅니다. 여기서 걸리면 명령이 실패하므로 바로 알 수 있습니다.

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
      say: 명령이 실패하고 아무것도 저장되지 않습니다
      if: rollout == nil
      why: CRD에는 정수라고만 적혀 있고 범위는 없습니다. 200도 정수입니다.
    - id: b
      say: 명령은 성공하지만 파드가 뜨지 않습니다
      right: true
      if: "!failed && len(pods) == 0 && rollout.status.message contains 'InvalidSpec'"
      why: API 서버는 `created`라고 답합니다. 컨트롤러가 뒤늦게 읽고 `status`에 InvalidSpec이라고 적습니다.
    - id: c
      say: 가중치를 100으로 치고 파드가 뜹니다
      if: len(pods) > 0
      why: 컨트롤러는 선언부터 검사합니다. 검사에 걸리면 레플리카셋을 만들지 않습니다.
  task: |
    그대로 적용하고 재생한 뒤 롤아웃의 상태를 읽으세요. 이유를 찾았으면 `web.yaml`을 고쳐서 파드를 띄우세요.

    ```sh
    kubectl apply -f web.yaml
    kubectl argo rollouts get rollout web
    ```
  goals:
  - name: 컨트롤러가 이 선언을 어떻게 보는지 확인합니다
    once: rollout.status.message contains 'InvalidSpec'
    seen: 파일을 그대로 적용하고 재생하면 볼 수 있습니다.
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
  - "가중치를 `setWeight: 20`으로 고쳐 적용하고 재생하세요."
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
  remember: 파서는 문법을, API 서버는 이름과 타입을, 컨트롤러는 값이 말이 되는지를 봅니다. 적용한 뒤에는 `status`까지 확인합니다.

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
