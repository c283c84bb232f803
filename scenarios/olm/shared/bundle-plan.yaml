description: Makes an InstallPlan for a bundle image, and waits for the Job that is to unpack it.
params: {name: plan, image: none.invalid/bundle}
steps:
  # It only has to exist. With neither an image nor an address, OLM starts no pod for it and connects to nothing.
  - apply:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata: {name: bundles}
      spec: {sourceType: grpc}
  - wait: {get: catalogsource/bundles, that: has(self.status.reason)}
  - use: install-plan.yaml
    with:
      name: (( params.name ))
      lookups:
        - path: (( params.image ))
          identifier: (( params.name ))
          replaces: ""
          catalogSourceRef: {name: bundles, namespace: (( ns ))}
          conditions:
            - {type: BundleLookupNotPersisted, status: "True"}
            - {type: BundleLookupPending, status: "True"}
  - wait:
      get: jobs
      like: {spec: {template: {spec: {initContainers: [{name: pull, image: (( params.image ))}]}}}}
