scenario: 1
world: {requestsPerSecond: 50, cpuMillisPerRequest: 1}
files:
  api.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      replicas: 2
      selector: {matchLabels: {app: api}}
      template:
        metadata: {labels: {app: api}}
        spec: {containers: [{name: app, image: 'api:v1'}]}
  web.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: 'web:v1'}]}
      strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}
  check.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: AnalysisTemplate
    metadata: {name: check}
    spec:
      args: [{name: word}]
      metrics:
      - name: says
        provider:
          job:
            spec:
              template:
                spec:
                  restartPolicy: Never
                  containers: [{name: say, image: alpine, command: [echo, '{{args.word}}']}]
steps: []
