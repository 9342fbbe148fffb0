apiVersion: v1
items:
- apiVersion: argoproj.io/v1alpha1
  kind: Rollout
  metadata:
    annotations:
      rollout.argoproj.io/revision: "2"
    creationTimestamp: "2026-01-01T00:00:00Z"
    generation: 3
    name: web
    namespace: default
    uid: c13a5bef-b0a3-4700-8000-000000000002
  spec:
    replicas: 4
    selector:
      matchLabels:
        app: web
    strategy:
      canary:
        steps:
        - setWeight: 25
        - analysis:
            args:
            - name: hash
              valueFrom:
                podTemplateHashValue: Latest
            templates:
            - templateName: check
        - setWeight: 50
        - pause:
            duration: 30s
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - image: web:v2
          name: app
  status:
    HPAReplicas: 4
    availableReplicas: 4
    canary:
      currentStepAnalysisRunStatus:
        message: Metric "error-rate" assessed Inconclusive due to inconclusive (1) > inconclusiveLimit (0)
        name: web-884c5d5bd-2-1
        status: Inconclusive
    conditions:
    - lastTransitionTime: "2026-01-01T00:05:02Z"
      lastUpdateTime: "2026-01-01T00:05:02Z"
      message: Rollout has minimum availability
      reason: AvailableReason
      status: "True"
      type: Available
    - lastTransitionTime: "2026-01-01T00:06:02Z"
      lastUpdateTime: "2026-01-01T00:06:02Z"
      message: Rollout is paused
      reason: RolloutPaused
      status: Unknown
      type: Progressing
    - lastTransitionTime: "2026-01-01T00:06:02Z"
      lastUpdateTime: "2026-01-01T00:06:02Z"
      message: Rollout is paused
      reason: RolloutPaused
      status: "True"
      type: Paused
    controllerPause: true
    currentPodHash: 884c5d5bd
    currentStepHash: f8847cddf
    currentStepIndex: 1
    message: InconclusiveAnalysisRun
    observedGeneration: "3"
    pauseConditions:
    - reason: InconclusiveAnalysisRun
      startTime: "2026-01-01T00:06:02Z"
    phase: Paused
    readyReplicas: 4
    replicas: 4
    selector: app=web
    stableRS: 7c798c7689
    updatedReplicas: 1
- apiVersion: argoproj.io/v1alpha1
  kind: AnalysisRun
  metadata:
    annotations:
      rollout.argoproj.io/revision: "2"
    creationTimestamp: "2026-01-01T00:05:02Z"
    generation: 3
    labels:
      app: web
      rollout-type: Step
      rollouts-pod-template-hash: 884c5d5bd
      step-index: "1"
    name: web-884c5d5bd-2-1
    namespace: default
    ownerReferences:
    - apiVersion: argoproj.io/v1alpha1
      controller: true
      kind: Rollout
      name: web
      uid: c13a5bef-b0a3-4700-8000-000000000002
    uid: 729f5d95-e5c4-4d26-8000-00000000000a
  spec:
    args:
    - name: hash
      value: 884c5d5bd
    metrics:
    - failureCondition: result[0] >= 0.1
      initialDelay: 60s
      name: error-rate
      provider:
        prometheus:
          address: http://prometheus.monitoring.svc:9090
          query: |
            (sum(rate(http_requests_total{rollouts_pod_template_hash="{{args.hash}}",status=~"5.."}[1m])) or vector(0))
            / sum(rate(http_requests_total{rollouts_pod_template_hash="{{args.hash}}"}[1m]))
      successCondition: result[0] < 0.01
  status:
    completedAt: "2026-01-01T00:06:02Z"
    message: Metric "error-rate" assessed Inconclusive due to inconclusive (1) > inconclusiveLimit (0)
    metricResults:
    - count: 1
      inconclusive: 1
      measurements:
      - finishedAt: "2026-01-01T00:06:02Z"
        phase: Inconclusive
        startedAt: "2026-01-01T00:06:02Z"
        value: '[0.04034896401308616]'
      name: error-rate
      phase: Inconclusive
    phase: Inconclusive
    runSummary:
      count: 1
      inconclusive: 1
    startedAt: "2026-01-01T00:05:02Z"
- apiVersion: argoproj.io/v1alpha1
  kind: AnalysisTemplate
  metadata:
    creationTimestamp: "2026-01-01T00:00:00Z"
    generation: 1
    name: check
    namespace: default
    uid: 8c641efa-d289-42f9-8000-000000000001
  spec:
    args:
    - name: hash
    metrics:
    - failureCondition: result[0] >= 0.1
      initialDelay: 60s
      name: error-rate
      provider:
        prometheus:
          address: http://prometheus.monitoring.svc:9090
          query: |
            (sum(rate(http_requests_total{rollouts_pod_template_hash="{{args.hash}}",status=~"5.."}[1m])) or vector(0))
            / sum(rate(http_requests_total{rollouts_pod_template_hash="{{args.hash}}"}[1m]))
      successCondition: result[0] < 0.01
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      rollout.argoproj.io/desired-replicas: "4"
      rollout.argoproj.io/revision: "1"
    creationTimestamp: "2026-01-01T00:00:00Z"
    generation: 3
    labels:
      app: web
      rollouts-pod-template-hash: 7c798c7689
    name: web-7c798c7689
    namespace: default
    ownerReferences:
    - apiVersion: argoproj.io/v1alpha1
      controller: true
      kind: Rollout
      name: web
      uid: c13a5bef-b0a3-4700-8000-000000000002
    uid: 2b911f83-594b-4986-8000-000000000003
  spec:
    replicas: 3
    selector:
      matchLabels:
        app: web
        rollouts-pod-template-hash: 7c798c7689
    template:
      metadata:
        labels:
          app: web
          rollouts-pod-template-hash: 7c798c7689
      spec:
        containers:
        - image: web:v1
          name: app
  status:
    availableReplicas: 3
    observedGeneration: 3
    readyReplicas: 3
    replicas: 3
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      rollout.argoproj.io/desired-replicas: "4"
      rollout.argoproj.io/revision: "2"
    creationTimestamp: "2026-01-01T00:05:00Z"
    generation: 2
    labels:
      app: web
      rollouts-pod-template-hash: 884c5d5bd
    name: web-884c5d5bd
    namespace: default
    ownerReferences:
    - apiVersion: argoproj.io/v1alpha1
      controller: true
      kind: Rollout
      name: web
      uid: c13a5bef-b0a3-4700-8000-000000000002
    uid: d66a16c0-8267-42e2-8000-000000000008
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web
        rollouts-pod-template-hash: 884c5d5bd
    template:
      metadata:
        labels:
          app: web
          rollouts-pod-template-hash: 884c5d5bd
      spec:
        containers:
        - image: web:v2
          name: app
  status:
    availableReplicas: 1
    observedGeneration: 2
    readyReplicas: 1
    replicas: 1
kind: List
