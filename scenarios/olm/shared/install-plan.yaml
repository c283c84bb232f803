description: Creates an approved InstallPlan, and writes the status that resolving a Subscription would give it.
params: {name: plan, steps: [], lookups: []}
steps:
  - create:
      apiVersion: operators.coreos.com/v1alpha1
      kind: InstallPlan
      metadata: {name: (( params.name ))}
      spec: {approval: Automatic, approved: true, clusterServiceVersionNames: []}
  - patch: (( "installplan/" + params.name ))
    subresource: status
    with:
      status: {phase: Installing, catalogSources: [], plan: (( params.steps )), bundleLookups: (( params.lookups ))}
