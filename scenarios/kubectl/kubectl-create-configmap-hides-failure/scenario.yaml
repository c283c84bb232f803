title: kubectl create configmap exits 0 when it cannot read its file
description: >-
  A rewrite of the command dropped any error from putting the ConfigMap together. Given a file that does not exist,
  kubectl printed nothing, created nothing and reported success, so a script went on without its configuration.
links: [https://github.com/kubernetes/kubernetes/pull/101780]
tags: [regression]
subject: kubectl
proof: {1.21.0: buggy, 1.22.4: fixed}
known:
  fixed: [">=1.22"]
steps:
  - {name: "control: a file that exists is read", run: kubectl create configmap found --from-file=app.conf}
  - wait: {get: configmap/found, like: {data: {app.conf: "level = info\n"}}}
  - {id: made, run: kubectl create configmap lost --from-file=missing.conf, may_fail: true}
  - {name: "control: nothing was created", wait: {get: configmap/lost, absent: true}}
outcomes:
  buggy: made.exit == 0 && made.stdout == ""
  fixed: made.exit == 1 && made.stderr.contains("error reading missing.conf")
