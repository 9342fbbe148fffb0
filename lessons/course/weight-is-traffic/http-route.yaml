apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: web
spec:
  parentRefs:
  - name: public
  rules:
  - backendRefs:
    - {name: web, port: 80}
    - {name: web-next, port: 80}
