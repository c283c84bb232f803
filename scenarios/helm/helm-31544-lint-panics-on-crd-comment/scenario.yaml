title: helm lint crashes on a CRD file that starts with a comment
description: >-
  Helm 4 added a check of the files in a chart's crds folder. A comment above the first separator is an empty YAML
  document, and the check crashed on it. Charts that ship CRDs with a licence header could no longer pass their lint.
links:
  - https://github.com/helm/helm/issues/31544
  - https://github.com/helm/helm/pull/31546
tags: [helm, crd, panic, regression]
subject: helm
proof: {4.0.1: buggy, 4.0.2: fixed}
steps:
  - {id: lint, run: helm lint ./chart, may_fail: true}
outcomes:
  buggy: lint.exit == 2 && lint.stderr.contains("nil pointer") && lint.stderr.contains("rules/crds.go")
  fixed: lint.exit == 0 && lint.stdout.contains("1 chart(s) linted, 0 chart(s) failed")
