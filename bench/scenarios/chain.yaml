scenario: 1
title: A DAG of SIZE tasks, each of which depends on the one before
files:
  chain.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Workflow
    metadata: {name: chain}
    spec:
      entrypoint: main
      templates:
      - name: say
        container: {image: "alpine:3", command: [sh, -c, "sleep 3"]}
      - name: main
        dag:
          tasks:
# each
          - {name: task-THIS, template: say, dependencies: [task-PRIOR]}
# end
steps:
- edit: {file: chain.yaml, replace: ", dependencies: [task-0]", with: ""}
- run: kubectl apply -f chain.yaml
- settle: true
- expect:
    Workflow: [{status: {phase: Succeeded, progress: SIZE/SIZE}}]
