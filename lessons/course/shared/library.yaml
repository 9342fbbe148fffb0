apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: library
spec:
  templates:
  - name: compile
    container:
      image: busybox:1.36
      command: [sh, -c, "sleep 60"]
  - name: report
    container:
      image: alpine:3.19
      command: [sh, -c, "echo done"]
