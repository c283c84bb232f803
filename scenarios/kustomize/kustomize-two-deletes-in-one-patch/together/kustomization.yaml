resources: [../base]
patches: [{path: both.yaml}]
