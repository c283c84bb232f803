bases: [worker]
configMapGenerator: [{name: settings, literals: [level=info]}]
