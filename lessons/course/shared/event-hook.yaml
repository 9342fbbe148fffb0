apiVersion: argoproj.io/v1alpha1
kind: EventSource
metadata:
  name: hook
spec:
  service:
    ports:
    - port: 12000
      targetPort: 12000
  webhook:
    push:
      port: "12000"
      endpoint: /push
      method: POST
