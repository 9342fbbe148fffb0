apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
  namespace: argocd
spec:
  generators:
  - list:
      elements:
      - env: dev
  template:
    metadata:
      name: shop-{{env}}
    spec:
      project: shop
      source:
        repoURL: https://git.example.com/shop.git
        targetRevision: main
        path: cart
      destination:
        server: https://kubernetes.default.svc
        namespace: shop-{{env}}
      syncPolicy:
        automated: {}
