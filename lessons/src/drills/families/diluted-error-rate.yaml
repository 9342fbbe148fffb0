title: 전체 요청으로 잰 오류율
lessons: [unfiltered-query]
draw:
  weight: [20, 40, 60]
  new: [{newPercent: 15, newRate: 0.15}, {newPercent: 20, newRate: 0.2}, {newPercent: 30, newRate: 0.3}, {newPercent: 45, newRate: 0.45}, {newPercent: 70, newRate: 0.7}]
  old: [{oldPercent: 0, oldRate: 0}, {oldPercent: 5, oldRate: 0.05}]
---
ask: 새 버전이 요청의 ${weight}%를 받고, 받은 요청의 ${newPercent}%에 500으로 답합니다. 안정 버전의 오류율은 ${oldPercent}%입니다. 이 분석이 재는 오류율은 몇 %일까요?
show: [check.yaml]
unit: "%"
read: kubectl get analysisrun -o json | jq '.items[0].status.metricResults[0].measurements[0].value | fromjson | .[0] * 100 | round'
why: 쿼리가 버전을 가리지 않으므로, 두 버전의 오류율을 각자 받는 요청의 비율로 섞은 값이 나옵니다. 새 버전만 재려면 `rollouts_pod_template_hash` 레이블로 걸러야 합니다.
play:
  scenario: 1
  world:
    requestsPerSecond: 100
    images: {"web:v1": {errorRate: ${oldRate}}, "web:v2": {errorRate: ${newRate}}}
  files:
    check.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: AnalysisTemplate
      metadata: {name: check}
      spec:
        metrics:
        - name: error-rate
          initialDelay: 90s
          successCondition: result[0] < 0.05
          provider:
            prometheus:
              address: http://prometheus:9090
              query: |
                sum(rate(http_requests_total{status=~"5.."}[1m]))
                / sum(rate(http_requests_total[1m]))
    web.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {name: web}
      spec:
        replicas: 5
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "web:v1"}]
        strategy:
          canary:
            steps:
            - setWeight: ${weight}
            - analysis: {templates: [{templateName: check}]}
            - pause: {}
  steps:
  - run: kubectl apply -f .
  - settle: true
  - run: kubectl argo rollouts set image web app=web:v2
  - settle: true
