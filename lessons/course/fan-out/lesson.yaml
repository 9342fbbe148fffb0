panels: [workflow, editor, terminal]
world: {programs: {list-batches: {seconds: 1, output: "[40,20,5]"}}}

stages:
- id: map
  title: 목록을 받아 반복하기
  files: [thumbnails.yaml]
  setup: [apply: thumbnails.yaml]
  situation: |
    상품 사진의 썸네일을 만드는 [[워크플로]]입니다. `split` 단계는 묶음마다 사진이 몇 장인지를 JSON 목록으로 출력합니다. 오늘은 `[40,20,5]`이고 날마다 다릅니다.
    `resize` 템플릿은 한 묶음을 맡아 사진 한 장에 1초씩 걸려 썸네일을 두 개씩 만듭니다.

    단계에 `withParam`으로 목록을 주면 항목마다 템플릿이 실행되고, 그 항목은 `{{item}}`으로 읽습니다.
  predict:
    ask: "`split` 뒤에 `resize`를 `withParam`으로 돌리면 세 묶음은 어떻게 처리될까요?"
    when: workflow.nodes['resize(0:40)'].phase == 'Running'
    choices:
    - {id: a, say: 파드 하나가 세 묶음을 차례로 처리합니다, if: len(pods) < 3 && len(workflow.nodes) < 5, why: 항목마다 파드가 따로 뜹니다.}
    - {id: b, say: 파드 세 개가 한꺼번에 뜹니다, right: true, if: len(pods) == 4, why: 반복의 항목은 서로 기다리지 않습니다. 항목이 천 개이면 파드도 천 개를 만들려고 합니다.}
    - {id: c, say: 파드 세 개가 하나씩 차례로 뜹니다, if: len(pods) == 2, why: 따로 제한하지 않으면 모든 항목이 동시에 시작됩니다.}
  task: |
    `split` 다음에 `resize`라는 단계를 써서 묶음마다 `resize` 템플릿을 실행하세요. 적용하고 제출한 뒤 ‘다음 변화’를 누릅니다.

    ```sh
    argo submit --from workflowtemplate/thumbnails
    ```
  trials:
    other:
      title: "묶음이 3, 7, 2, 9장인 날"
      world: &other {programs: {list-batches: {output: "[3,7,2,9]"}}}
      steps: &run [&submit argo submit --from workflowtemplate/thumbnails, settle]
  goals:
  - name: 세 묶음을 처리하고 성공합니다
    now: workflow.phase == 'Succeeded' && workflow.attempts >= 4
    seen: &pods 파드 ${workflow?.attempts}개가 떴고 워크플로는 ${workflow?.phase} 상태입니다.
  - name: 목록이 달라져도 묶음마다 한 번씩 처리합니다
    in: other
    now: >
      let resized = filter(values(Workflow[workflow.name].status.nodes), .templateName == 'resize' && .type == 'Pod');
      workflow.phase == 'Succeeded' && sort(map(resized, int(.inputs.parameters[0].value))) == [2, 3, 7, 9]
    seen: *pods
  hints:
  - 앞 단계의 표준 출력은 `{{steps.split.outputs.result}}`입니다. `{{`로 시작하는 값은 따옴표로 감쌉니다.
  - "`- - name: resize` 아래에 `template`, `withParam`, `arguments.parameters`를 적습니다. 파라미터 `size`의 `value`는 `\"{{item}}\"`입니다."
  solution:
  - &map {apply: thumbnails.yaml, replace: {"    # 다음 단계를 여기에 씁니다.\n": "    - - name: resize\n        template: resize\n        withParam: \"{{steps.split.outputs.result}}\"\n        arguments:\n          parameters:\n          - {name: size, value: \"{{item}}\"}\n"}}
  - *submit
  - settle
  alternatives:
    an expression: [*map, {apply: thumbnails.yaml, replace: {"{{item}}": "{{=item}}"}}, *submit, settle]
  shortcuts:
    the list of today: [*map, {apply: thumbnails.yaml, replace: {'withParam: "{{steps.split.outputs.result}}"': "withItems: [40, 20, 5]"}}, *submit]
    one size: [*map, {apply: thumbnails.yaml, replace: {"{{item}}": "5"}}, *submit]
  remember: 미리 아는 목록은 `withItems`로, 실행 중에 정해지는 목록은 `withParam`으로 돌립니다. `withParam`의 값은 JSON 목록이어야 합니다.

