apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: release
spec:
  entrypoint: main
  arguments:
    parameters:
    - {name: last, value: "1"}
  templates:
  - name: main
    steps:
    - - name: pick
        template: pick
    - - name: announce
        template: announce
        arguments:
          parameters:
          - {name: tag, value: "{{steps.pick.outputs.result}}"}
  - name: announce
    inputs:
      parameters:
      - name: tag
    container:
      image: alpine:3.20
      command: [echo, "web:{{inputs.parameters.tag}}"]
  - name: pick
    container:
      image: alpine:3.20
      command: [sh, -c, "echo checking; echo v$(( {{workflow.parameters.last}} + 1 ))"]
