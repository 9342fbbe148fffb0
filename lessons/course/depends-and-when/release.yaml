apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: release
spec:
  entrypoint: main
  arguments:
    parameters:
    - {name: mode, value: full}
  templates:
  - name: main
    dag:
      tasks:
      - name: test
        template: test
        when: "'{{workflow.parameters.mode}}' == 'full'"
      - name: deploy
        template: done
        depends: test
  - name: test
    container:
      image: alpine:3.20
      command: [sh, -c, "run-tests"]
  - name: done
    container:
      image: alpine:3.20
      command: [sh, -c, "sleep 5"]
