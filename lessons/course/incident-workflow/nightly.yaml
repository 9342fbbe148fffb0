apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: nightly
spec:
  entrypoint: main
  retryStrategy:
    limit: 4
    backoff: {duration: 1m}
  templates:
  - name: main
    steps:
    - - name: export
        template: export
  - name: export
    container:
      image: alpine:3.19
      command: [sh, -c, "export-v1"]
