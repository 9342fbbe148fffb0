title: 재시도에 드는 시간
lessons: [timeout-budget, incident-workflow]
draw:
  limit: [1, 2, 3]
  deadline: [60, 120, 180, 300]
  rest: [1, 2]
  factor: [1, 2, 3]
---
ask: 이 작업은 매번 응답 없이 멈춰 있다가 제한 시간에 걸립니다. 워크플로가 실패로 끝날 때까지 몇 분이 걸릴까요? 1분이 안 되는 나머지는 버립니다.
show: [job.yaml]
unit: 분
read: kubectl get workflow job -o json | jq '.status | ((.finishedAt | fromdate) - (.startedAt | fromdate)) / 60 | floor'
why: 템플릿의 `activeDeadlineSeconds`는 시도마다 새로 셉니다. 시도는 `limit`보다 한 번 많고, 시도 사이의 대기는 `duration`에서 시작해 매번 `factor`배가 됩니다. 마지막 시도 뒤에는 기다리지 않습니다.
play:
  scenario: 1
  files:
    job.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {name: job}
      spec:
        entrypoint: fetch
        templates:
        - name: fetch
          activeDeadlineSeconds: ${deadline}
          retryStrategy:
            limit: ${limit}
            backoff: {duration: ${rest}m, factor: ${factor}}
          container: {image: "busybox:1.36", command: [sleep, "3600"]}
  steps:
  - run: kubectl create -f job.yaml
  - settle: true
