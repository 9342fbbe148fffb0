apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: publish-
spec:
  entrypoint: main
  templates:
  - name: main
    steps:
    - - name: version
        template: version
    - - name: publish
        template: publish
        arguments:
          parameters:
          - name: tag
            value: latest
  - name: version
    container:
      image: alpine:3.20
      command: [sh, -c, "echo 1.4.2 | tee /tmp/tag"]
  - name: publish
    inputs:
      parameters:
      - name: tag
    container:
      image: alpine:3.20
      command: [sh, -c, "cat /tmp/tag || echo publish {{inputs.parameters.tag}}"]
