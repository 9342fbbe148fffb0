apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: release
spec:
  entrypoint: main
  templates:
  - name: main
    steps:
    - - name: approve
        template: approve
    - - name: ship
        template: ship
  - name: approve
    suspend:
      duration: 10m
  - name: ship
    container:
      image: alpine:3.20
      command: [sh, -c, deploy]
