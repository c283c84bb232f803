apiVersion: {{ .Values.group }}.kuberepro.invalid/v1
kind: Sluice
metadata: {name: main}
