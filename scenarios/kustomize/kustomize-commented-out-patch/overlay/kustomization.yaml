resources: [../base]
patches: [{path: verbose.yaml}]
