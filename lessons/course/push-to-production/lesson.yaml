panels: [gap, events, workflow, application, rollout, analysis]
files:
- ship.yaml
- name: deploy/web.yaml
  from: web.yaml
  set: {replicas: 2}
  replace: {"setWeight: 20": "setWeight: 50", "      - setWeight: 60\n      - pause: {duration: 30s}\n": ""}
- {name: deploy/check.yaml, from: check.yaml, set: {count: 2, failureLimit: 0}}
- {name: events.yaml, from: [event-bus.yaml, event-hook.yaml, event-sensor.yaml]}
- app.yaml
world:
  requestsPerSecond: 20
  images: {"web:v2": {errorRate: 0.3}}
setup: [push: Deploy web v1, apply: app.yaml, apply: ship.yaml, apply: events.yaml, settle]

stages:
- id: follow
  title: 요청 하나 따라가기
  situation: |
    네 프로젝트가 이어져 있습니다. CI가 [[웹훅]]을 보내면 [[Sensor]]가 [[워크플로]]를 만들고, 워크플로는 태그를 [[저장소]]에 커밋합니다.
    Argo CD가 그것을 [[동기화]]하면 [[롤아웃]]이 카나리를 분석합니다. 워크플로가 하는 일은 `ship.yaml`에 있습니다.

    이번에 배포할 v2는 요청의 30%가 실패합니다.
  predict:
    ask: v2를 알리는 요청을 보내면 어떤 순서로 일어날까요?
    order:
    - {say: 저장소의 태그가 v2가 됩니다, if: git == 'v2'}
    - {say: 워크플로가 끝납니다, if: "workflow.phase in ['Succeeded', 'Failed']"}
    - {say: v2 파드가 요청을 받기 시작합니다, if: "'v2' in serving"}
    - {say: 분석이 실패합니다, if: analysis.phase == 'Failed'}
    why: 워크플로는 푸시하고 새로 고침을 요청하면 끝납니다. 동기화와 분석은 다른 컨트롤러가 그 뒤에 합니다.
  task: |
    요청을 보내고 배포가 중단될 때까지 ‘다음 변화’를 누르세요.

    ```sh
    curl -H 'Content-Type: application/json' -d '{"tag":"v2"}' hook-eventsource-svc:12000/push
    ```

    중단되면 [오브젝트](panel:objects)에서 Rollout의 `status.abort` 옆 ‘왜?’를 눌러, 방금 보낸 요청까지 거슬러 가 보세요.
  goals:
  - name: 워크플로가 v2를 커밋합니다
    once: git == 'v2' && len(workflows) > 0
    seen: 저장소의 태그는 ${git}, 워크플로는 ${len(workflows)}개입니다.
  - name: 분석이 실패해서 요청이 v1으로 돌아옵니다
    now: aborted && analysis?.phase == 'Failed' && serving == ['v1']
    seen: 롤아웃은 ${phase} 상태이고 요청을 받는 버전은 ${serving}입니다.
    lost:
    - when: promoted == 'v2'
      say: v2가 분석의 판정 없이 안정 버전이 되었습니다.
  hints:
  - 명령을 실행한 뒤 이벤트, 워크플로, Application, 롤아웃 그림을 차례로 보세요.
  solution:
  - &v2 'curl -H "Content-Type: application/json" -d ''{"tag":"v2"}'' hook-eventsource-svc:12000/push'
  - settle
  alternatives:
    submitted by hand: [argo submit --from workflowtemplate/ship -p tag=v2, settle]
  shortcuts:
    past the pipeline: [kubectl argo rollouts set image web app=web:v2]
  myth:
    said: 파이프라인이 성공했으면 배포도 성공한 것입니다.
    actual: 워크플로는 Succeeded인데 롤아웃은 Degraded입니다. 이 워크플로는 배포의 결과를 보지 않습니다.
  remember: 네 프로젝트는 이벤트, 커밋, 오브젝트를 넘겨주며 이어집니다. 뒤에서 난 실패는 앞으로 전달되지 않습니다.

