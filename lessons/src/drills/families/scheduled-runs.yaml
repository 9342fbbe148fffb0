title: 스케줄과 겹치는 실행
lessons: [schedules-and-locks]
draw:
  every: [2, 3]
  seconds: [80, 140, 200, 260]
  policy: [Allow, Forbid, Replace]
  minutes: [8, 10, 11, 13]
---
ask: 00:00:10에 이 CronWorkflow를 만듭니다. 0시 ${minutes}분 50초까지 성공으로 끝난 워크플로는 몇 개일까요?
show: [cron.yaml]
unit: 개
read: kubectl get workflows -o json | jq '[.items[] | select(.status.phase == "Succeeded")] | length'
why: 앞의 실행이 아직 돌고 있을 때 `Allow`는 하나 더 시작하고, `Forbid`는 그 차례를 건너뛰고, `Replace`는 앞의 실행을 끝내 버리고 새로 시작합니다. 주기보다 긴 작업은 `Replace`에서 한 번도 성공하지 못합니다.
play:
  scenario: 1
  files:
    cron.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: CronWorkflow
      metadata: {name: report}
      spec:
        schedules: ["*/${every} * * * *"]
        concurrencyPolicy: ${policy}
        successfulJobsHistoryLimit: 10
        workflowSpec:
          entrypoint: main
          templates:
          - name: main
            container: {image: "busybox:1.36", command: [sleep, "${seconds}"]}
  steps:
  - wait: 10s
  - run: kubectl apply -f cron.yaml
  - wait: ${minutes}m40s
