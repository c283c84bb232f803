title: A patch file that holds only comments fails the build
description: >-
  A patch that is commented out, or that a generator left empty, parses both as a strategic merge patch and as a JSON
  patch, and Kustomize refused it as ambiguous. The first fix only changed the error, because the file was then taken
  for a JSON patch that lacks a target. The second made it a patch that does nothing.
links:
  - https://github.com/kubernetes-sigs/kustomize/pull/5771
  - https://github.com/kubernetes-sigs/kustomize/pull/5990
tags: [kustomize, patch]
subject: kustomize
proof: {5.7.1: buggy, 5.8.1: fixed}
steps:
  - {id: base, name: "control: the base builds", run: kustomize build base}
  - {id: built, run: kustomize build overlay, may_fail: true}
outcomes:
  buggy:
    - that: built.exit == 1
    - any:
        - built.stderr.contains("illegally qualifies as both an SM and JSON patch")
        - built.stderr.contains("must specify a target for JSON patch")
  fixed:
    - that: 'built.exit == 0 && built.stdout == base.stdout && built.stdout.contains("level: info")'