- id: restore
  title: 손으로 복구하기
  from: follow
  open: deploy/web.yaml
  situation: |
    요청은 v1이 받지만 저장소와 선언에는 v2가 남았습니다. 편집기와 터미널의 파일은 어제 받아 둔 클론입니다.
  predict:
    ask: 이 클론에서 `deploy/web.yaml`의 `replicas`를 고쳐 커밋하고 푸시하면 어떻게 될까요?
    steps:
    - {edit: deploy/web.yaml, set: {replicas: 3}}
    - git commit -am "Add a pod"
    - {run: git push, fails: true}
    choices:
    - id: a
      say: 파일에 적힌 v1이 저장소의 v2를 덮어씁니다
      if: git == 'v1'
      why: 푸시는 파일이 아니라 커밋을 보냅니다. 저장소에만 있는 커밋을 지우는 푸시는 받아들여지지 않습니다.
    - id: b
      say: 푸시가 거부됩니다
      right: true
      if: failed && git == 'v2'
      why: 워크플로가 푸시한 커밋이 이 클론에는 없습니다. 먼저 받아 와야 합니다.
    - id: c
      say: 태그는 v2인 채로 파드 수만 바뀝니다
      if: "!failed && git == 'v2'"
      why: 푸시는 두 변경을 합쳐 주지 않습니다. 합치는 일은 클론에서 합니다.
  task: 저장소, 선언, 요청을 받는 버전을 모두 v1으로 맞추고 롤아웃을 Healthy로 만드세요.
  goals:
  - name: 저장소가 v1입니다
    now: git == 'v1'
    seen: 저장소의 태그는 ${git}입니다.
  - name: 클러스터가 저장소와 같고 Healthy입니다
    now: declared == 'v1' && sync == 'Synced' && phase == 'Healthy' && serving == ['v1']
    seen: 선언은 ${declared}, Application은 ${sync}, 롤아웃은 ${phase} 상태입니다.
  hints:
  - 클러스터만 고치면 [[자가 치유]]가 v2를 다시 적용합니다.
  - "`git pull`로 워크플로의 커밋을 받고, `git revert --no-edit HEAD`로 [[되돌리는 커밋]]을 만들어 푸시하세요."
  solution: [git pull, git revert --no-edit HEAD, git push, argocd app get shop --refresh, settle]
  alternatives:
    through the pipeline: ['curl -H "Content-Type: application/json" -d ''{"tag":"v1"}'' hook-eventsource-svc:12000/push', settle]
    after the rejected push: [git pull --rebase, {edit: deploy/web.yaml, set: {image: "web:v1"}}, push: Go back to v1, settle]
  shortcuts:
    not pushed: [git pull, git revert --no-edit HEAD]
  remember: 파이프라인도 저장소에 커밋합니다. 복구할 때는 먼저 그 커밋을 받아 온 뒤에 되돌립니다.

