configMapGenerator: [{name: logging, literals: [level=info]}]
