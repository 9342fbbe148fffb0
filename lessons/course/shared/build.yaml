apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: build-
spec:
  entrypoint: main
  templates:
  - name: main
    steps:
    - - name: compile
        templateRef: {name: library, template: compile}
    - - name: report
        templateRef: {name: library, template: report}
