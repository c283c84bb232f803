title: A bundle whose ClusterServiceVersion has no apiVersion fails with an error about a service account
description: >-
  OLM accepted a bundle whose ClusterServiceVersion lacked its apiVersion, and began to install it. The plan then
  failed with a message that pointed at another object. The fix refuses the bundle when it is unpacked, and says what is
  missing.
links:
  - https://bugzilla.redhat.com/show_bug.cgi?id=1982737
  - https://github.com/operator-framework/operator-lifecycle-manager/pull/2673
tags: [olm]
subject: olm
proof: {0.21.1: buggy, 0.23.0: fixed}
# An older server drops the Job's seccompProfile, so OLM 0.23 keeps replacing the Job.
requires: {real_subject: true, kubernetes: ">=1.19", no_kubelet: true}
steps:
  - use: ../shared/operator-group.yaml
  - use: ../shared/bundle-plan.yaml
  - {id: pods, request: GET pods, until: size(self.object.items) == 1}
  - name: do the Job's work, which is to copy the bundle into a ConfigMap
    patch: (( "configmap/" + pods.object.items[0].metadata.ownerReferences[0].name ))
    with:
      data:
        csv.yaml: |
          kind: ClusterServiceVersion
          metadata: {name: gadgets.v1}
          spec:
            displayName: Gadgets
            version: 1.0.0
            installModes: [{type: AllNamespaces, supported: true}]
            install:
              strategy: deployment
              spec:
                deployments: []
                permissions:
                  - serviceAccountName: gadgets
                    rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
  - patch: (( "pod/" + pods.object.items[0].metadata.name ))
    subresource: status
    with: {status: {phase: Succeeded}}
  - wait: {get: jobs, like: {status: {conditions: [{type: Complete, status: "True"}]}}}
  - name: make OLM look at the plan again
    patch: installplan/plan
    with: {metadata: {annotations: {example.com/touched: "yes"}}}
outcomes:
  buggy:
    - get: installplan/plan
      that: self.status.message.matches("ServiceAccount .* is invalid.*ownerReferences.apiVersion")
  fixed:
    - get: installplan/plan
      like: {status: {phase: Failed, conditions: [{type: Installed, message: bundle CSV gadgets.v1 missing APIVersion}]}}
