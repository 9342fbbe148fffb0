apiVersion: argoproj.io/v1alpha1
kind: Sensor
metadata:
  name: starter
spec:
  dependencies:
  - name: push
    eventSourceName: hook
    eventName: push
    filters:
      data:
      - path: body.branch
        type: string
        value: ["^main$"]
  - name: approve
    eventSourceName: hook
    eventName: approve
  - name: hotfix
    eventSourceName: hook
    eventName: hotfix
  triggers:
  - template:
      name: regular
      conditions: push && approve
      k8s:
        operation: create
        source:
          resource:
            apiVersion: argoproj.io/v1alpha1
            kind: Workflow
            metadata:
              generateName: ship-
            spec:
              workflowTemplateRef:
                name: ship
              arguments:
                parameters:
                - name: tag
                  value: latest
        parameters:
        - src:
            dependencyName: approve
            dataKey: body.tag
          dest: spec.arguments.parameters.0.value
  - template:
      name: urgent
      conditions: hotfix
      k8s:
        operation: create
        source:
          resource:
            apiVersion: argoproj.io/v1alpha1
            kind: Workflow
            metadata:
              generateName: ship-
            spec:
              workflowTemplateRef:
                name: ship
              arguments:
                parameters:
                - name: tag
                  value: latest
        parameters:
        - src:
            dependencyName: hotfix
            dataKey: body.tag
          dest: spec.arguments.parameters.0.value
