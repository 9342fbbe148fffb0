title: 재시도와 시도 횟수
lessons: [retry-limit]
draw:
  limit: [1, 2, 3, 4]
  policy: [OnFailure, OnFailure, Always, OnError]
  failing:
  - {failures: 1, codes: "1, 0"}
  - {failures: 2, codes: "1, 1, 0"}
  - {failures: 3, codes: "1, 1, 1, 0"}
  - {failures: 5, codes: "1, 1, 1, 1, 1, 0"}
  - {failures: 6, codes: "1, 1, 1, 1, 1, 1, 0"}
---
ask: "`upload`는 처음 ${failures}번은 종료 코드 1로 끝나고, 그다음부터 성공합니다. 이 워크플로는 파드를 모두 몇 개 만들까요?"
show: [job.yaml]
unit: 개
read: kubectl get workflow job -o json | jq 'select(.status.finishedAt) | [.status.nodes[] | select(.type == "Pod")] | length'
why: "`limit`은 첫 시도를 뺀 재시도의 수이고, 성공하면 거기서 끝납니다. 종료 코드 1은 Error가 아니라 Failed이므로 `OnError`는 재시도하지 않습니다."
play:
  scenario: 1
  world:
    programs:
      upload: {seconds: 5, exitCodes: [${codes}]}
  files:
    job.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {name: job}
      spec:
        entrypoint: upload
        templates:
        - name: upload
          retryStrategy: {limit: ${limit}, retryPolicy: ${policy}}
          container: {image: "tools:v1", command: [upload]}
  steps:
  - run: kubectl create -f job.yaml
  - settle: true
