title: A server dry run in Helm 4 refuses an object that has only generateName
description: >-
  An object with generateName has no name until the server creates it. `helm template --dry-run=server` needed a name
  for it all the same, and failed on charts that Helm 3 rendered. The report has a Job; any kind shows it.
workaround: Use --dry-run=client.
links:
  - https://github.com/helm/helm/issues/31509
  - https://github.com/helm/helm/pull/31563
tags: [helm, regression]
subject: helm
proof: {4.1.1: buggy, 4.1.3: fixed}
known:
  buggy: [4.0.0, 4.0.5, 4.1.0, 4.1.1]
  fixed: [3.14.4, 3.19.0, 4.1.3, 4.2.0]
timeout: 2m
steps:
  - {id: client, run: helm template demo ./chart --dry-run=client, may_fail: true}
  - name: this Helm's --dry-run takes a mode
    wait: '!client.stderr.contains("invalid argument")'
    otherwise: skip
  - {name: "control: a client dry run renders the chart", wait: 'client.stdout.contains("generateName: memo-")'}
  - {id: server, run: helm template demo ./chart --dry-run=server, may_fail: true}
outcomes:
  buggy:
    - that: server.exit == 1 && server.stderr.contains("resource name may not be empty")
  fixed:
    - that: 'server.exit == 0 && server.stdout.contains("generateName: memo-")'
