title: 빈 결과와 NaN
lessons: [empty-and-nan, small-sample]
draw:
  result: ["[]", "[]", "[NaN]", "[NaN]", "[0.01]", "[0.4]"]
  limit: [0.02, 0.03, 0.05, 0.1]
  guard: ["", "", "len(result) == 0 || ", "len(result) > 0 && ", "isNaN(result[0]) || "]
---
ask: Prometheus가 이 쿼리에 언제나 `${result}` 값으로 답합니다. AnalysisRun은 어떤 상태로 끝날까요?
show: [check.yaml]
choices:
- {is: Successful, say: Successful}
- {is: Failed, say: Failed}
- {is: Error, say: Error}
- {is: Inconclusive, say: Inconclusive}
read: kubectl get analysisrun -o jsonpath='{.items[0].status.phase}'
why: 조건이 참이면 Successful, 거짓이면 Failed입니다. 빈 결과에서 `result[0]`을 읽으면 조건을 계산하지 못하고, 그런 측정이 이어지면 Error입니다. NaN은 `<` 비교가 거짓입니다. `||`와 `&&`는 왼쪽에서 답이 나면 오른쪽을 읽지 않습니다.
play:
  scenario: 1
  world:
    answers:
      error_ratio: [${result}]
  files:
    check.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: AnalysisTemplate
      metadata: {name: check}
      spec:
        metrics:
        - name: error-rate
          successCondition: ${guard}result[0] < ${limit}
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
