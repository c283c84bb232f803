title: kubectl refuses a YAML manifest that begins with a brace
description: >-
  kubectl chose between JSON and YAML by a file's first character. Valid YAML in flow style starts as JSON does, and was
  refused with a JSON syntax error.
workaround: Start the file with a line of three dashes.
links: [https://github.com/kubernetes/kubernetes/pull/130666]
tags: [manifests]
subject: kubectl
proof: {1.32.3: buggy, 1.33.2: fixed}
known:
  buggy: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4,
    1.30.3, 1.31.4, 1.32.2, 1.32.3,
  ]
  fixed: [">=1.33"]
steps:
  - name: "control: after a document marker, the same YAML is accepted"
    run: kubectl create --validate=false -f marked.yaml
  - {id: made, run: kubectl create --validate=false -f flow.yaml, may_fail: true}
outcomes:
  buggy:
    - that: made.exit == 1 && made.stderr.contains("invalid character 'a'")
  fixed:
    - that: made.exit == 0 && made.stdout.contains("configmap/flow created")
