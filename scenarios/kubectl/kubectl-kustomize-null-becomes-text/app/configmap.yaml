apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  creationTimestamp: null
data:
  level: info
