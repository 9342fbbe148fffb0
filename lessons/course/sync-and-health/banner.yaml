apiVersion: v1
kind: ConfigMap
metadata:
  name: old-banner
data:
  text: summer sale
