limits: {cpu: 100m, memory: 1Gi}
