files:
- {name: deploy/web.yaml, from: web.yaml, set: {steps: [setWeight: 20, pause: {}]}}
- app.yaml
world: {requestsPerSecond: 10}
stages:
- id: condition
  title: 배포 판정
  files: [{name: deployed.expr, text: "// 고치세요\nrollout.status.phase == 'Healthy'\n"}]
  condition: deployed.expr
  setup: [apply: deploy/web.yaml, settle]
  cases:
    done: {steps: [kubectl argo rollouts set image web app=web:v2, settle, kubectl argo rollouts promote web, settle]}
    untouched: {steps: [1m]}
    broken:
      world: {images: {"web:v2": {fault: CrashLoopBackOff}}}
      setup: []
      steps: [{apply: deploy/web.yaml, set: {image: "web:v2"}}, 1m]
  compare: [done, untouched]
  situation: 조건을 씁니다.
  predict:
    ask: 어느 쪽이 파드를 더 쓸까요?
    choices:
    - {say: 배포한 쪽, right: true, if: runs.done.peakPods > runs.untouched.peakPods, why: 잠시 늘어납니다.}
    - {say: 그대로 둔 쪽, why: 다섯 개 그대로입니다.}
  task: 조건을 고치세요.
  goals:
  - {name: 끝난 배포, in: done, now: answer == true, seen: "결과: ${answer}"}
  - {name: 하지 않은 배포, in: untouched, never: answer != false, seen: "결과: ${answer}"}
  - {name: 뜨지 않는 배포, in: broken, now: answer == false, seen: "결과: ${answer}"}
  hints: [이미지도 보세요.]
  solution:
  - edit: deployed.expr
    text: rollout.status.phase == 'Healthy' && rollout.spec.template.spec.containers[0].image == 'web:v2'
  shortcuts:
    the grader's own variables: [{edit: deployed.expr, text: "stable == 'v2' && phase == 'Healthy'"}]
  remember: 판도 확인합니다.
- id: lasting
  title: 오래가는 복구
  setup:
  - push: v1
  - apply: app.yaml
  - settle
  - {edit: deploy/web.yaml, set: {image: "web:v2"}}
  - push: v2
  - until: phase == 'Paused'
  situation: 저장소가 v2입니다.
  predict:
    ask: undo는 오래갈까요?
    steps: [kubectl argo rollouts undo web, 1m]
    choices:
    - {say: 덮어씁니다, right: true, if: declared == 'v2' && git == 'v2' && sync == 'Synced', why: 자가 치유 때문입니다.}
    - {say: 오래갑니다, if: declared == 'v1', why: 저장소가 이깁니다.}
  task: v1으로 되돌리세요.
  goals:
  - {name: v1이 유지됩니다, stays: declared == 'v1', seen: "선언은 ${declared}입니다."}
  hints: [저장소를 고치세요.]
  solution: [git revert --no-edit HEAD, git push, 4m]
  shortcuts:
    undo: [kubectl argo rollouts undo web]
    switch Argo CD off: [stop: argocd, kubectl argo rollouts undo web]
  remember: 저장소를 고칩니다.
real:
  files: [deploy/web.yaml]
  text: "```sh\nkubectl apply -f web.yaml\n```"
