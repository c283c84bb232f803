title: The Job that unpacks a bundle always pulls its image, even one that is named by digest
description: >-
  OLM unpacks an operator's bundle with a Job, and gave the bundle's container the pull policy Always. An image that is
  named by digest cannot change, yet the node had to ask the registry for it. A cluster whose nodes had the image but
  could not reach the registry could not install the operator.
links:
  - https://issues.redhat.com/browse/OCPBUGS-4955
  - https://github.com/operator-framework/operator-lifecycle-manager/pull/2908
tags: [olm]
subject: olm
proof: {0.21.1: buggy, 0.23.0: fixed}
# An older server drops the Job's seccompProfile, so OLM 0.23 keeps replacing the Job.
requires: {real_subject: true, kubernetes: ">=1.19"}
steps:
  - use: ../shared/operator-group.yaml
  - use: ../shared/bundle-plan.yaml
    with: {name: by-tag, image: "none.invalid/bundle:v1"}
  - name: "control: an image that is named by tag is always pulled"
    wait:
      get: jobs
      like: {spec: {template: {spec: {initContainers: [{image: "none.invalid/bundle:v1", imagePullPolicy: Always}]}}}}
  - use: ../shared/bundle-plan.yaml
    with:
      name: by-digest
      image: &digest none.invalid/bundle@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
outcomes:
  buggy:
    - get: jobs
      like: {spec: {template: {spec: {initContainers: [{image: *digest, imagePullPolicy: Always}]}}}}
  fixed:
    - get: jobs
      like: {spec: {template: {spec: {initContainers: [{image: *digest, imagePullPolicy: IfNotPresent}]}}}}
