configMapGenerator: [{name: stays}, {name: goes-a}, {name: goes-b}]
generatorOptions: {disableNameSuffixHash: true}
