apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: own
spec:
  entrypoint: main
  templates:
  - name: main
    steps:
    - - {name: compile, template: compile}
    - - {name: report, template: report}
  - name: compile
    container:
      image: busybox:1.36
      command: [sh, -c, "sleep 60"]
  - name: report
    container:
      image: alpine:3.19
      command: [sh, -c, "echo done"]
