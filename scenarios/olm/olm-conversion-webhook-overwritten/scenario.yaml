title: A conversion webhook that is overwritten during an installation is never set right
description: >-
  OLM points a CRD's conversion webhook at the Service that it made, and adds the certificate authority. If the
  bundle's own copy of the CRD was then written over it, OLM took the bundle's placeholder for a working webhook,
  although it had no authority. The CRD kept a Service that did not exist while OLM waited for the operator to start.
links:
  - https://issues.redhat.com/browse/OCPBUGS-4991
  - https://github.com/operator-framework/operator-lifecycle-manager/pull/2912
tags: [olm, webhooks]
subject: olm
proof: {0.23.0: buggy, 0.26.0: fixed}
requires: {real_subject: true}
steps:
  # The pod never becomes ready, like that of an operator which cannot read its own kinds.
  - use: ../shared/webhook-operator.yaml
    with: {replicas: 1}
  - wait: {get: clusterserviceversion/gadgets.v1, like: {status: {phase: Installing, reason: InstallWaiting}}}
  - name: the bundle's settings replace OLM's
    id: overwrite
    patch: crd/gadgets.olm.example.com
    with:
      spec: {conversion: {webhook: {clientConfig: {caBundle: null, service: {name: webhook-service, namespace: system}}}}}
  - wait: '!has(overwrite.object.spec.conversion.webhook.clientConfig.caBundle)'
  - name: make OLM look at the operator again
    patch: clusterserviceversion/gadgets.v1
    with: {metadata: {annotations: {example.com/touched: "yes"}}}
outcomes:
  buggy:
    - get: crd/gadgets.olm.example.com
      like: {spec: {conversion: {webhook: {clientConfig: {service: {name: webhook-service, namespace: system}}}}}}
      for: 8s
    - {get: clusterserviceversion/gadgets.v1, like: {status: {phase: Installing, reason: InstallWaiting}}}
  fixed:
    - get: crd/gadgets.olm.example.com
      like: {spec: {conversion: {webhook: {clientConfig: {service: {name: gadgets-service, namespace: (( ns ))}}}}}}
      that: has(self.spec.conversion.webhook.clientConfig.caBundle)
