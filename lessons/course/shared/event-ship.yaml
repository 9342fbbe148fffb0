apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: ship
spec:
  entrypoint: main
  arguments:
    parameters:
    - name: tag
  templates:
  - name: main
    container:
      image: alpine:3.20
      command: [echo, "{{workflow.parameters.tag}}"]
