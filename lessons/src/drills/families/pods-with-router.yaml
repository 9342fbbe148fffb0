title: 라우터가 있을 때의 파드 수
lessons: [weight-is-traffic, choose-a-strategy]
draw:
  replicas: [2, 3, 4, 5, 6]
  weight: [5, 10, 25, 30, 50, 60, 75, 90]
  dynamic: [false, false, true]
---
ask: NGINX가 요청을 나누는 Rollout에 `web:v2`를 배포합니다. 일시 정지했을 때 두 버전의 파드는 모두 몇 개일까요?
show: [web.yaml]
unit: 개
read: kubectl get rs -o json | jq '[.items[].spec.replicas] | add'
why: 새 버전은 `replicas`에 가중치를 곱해 올림한 만큼 뜹니다. 안정 버전은 `replicas`를 그대로 유지하고, `dynamicStableScale`을 켰을 때만 남은 가중치만큼(올림)으로 줄어듭니다.
play:
  scenario: 1
  files:
    web.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {name: web}
      spec:
        replicas: ${replicas}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "web:v1"}]
        strategy:
          canary:
            stableService: stable
            canaryService: canary
            trafficRouting: {nginx: {stableIngress: web}}
            dynamicStableScale: ${dynamic}
            steps:
            - setWeight: ${weight}
            - pause: {}
    routes.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: stable}
      spec: {selector: {app: web}, ports: [{port: 80}]}
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: canary}
      spec: {selector: {app: web}, ports: [{port: 80}]}
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        ingressClassName: nginx
        rules:
        - http:
            paths:
            - {path: /, pathType: Prefix, backend: {service: {name: stable, port: {number: 80}}}}
  steps:
  - run: kubectl apply -f .
  - settle: true
  - run: kubectl argo rollouts set image web app=web:v2
  - settle: true
