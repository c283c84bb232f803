apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  size: {{ .Values.size | quote }}