- id: gather
  title: 결과 모으기
  files: [{name: thumbnails.yaml, replace: {"    # 다음 단계를 여기에 씁니다.\n": "    - - name: resize\n        template: resize\n        withParam: \"{{steps.split.outputs.result}}\"\n        arguments:\n          parameters:\n          - {name: size, value: \"{{item}}\"}\n    # 다음 단계를 여기에 씁니다.\n"}}]
  setup: [apply: thumbnails.yaml]
  situation: |
    `resize`는 만든 썸네일의 수를 출력 파라미터 `made`로 내놓습니다. 40장 묶음은 80, 20장 묶음은 40, 5장 묶음은 10이고, 작은 묶음이 먼저 끝납니다.
  predict:
    ask: 다음 단계에서 `{{steps.resize.outputs.parameters.made}}`를 읽으면 어떤 값일까요?
    when: workflow.nodes.sum != nil
    choices:
    - {id: a, say: 마지막에 끝난 파드의 `80`입니다, if: "any(values(Workflow[workflow.name].status.nodes), .templateName == 'sum' && .inputs.parameters[0].value == '80')", why: 반복한 단계의 출력은 덮어쓰이지 않고 목록으로 모입니다.}
    - {id: b, say: '끝난 순서대로 `["10","40","80"]`입니다', if: "any(values(Workflow[workflow.name].status.nodes), .templateName == 'sum' && .inputs.parameters[0].value startsWith '[\"10')", why: 끝난 순서는 상관없습니다.}
    - {id: c, say: '목록 순서대로 `["80","40","10"]`입니다', right: true, if: "any(values(Workflow[workflow.name].status.nodes), .templateName == 'sum' && .inputs.parameters[0].value == '[\"80\",\"40\",\"10\"]')", why: 모든 항목이 끝나면 출력이 항목의 순서대로 JSON 목록에 담깁니다.}
  task: |
    `sum` 템플릿을 부르는 `sum` 단계를 더해 썸네일의 합계를 출력하세요. 적용하고 제출한 뒤 ‘다음 변화’를 누르고, [그래프](panel:workflow)에서 `sum`의 입력을 보세요.

    ```sh
    argo submit --from workflowtemplate/thumbnails
    ```
  trials:
    other: {title: "묶음이 3, 7, 2, 9장인 날", world: *other, steps: *run}
  goals:
  - name: 합계 130을 출력합니다
    now: workflow.phase == 'Succeeded' && '130' in workflow.logs
    seen: &logs "워크플로 상태: ${workflow?.phase}, 로그: ${workflow?.logs}"
  - name: 목록이 달라져도 합계가 맞습니다
    in: other
    now: workflow.phase == 'Succeeded' && '42' in workflow.logs
    seen: *logs
  hints:
  - "`- -`로 시작해야 앞 단계가 모두 끝난 뒤에 실행됩니다. `sum` 템플릿이 받는 파라미터는 `counts`입니다."
  - "`counts`의 `value`에 `\"{{steps.resize.outputs.parameters.made}}\"`를 적으세요."
  solution:
  - &gather {apply: thumbnails.yaml, replace: {"    # 다음 단계를 여기에 씁니다.\n": "    - - name: sum\n        template: sum\n        arguments:\n          parameters:\n          - {name: counts, value: \"{{steps.resize.outputs.parameters.made}}\"}\n"}}
  - *submit
  - settle
  alternatives:
    written as a block: [*gather, {apply: thumbnails.yaml, replace: {'{name: counts, value: "{{steps.resize.outputs.parameters.made}}"}': "name: counts\n            value: '{{steps.resize.outputs.parameters.made}}'"}}, *submit, settle]
  shortcuts:
    the sizes: [*gather, {apply: thumbnails.yaml, replace: {steps.resize.outputs.parameters.made: steps.split.outputs.result}}, *submit]
    the sum of today: [*gather, {apply: thumbnails.yaml, replace: {"{{steps.resize.outputs.parameters.made}}": "130"}}, *submit]
  remember: 반복한 단계의 출력은 JSON 목록 하나로 모입니다. 모으는 단계는 가장 느린 항목이 끝나야 시작됩니다.

