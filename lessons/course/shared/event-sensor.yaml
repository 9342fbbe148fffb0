apiVersion: argoproj.io/v1alpha1
kind: Sensor
metadata:
  name: starter
spec:
  dependencies:
  - name: push
    eventSourceName: hook
    eventName: push
  triggers:
  - template:
      name: start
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
            dependencyName: push
            dataKey: body.tag
          dest: spec.arguments.parameters.0.value
