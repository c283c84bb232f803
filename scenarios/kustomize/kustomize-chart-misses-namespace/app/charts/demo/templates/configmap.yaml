apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
data:
  {{ .Release.Name }}: db.{{ .Release.Namespace }}.svc