- id: parallelism
  title: 한 번에 둘씩
  files: &whole [{name: thumbnails.yaml, replace: {"    # 다음 단계를 여기에 씁니다.\n": "    - - name: resize\n        template: resize\n        withParam: \"{{steps.split.outputs.result}}\"\n        arguments:\n          parameters:\n          - {name: size, value: \"{{item}}\"}\n    - - name: sum\n        template: sum\n        arguments:\n          parameters:\n          - {name: counts, value: \"{{steps.resize.outputs.parameters.made}}\"}\n"}}]
  setup: [apply: thumbnails.yaml]
  situation: |
    사진 서버가 동시 접속을 둘까지만 받습니다. 워크플로의 `spec.parallelism`은 그 실행에서 동시에 도는 파드의 수를 제한합니다.
    오늘의 목록도 `[40,20,5]`이고, 한 장에 1초가 걸립니다.
  predict:
    ask: "`parallelism: 2`로 돌리면 세 묶음은 어떤 순서로 끝날까요?"
    order:
    - {say: 20장 묶음, if: "workflow.nodes['resize(1:20)'].phase == 'Succeeded'"}
    - {say: 5장 묶음, if: "workflow.nodes['resize(2:5)'].phase == 'Succeeded'"}
    - {say: 40장 묶음, if: "workflow.nodes['resize(0:40)'].phase == 'Succeeded'"}
    why: 목록의 앞에서부터 둘이 시작합니다. 20장 묶음이 끝나 자리가 나면 5장 묶음이 바로 들어가서 40장 묶음보다 먼저 끝납니다.
  dial:
    label: parallelism
    values: [1, 2, 3, 4]
    steps: [{apply: thumbnails.yaml, set: {spec.parallelism: "${value}"}}, *submit, settle]
    measured: {label: 워크플로가 걸린 시간, is: workflow.seconds}
    truth: {label: 65초를 고르게 나눈 시간, is: 65 / value}
    unit: 초
  task: |
    동시에 도는 파드를 둘로 제한해 적용하세요. 제출하고 ‘다음 변화’를 누릅니다.

    ```sh
    argo submit --from workflowtemplate/thumbnails
    ```
  trials:
    many: {title: 묶음이 다섯 개인 날, world: {programs: {list-batches: {output: "[9,8,7,6,5]"}}}, steps: *run}
  goals:
  - name: 합계 130을 출력합니다
    now: workflow.phase == 'Succeeded' && '130' in workflow.logs
    seen: *logs
  - name: 파드 셋이 동시에 돌지 않습니다
    in: many
    never: count(pods, .status.phase == 'Running') > 2
    seen: 파드 ${count(pods, .status.phase == 'Running')}개가 동시에 돌았습니다.
  - name: 둘은 동시에 돕니다
    in: many
    once: count(pods, .status.phase == 'Running') == 2
    seen: 파드 둘이 함께 돈 적이 없습니다.
  hints:
  - "`entrypoint`와 같은 깊이에 `parallelism: 2`를 적습니다."
  solution: [{apply: thumbnails.yaml, replace: {"entrypoint: main": "entrypoint: main\n  parallelism: 2"}}, *submit, settle]
  alternatives:
    on the steps: [{apply: thumbnails.yaml, replace: {"    steps:": "    parallelism: 2\n    steps:"}}, *submit, settle]
  shortcuts:
    no limit: [*submit]
    one at a time: [{apply: thumbnails.yaml, set: {spec.parallelism: 1}}, *submit]
  remember: "`parallelism`은 자리가 날 때마다 다음 항목을 시작합니다. 값을 아무리 올려도 가장 큰 묶음보다 빨리 끝나지는 않습니다."

