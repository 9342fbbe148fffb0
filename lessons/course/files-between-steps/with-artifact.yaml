apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: package
spec:
  entrypoint: main
  templates:
  - name: main
    steps:
    - - name: build
        template: build
    - - name: test
        template: test
        arguments:
          artifacts:
          - name: app
            from: "{{steps.build.outputs.artifacts.app}}"
  - name: build
    outputs:
      artifacts:
      - {name: app, path: /work/app}
    container:
      image: alpine:3.20
      command: [sh, -c, "mkdir -p /work && compile > /work/app"]
  - name: test
    inputs:
      artifacts:
      - {name: app, path: /work/app}
    container:
      image: alpine:3.20
      command: [sh, -c, "cat /work/app && run-tests"]
