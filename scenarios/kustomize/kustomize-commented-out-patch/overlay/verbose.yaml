# apiVersion: v1
# kind: ConfigMap
# metadata: {name: logging}
# data: {level: debug}