- id: memoize
  title: 한 일은 다시 하지 않기
  files: *whole
  setup: [apply: thumbnails.yaml]
  situation: |
    다시 돌릴 때마다 같은 묶음을 처음부터 처리합니다. 템플릿에 `memoize`를 적으면 출력을 `key`별로 ConfigMap에 저장해 두고, 같은 키가 다시 오면 그 출력을 씁니다.
    이 예에서 `resize`의 출력은 `size`만으로 정해집니다. 첫 실행은 `split` 하나, `resize` 셋, `sum` 하나로 파드 다섯 개를 띄웁니다.
  predict:
    ask: "`resize`에 `memoize`를 적고 같은 목록으로 두 번 돌립니다. 둘째 실행은 파드를 몇 개 띄울까요?"
    number: count(pods, .metadata.labels['workflows.argoproj.io/workflow'] == workflow.name)
    unit: 개
    why: 캐시에 있는 단계는 파드 없이 성공합니다. `memoize`가 없는 `split`과 `sum`만 파드를 띄웁니다.
  task: |
    `resize` 템플릿에 `memoize`를 써서 적용하세요. `key`는 직접 정하고, `maxAge`는 `1h`, `cache.configMap.name`은 `thumbnails`로 합니다.
    제출하고 ‘끝까지’를 누르기를 두 번 하세요.

    ```sh
    argo submit --from workflowtemplate/thumbnails
    ```
  trials:
    changed:
      title: 한 묶음만 5장에서 7장으로 바뀐 둘째 실행
      steps: [*submit, settle, {world: {programs: {list-batches: {output: "[40,20,7]"}}}}, *submit, settle]
  goals:
  - name: 둘째 실행이 20초 안에 같은 합계를 냅니다
    now: workflow.phase == 'Succeeded' && '130' in workflow.logs && workflow.seconds < 20
    seen: "워크플로 상태: ${workflow?.phase}, 걸린 시간: ${workflow?.seconds}초, 로그: ${workflow?.logs}"
  - name: 바뀐 묶음만 다시 처리해서 합계 134를 냅니다
    in: changed
    now: "'134' in workflow.logs && workflow.seconds < 35"
    seen: "걸린 시간: ${workflow?.seconds}초, 로그: ${workflow?.logs}"
    advice:
    - {when: "workflow.phase == 'Succeeded' && '134' not in workflow.logs", say: 다른 묶음의 출력을 가져다 썼습니다. 입력이 다르면 키도 달라야 합니다.}
  hints:
  - "`memoize`는 `resize` 템플릿의 `inputs`와 같은 깊이에 적습니다."
  - "키를 `\"size-{{inputs.parameters.size}}\"`로 하세요."
  solution:
  - &memoize {apply: thumbnails.yaml, replace: {"  - name: resize\n    inputs:": "  - name: resize\n    memoize:\n      key: \"size-{{inputs.parameters.size}}\"\n      maxAge: 1h\n      cache:\n        configMap:\n          name: thumbnails\n    inputs:"}}
  - *submit
  - settle
  - *submit
  - settle
  alternatives:
    the bare input: [*memoize, {apply: thumbnails.yaml, replace: {"size-{{": "{{"}}, *submit, settle, *submit, settle]
  shortcuts:
    one key for all: [*memoize, {apply: thumbnails.yaml, set: {key: resize}}, *submit, settle, *submit]
    a key for each run: [*memoize, {apply: thumbnails.yaml, replace: {"size-{{": "{{workflow.name}}-{{"}}, *submit, settle, *submit]
  remember: 캐시는 키만 비교합니다. 결과를 바꾸는 입력이 키에서 빠지면 틀린 결과로 성공합니다. 실제 사진이라면 장수 대신 내용의 해시를 키에 넣습니다.

real:
  files: [{name: thumbnails.yaml, from: thumbnails.yaml, replace: {list-batches: "\"echo '[40,20,5]'\"", "    # 다음 단계를 여기에 씁니다.\n": "    - - name: resize\n        template: resize\n        withParam: \"{{steps.split.outputs.result}}\"\n        arguments:\n          parameters:\n          - {name: size, value: \"{{item}}\"}\n    - - name: sum\n        template: sum\n        arguments:\n          parameters:\n          - {name: counts, value: \"{{steps.resize.outputs.parameters.made}}\"}\n"}}]
  text: |
    파드 셋이 함께 도는 것을 보고, 마지막 로그에서 합계를 확인합니다.

    ```sh
    kubectl apply -f thumbnails.yaml
    argo submit --from workflowtemplate/thumbnails --watch
    argo logs @latest
    ```
