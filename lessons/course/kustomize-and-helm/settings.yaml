apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  POOL: "1"
