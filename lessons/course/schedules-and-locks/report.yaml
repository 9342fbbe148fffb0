apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: report
spec:
  schedules:
  - "*/2 * * * *"
  workflowSpec:
    entrypoint: main
    templates:
    - name: main
      container:
        image: alpine:3.20
        command: [sh, -c, make-report]
