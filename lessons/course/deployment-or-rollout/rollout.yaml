apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  replicas: 4
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      steps:
      - setWeight: 25
      - pause: {duration: 30s}
