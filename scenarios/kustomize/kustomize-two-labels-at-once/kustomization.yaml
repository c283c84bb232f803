configMapGenerator: [{name: settings}]
