apiVersion: v1
kind: ConfigMap
metadata: {name: db}
data:
  limits: "{{ range $name, $value := .Values.limits }}{{ $name }}={{ $value }} {{ end }}"
