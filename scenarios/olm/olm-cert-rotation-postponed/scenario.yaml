title: Reinstalling an operator postpones the rotation of a certificate that was not renewed
description: >-
  OLM renews a webhook's certificate at the time in the ClusterServiceVersion's certsRotateAt. Whenever it repaired an
  operator, it kept the certificate but set that time to two years from then. The certificate could therefore expire
  long before OLM meant to replace it.
links:
  - https://bugzilla.redhat.com/show_bug.cgi?id=2020484
  - https://github.com/operator-framework/operator-lifecycle-manager/pull/2752
tags: [olm, webhooks]
subject: olm
proof: {0.21.1: buggy, 0.23.0: fixed}
requires: {real_subject: true}
steps:
  - use: ../shared/webhook-operator.yaml
  - id: installed
    request: GET clusterserviceversion/gadgets.v1
    until: self.object.status.phase == "Succeeded" && has(self.object.status.certsRotateAt)
  - {id: certificate, request: GET secret/gadgets-service-cert}
  - sleep: 2s  # the times are in whole seconds
  - {id: old, request: GET deployment/gadgets}
  - delete: deployment/gadgets
  - name: OLM installs the operator again, with the same certificate
    wait:
      - {get: deployment/gadgets, that: self.metadata.uid != old.object.metadata.uid}
      - get: clusterserviceversion/gadgets.v1
        that: >-
          self.status.phase == "Succeeded" && self.status.conditions.exists(c, c.phase == "InstallReady" &&
          timestamp(c.lastTransitionTime) > timestamp(installed.object.status.lastTransitionTime))
      - {get: secret/gadgets-service-cert, that: self.data == certificate.object.data}
outcomes:
  buggy:
    - get: clusterserviceversion/gadgets.v1
      that: timestamp(self.status.certsRotateAt) > timestamp(installed.object.status.certsRotateAt)
  fixed:
    - get: clusterserviceversion/gadgets.v1
      that: self.status.certsRotateAt == installed.object.status.certsRotateAt
