apiVersion: v1
kind: ServiceAccount
metadata:
  name: starter
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: starter
rules:
- apiGroups: [argoproj.io]
  resources: [workflows]
  verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: starter
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: starter
subjects:
- kind: ServiceAccount
  name: starter
