title: 중단시키는 측정
lessons: [analysis-decides, failure-limit]
draw:
  limit: [0, 1, 2, 3]
  a: [0.01, 0.03, 0.08]
  b: [0.02, 0.05, 0.11]
  c: [0.01, 0.04, 0.07]
  d: [0.03, 0.06, 0.2]
  pair: [{e: 0.02, f: 0.09}, {e: 0.12, f: 0.04}, {e: 0.07, f: 0.3}]
---
ask: 카나리 단계에서 이 분석이 돕니다. 측정값은 차례로 ${a}, ${b}, ${c}, ${d}, ${e}, ${f}이고, 그 뒤로는 계속 0.5입니다. 몇 번째 측정에서 배포가 중단될까요?
show: [check.yaml]
unit: 번째
read: kubectl get analysisrun -o json | jq '.items[0].status | select(.phase == "Failed").metricResults[0].count'
why: "`failureLimit`은 봐주는 실패의 수입니다. 실패가 그 수를 넘는 측정에서 분석이 실패합니다. 실패는 연속이 아니어도 쌓이고, 기준과 같은 값은 `<`를 만족하지 못합니다."
play:
  scenario: 1
  world:
    answers:
      error_ratio: [[${a}], [${b}], [${c}], [${d}], [${e}], [${f}], [0.5]]
  files:
    check.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: AnalysisTemplate
      metadata: {name: check}
      spec:
        metrics:
        - name: error-rate
          interval: 10s
          count: 10
          failureLimit: ${limit}
          successCondition: result[0] < 0.05
          provider:
            prometheus:
              address: http://prometheus:9090
              query: error_ratio
    web.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {name: web}
      spec:
        replicas: 2
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "web:v1"}]
        strategy:
          canary:
            steps:
            - setWeight: 50
            - analysis: {templates: [{templateName: check}]}
            - pause: {}
  steps:
  - run: kubectl apply -f .
  - settle: true
  - run: kubectl argo rollouts set image web app=web:v2
  - settle: true