- id: revert-by-itself
  title: 스스로 되돌리는 파이프라인
  open: ship.yaml
  situation: |
    v2를 배포하기 전으로 돌아왔습니다. 다음부터는 사람 없이 복구되게 하려고 합니다.

    동료는 `commit` 스크립트 끝에 `kubectl argo rollouts status web` 한 줄을 더하자고 합니다.
    이 명령은 롤아웃이 Healthy이면 성공하고 Degraded이면 실패하며, 그 밖의 상태에서는 기다립니다.
  predict:
    ask: 그 한 줄을 더하고 나쁜 v2를 배포하면 워크플로는 어떻게 끝날까요?
    steps:
    - {apply: ship.yaml, replace: {"--refresh\n": "--refresh\n        kubectl argo rollouts status web\n"}}
    - *v2
    - settle
    choices:
    - id: a
      say: 배포가 중단될 때까지 기다렸다가 실패합니다
      if: workflow.phase == 'Failed'
      why: 명령을 실행한 때에는 Argo CD가 아직 v2를 적용하지 않았습니다. 기다릴 배포가 없었습니다.
    - id: b
      say: 배포가 중단된 뒤에도 끝나지 않습니다
      if: workflow.phase == 'Running'
      why: 이 명령은 Healthy나 Degraded를 보면 끝납니다. 이번에는 처음 본 상태가 Healthy였습니다.
    - id: c
      say: v2의 분석이 시작되기도 전에 성공으로 끝납니다
      right: true
      if: workflow.phase == 'Succeeded' && workflow.seconds < 10 && aborted
      why: 명령이 본 것은 동기화되기 전의 v1이고, 그 롤아웃은 Healthy였습니다. 선언이 새 태그로 바뀐 뒤에 물어야 합니다.
  task: |
    `ship.yaml`에 배포의 결과를 확인하는 템플릿을 새로 써서 `commit` 뒤에 잇고 ‘적용’하세요. 여러 버전의 요청을 보내서 채점합니다.

    - 배포가 중단되면 저장소를 직전 버전으로 되돌리고, 워크플로는 실패로 끝납니다.
    - 배포가 끝까지 승격되면 저장소는 그대로 두고, 워크플로는 성공으로 끝납니다.

    `ci-tools:v1` 이미지에는 `git`, `kubectl`, `argocd`가 있습니다. 요청은 앞의 배포가 끝난 뒤에 옵니다.
  trials:
    bad:
      base: web:v1
      vary:
      - title: 나쁜 v2
        steps: [push: Deploy web v1, apply: app.yaml, settle, *v2, settle]
      - title: 멀쩡한 v3 다음의 나쁜 v2
        steps: [push: Deploy web v1, apply: app.yaml, settle, &v3 'curl -H "Content-Type: application/json" -d ''{"tag":"v3"}'' hook-eventsource-svc:12000/push', settle, *v2, settle]
    good:
      title: 멀쩡한 v3
      base: web:v1
      steps: [push: Deploy web v1, apply: app.yaml, settle, *v3, settle]
  goals:
  - name: 나쁜 버전이 중단되면 저장소와 선언이 직전 버전으로 돌아갑니다
    in: bad
    now: >
      let previous = podCount.v3 != nil ? 'v3' : 'v1';
      aborts > 0 && git == previous && declared == previous && phase == 'Healthy'
    seen: 저장소는 ${git}, 선언은 ${declared}, 롤아웃은 ${phase} 상태입니다.
    advice:
    - when: git == 'v1' && podCount.v3 != nil
      say: 직전 버전은 v3입니다. 돌아갈 태그를 직접 적지 마세요.
  - name: 되돌린 워크플로는 실패로 끝납니다
    in: bad
    now: workflow.phase == 'Failed'
    seen: "워크플로 상태: ${workflow?.phase}"
  - name: 멀쩡한 버전은 승격되고 워크플로도 성공합니다
    in: good
    now: git == 'v3' && stable == 'v3' && workflow.phase == 'Succeeded'
    seen: "저장소는 ${git}, 안정 버전은 ${stable}입니다. 워크플로 상태: ${workflow?.phase}"
  hints:
  - 할 일은 셋입니다. 선언이 새 태그가 되기를 기다리고, 배포의 결과를 기다리고, 실패했으면 커밋을 되돌립니다.
  - "선언은 `kubectl wait rollout/web --for=jsonpath='{.spec.template.spec.containers[0].image}'=web:{{workflow.parameters.tag}} --timeout=5m` 명령으로 기다릴 수 있습니다."
  - 단계마다 파드가 다르므로 저장소를 다시 클론합니다. `git revert --no-edit HEAD`와 `git push` 뒤에 `exit 1`로 끝내세요.
  solution:
  - &verify
    edit: ship.yaml
    replace:
      "        template: commit\n": |2
                template: commit
            - - name: verify
                template: verify
          - name: verify
            script:
              image: ci-tools:v1
              command: [sh]
              source: |
                set -e
                kubectl wait rollout/web --timeout=5m \
                  --for=jsonpath='{.spec.template.spec.containers[0].image}'=web:{{workflow.parameters.tag}}
                if kubectl argo rollouts status web; then exit 0; fi
                git clone https://git.example.com/shop.git /tmp/shop
                cd /tmp/shop
                git revert --no-edit HEAD
                git push
                argocd app get shop --refresh
                exit 1
  - apply: ship.yaml
  alternatives:
    an exit handler:
    - apply: ship.yaml
      replace:
        "  entrypoint: main\n": "  entrypoint: main\n  onExit: revert\n"
        "--refresh\n": |
          --refresh
                  until kubectl get rollout web -o yaml | grep -q 'image: web:{{workflow.parameters.tag}}$'; do sleep 5; done
                  kubectl argo rollouts status web
            - name: revert
              script:
                image: ci-tools:v1
                command: [sh]
                source: |
                  if [ {{workflow.status}} = Succeeded ]; then exit 0; fi
                  git clone https://git.example.com/shop.git /tmp/shop
                  cd /tmp/shop && git revert --no-edit HEAD && git push
  shortcuts:
    always back to v1: [*verify, {apply: ship.yaml, replace: {"git revert --no-edit HEAD": "sed -i 's/web:v.*/web:v1/' deploy/web.yaml; git commit -am Back"}}]
    always revert: [*verify, {apply: ship.yaml, replace: {"then exit 0": "then true"}}]
    a silent revert: [*verify, {apply: ship.yaml, replace: {"exit 1": "exit 0"}}]
  remember: |
    선언이 새 태그로 바뀐 것을 확인한 뒤에 배포의 결과를 기다리고, 실패하면 커밋을 되돌립니다.
    실제 저장소에는 그사이 다른 커밋이 들어올 수 있으므로, `HEAD` 대신 자기가 만든 커밋의 ID를 넘겨받아 되돌리세요.

real:
  files: [web.yaml, {name: check.yaml, from: check-job.yaml}]
  text: |
    파이프라인 전체를 돌리려면 쓸 수 있는 저장소와 인증 정보, 도구가 든 이미지가 필요합니다. 여기서는 배포의 결과를 기다리는 부분만 확인합니다.
    분석은 20초 뒤에 실패하는 Job으로 대신합니다.

    ```sh
    kubectl apply -f check.yaml -f web.yaml
    kubectl argo rollouts status web; echo $?
    kubectl argo rollouts set image web app=web:v2
    kubectl argo rollouts status web; echo $?
    ```

    종료 코드는 처음에 0, 배포가 중단된 뒤에는 1입니다.
