apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: upload
spec:
  entrypoint: main
  templates:
  - name: main
    steps:
    - - name: send
        template: send
  - name: send
    retryStrategy: {limit: 2}
    container:
      image: alpine:3.20
      command: [sh, -c, "send-report"]
