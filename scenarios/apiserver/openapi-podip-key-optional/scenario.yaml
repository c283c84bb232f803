title: The published schema leaves the key of a pod's podIPs list optional
description: >-
  In 1.30 podIPs became a list keyed by ip, while ip was neither required nor defaulted. A CRD may not have such a
  list, so CRDs that were generated from these types and embed a pod's status could not be installed.
links: [https://github.com/kubernetes/kubernetes/issues/124900, https://github.com/kubernetes/kubernetes/pull/126057]
tags: [regression, crds, openapi]
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  buggy: [1.30.3]
  fixed: [">=1.31"]
requires: {kubernetes: ">=1.30"}
steps:
  - {id: explain, run: kubectl explain pod.status.podIPs}
outcomes:
  buggy: explain.stdout.contains("ip\t<string>\n")
  fixed: explain.stdout.contains("ip\t<string> -required-")
