resources: [configmap.yaml]
patchesStrategicMerge: [level.yaml, region.yaml]
