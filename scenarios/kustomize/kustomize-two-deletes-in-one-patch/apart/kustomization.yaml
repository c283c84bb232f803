resources: [../base]
patches: [{path: a.yaml}, {path: b.yaml}]
