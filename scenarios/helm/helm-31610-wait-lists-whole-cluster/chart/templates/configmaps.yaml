apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: dashboard, namespace: {{ .Release.Namespace }}-extra}
