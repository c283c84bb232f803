apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  flags: {{ .Values.flags | compact | join " " | quote }}
