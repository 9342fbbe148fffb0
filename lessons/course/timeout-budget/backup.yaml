apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: backup
spec:
  entrypoint: dump
  activeDeadlineSeconds: 120
  templates:
  - name: dump
    retryStrategy:
      limit: 2
      backoff:
        duration: 30s
        factor: 2
    container:
      image: alpine:3.20
      command: [sh, -c, "dump-db"]
