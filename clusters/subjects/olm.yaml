kind: controller
description: Operator Lifecycle Manager. A build is an image, a folder with `catalog` and `olm`, or `catalog` alone.
image: (( "quay.io/operator-framework/olm:v" + build.version ))
processes:  # their /healthz answers 200 from the start, so their logs say when they are ready
  catalog: {executable: /bin/catalog, ready: starting workers}
  olm-operator: {executable: /bin/olm, ready: Starting workers}
crds: crds/olm.yaml
scaffolding: [operatorgroup-status]
stand_ins:
  prebug: {model: olm, replaces: 0.21.2}
  buggy: {model: olm, replaces: 0.22.0}
  fixed: {model: olm, replaces: 0.23.1}
  latest: {model: olm, replaces: 0.46.0}
release:
  # Not the quickstart manifests in the git tags: up to v0.23.1 they all name the image of 0.18.3.
  manifests:
    - (( "https://github.com/operator-framework/operator-lifecycle-manager/releases/download/v" + build.version + "/crds.yaml" ))
    - (( "https://github.com/operator-framework/operator-lifecycle-manager/releases/download/v" + build.version + "/olm.yaml" ))
  # OLM publishes no checksums. These are of the copies in operator-sdk v1.28.0.
  sha256:
    0.22.0:
      - d5728bf598580134409aa08ba60524ecefc4838c714b195e06eeaa3b2760af02
      - 5ae38b0d32d8fff98ccd1af09ea17b08b18b3db1accc8349914b0ea7a0d59542
    0.23.1:
      - d5336ff6da24b317aba9fa201196764557c09697c3e24c127c7ce9ece12d9368
      - 357ef4acd2271f55ebf49c1e80dc4c83d07dd244fff4f95726b04476c925f796
  # These manifests name the digest of the amd64 image, not that of the index for all platforms (OLM issues 2786, 2861).
  platforms:
    0.21.2: [linux/amd64]
    0.22.0: [linux/amd64]
deployments:
  - olm/olm-operator
  - olm/catalog-operator
  - openshift-operator-lifecycle-manager/olm-operator
  - openshift-operator-lifecycle-manager/catalog-operator
