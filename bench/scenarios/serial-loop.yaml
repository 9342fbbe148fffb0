scenario: 1
title: One withSequence of SIZE pods, one at a time
files:
  fan.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Workflow
    metadata: {name: fan}
    spec:
      entrypoint: main
      parallelism: 1
      templates:
      - name: main
        steps:
        - - name: each
            template: say
            withSequence: {count: "SIZE"}
            arguments: {parameters: [{name: word, value: "{{item}}"}]}
      - name: say
        inputs: {parameters: [{name: word}]}
        container: {image: "alpine:3", command: [sh, -c, "sleep 3; echo {{inputs.parameters.word}}"]}
steps:
- run: kubectl apply -f fan.yaml
- settle: true
- expect:
    Workflow: [{status: {phase: Succeeded, progress: SIZE/SIZE}}]
