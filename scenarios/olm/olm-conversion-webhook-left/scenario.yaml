title: Uninstalling an operator leaves its CRD pointing at a conversion webhook that is gone
description: >-
  OLM writes a ClusterServiceVersion's conversion webhook into the CRD, and keeps the CRD when the operator is
  uninstalled. It also kept the webhook, although its Service went with the operator. Whatever needed a conversion
  failed from then on, including a new installation of the operator.
links:
  - https://github.com/operator-framework/operator-lifecycle-manager/issues/2830
  - https://github.com/operator-framework/operator-lifecycle-manager/pull/2832
tags: [olm, webhooks]
subject: olm
proof: {0.21.1: buggy, 0.23.0: fixed}
requires: {real_subject: true}
steps:
  - use: ../shared/webhook-operator.yaml
  - wait: {get: clusterserviceversion/gadgets.v1, like: {status: {phase: Succeeded}}}
  - delete: clusterserviceversion/gadgets.v1
  - name: the webhook's Service goes with the operator
    wait: {get: service/gadgets-service, absent: true}
outcomes:
  buggy:
    - get: crd/gadgets.olm.example.com
      like: {spec: {conversion: {strategy: Webhook, webhook: {clientConfig: {service: {name: gadgets-service}}}}}}
      for: 5s
  fixed:
    - {get: crd/gadgets.olm.example.com, like: {spec: {conversion: {strategy: None}}}}
