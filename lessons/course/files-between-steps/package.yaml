apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: package
spec:
  entrypoint: main
  volumes:
  - name: work
    emptyDir: {}
  templates:
  - name: main
    steps:
    - - name: build
        template: build
    - - name: test
        template: test
  - name: build
    container:
      image: alpine:3.20
      command: [sh, -c, "compile > /work/app"]
      volumeMounts:
      - {name: work, mountPath: /work}
  - name: test
    container:
      image: alpine:3.20
      command: [sh, -c, "cat /work/app && run-tests"]
      volumeMounts:
      - {name: work, mountPath: /work}
