{{- $class := pluck "class" .Values.storage .Values.global.storage | first }}
apiVersion: v1
kind: ConfigMap
metadata: {name: storage}
data: {size: {{ .Values.storage.size }}, class: {{ toJson $class }}}
