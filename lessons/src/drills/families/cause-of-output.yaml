title: kubectl 출력의 원인
lessons: [pods-that-never-start, incident-rollout]
draw:
  replicas: [1, 2, 3]
  seconds: [50, 70, 95, 110]
  tag: [v2, v3, v5, v8]
  cause:
  - {image: "{fault: ImagePullBackOff}", config: settings, delay: 5}
  - {image: "{fault: CrashLoopBackOff}", config: settings, delay: 5}
  - {image: "{}", config: setting, delay: 5}
  - {image: "{}", config: settings, delay: 300}
---
ask: 배포하고 ${seconds}초가 지났는데 서비스가 응답하지 않습니다. 이 출력에 맞는 원인은 무엇일까요?
showsOutput: true
choices:
- {is: ImagePullBackOff, say: 이미지의 태그가 레지스트리에 없습니다}
- {is: CreateContainerConfigError, say: 환경 변수로 읽는 ConfigMap이 없습니다}
- {is: CrashLoopBackOff, say: 프로그램이 시작하자마자 종료됩니다}
- {is: running false, say: readinessProbe를 아직 통과하지 못했습니다}
read: kubectl get pods -o json | jq -r '.items[0].status.containerStatuses[0] | .state.waiting.reason // "\(.state | keys[0]) \(.ready)"'
why: ImagePullBackOff는 이미지를 받지 못한 것이고, CreateContainerConfigError는 컨테이너에 넣을 설정을 찾지 못한 것입니다. CrashLoopBackOff는 시작한 컨테이너가 거듭 종료된 것입니다. Running인데 READY가 0/1이면 컨테이너는 돌지만 아직 준비되지 않은 것입니다.
play:
  scenario: 1
  world:
    images: {"web:${tag}": ${image}}
  files:
    web.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {MODE: live}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: ${replicas}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
            - name: app
              image: web:${tag}
              envFrom: [{configMapRef: {name: ${config}}}]
              readinessProbe: {httpGet: {path: /, port: 8080}, initialDelaySeconds: ${delay}}
  steps:
  - run: kubectl apply -f web.yaml
  - wait: ${seconds}s
  - run: kubectl get pods
