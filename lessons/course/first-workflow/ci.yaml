apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: ci-
spec:
  entrypoint: main
  templates:
  - name: main
    steps:
    - - {name: api, template: short}
      - {name: web, template: long}
    - - {name: api-test, template: long}
      - {name: web-test, template: short}
  - name: short
    container:
      image: alpine:3.20
      command: [sh, -c, "sleep 10"]
  - name: long
    container:
      image: alpine:3.20
      command: [sh, -c, "sleep 40"]
