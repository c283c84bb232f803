resources: [pod.yaml]
nameSuffix: -worker
