apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: thumbnails
spec:
  entrypoint: main
  templates:
  - name: main
    steps:
    - - name: split
        template: split
    # 다음 단계를 여기에 씁니다.
  - name: split
    container:
      image: alpine:3.20
      command: [sh, -c, list-batches]
  - name: resize
    inputs:
      parameters:
      - name: size
    outputs:
      parameters:
      - name: made
        valueFrom: {path: /tmp/made}
    container:
      image: alpine:3.20
      command: [sh, -c]
      args:
      - |
        sleep {{inputs.parameters.size}}
        echo $(( {{inputs.parameters.size}} * 2 )) > /tmp/made
  - name: sum
    inputs:
      parameters:
      - name: counts
    container:
      image: alpine:3.20
      command: [sh, -c]
      args:
      - |
        echo '{{inputs.parameters.counts}}' | tr -d '[]"' | tr , '\n' |
          awk '{s += $1} END {print s}'
