apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: release
spec:
  entrypoint: main
  templates:
  - name: main
    steps:
    - - name: ship
        template: ship
  - name: ship
    resource:
      action: patch
      mergeStrategy: merge
      manifest: |
        apiVersion: argoproj.io/v1alpha1
        kind: Rollout
        metadata:
          name: web
        spec:
          template:
            spec:
              containers:
              - name: app
                image: web:v2
