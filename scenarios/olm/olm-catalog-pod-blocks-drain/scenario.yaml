title: A catalog's pod stops kubectl from draining its node
description: >-
  OLM runs each catalog as a bare pod, and makes it again if it is deleted. The pod's owner reference did not mark the
  CatalogSource as its controller, so kubectl took it for a pod that nothing would replace, and refused to drain the node.
links:
  - https://github.com/operator-framework/operator-lifecycle-manager/issues/1514
  - https://github.com/operator-framework/operator-lifecycle-manager/pull/2928
tags: [olm]
subject: olm
proof: {0.23.0: buggy, 0.26.0: fixed}
requires: {real_subject: true, kubernetes: ">=1.18"}  # an older kubectl has no --dry-run=client
cluster: {nodes: 1}
steps:
  - use: ../shared/image-catalog.yaml
  - {id: pods, request: GET pods, until: 'has(self.object.items[0].spec.nodeName)'}
  - id: drain
    may_fail: true
    run:
      - kubectl
      - drain
      - (( pods.object.items[0].spec.nodeName ))
      - --pod-selector=olm.catalogSource=catalog
      - --dry-run=client
outcomes:
  buggy:
    - drain.exit == 1
    - drain.stderr.matches("cannot delete .*Pods (not managed by|(that )?declare no controller).*/catalog-")
  fixed:
    - drain.exit == 0 && drain.stdout.contains("drained")
    - get: pods
      like: {metadata: {ownerReferences: [{kind: CatalogSource, name: catalog, controller: true}]}}
