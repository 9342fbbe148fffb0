apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: pipeline
spec:
  entrypoint: main
  templates:
  - name: main
    # 여기에 dag를 적습니다.
  - name: lint
    container:
      image: alpine:3.20
      command: [sh, -c, "run-lint"]
  - name: test
    container:
      image: alpine:3.20
      command: [sh, -c, "run-tests"]
  - name: deploy
    container:
      image: alpine:3.20
      command: [sh, -c, "run-deploy"]
