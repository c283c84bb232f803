title: kubectl get --raw ignores the path in the server's address
description: >-
  A gateway in front of several clusters tells them apart by a path, which is part of the server's address in the
  kubeconfig. With --raw, kubectl replaced that path instead of adding to it, so the request went to the gateway's
  root and never reached the chosen cluster.
links: [https://github.com/kubernetes/kubernetes/pull/131165]
tags: [get]
subject: kubectl
proof: {1.33.4: buggy, 1.34.0: fixed}
known:
  fixed: [">=1.34"]
steps:
  - id: gateway
    serve:
      replies:
        - {path: /clusters/staging/version, body: {major: "1", minor: "33", gitVersion: v1.33.0-staging}}
        - {path: /clusters/staging/livez, body: staging is alive}
  - {id: version, run: [kubectl, --server, '(( gateway.url + "/clusters/staging" ))', version]}
  - {name: "control: another command keeps the path", wait: version.stdout.contains("v1.33.0-staging")}
  - id: answer
    run: [kubectl, --server, '(( gateway.url + "/clusters/staging" ))', get, --raw, /livez, -v=6]
    may_fail: true
outcomes:
  # At -v=6, kubectl logs the address that it asked for.
  buggy: answer.exit != 0 && answer.stderr.matches("http://[^/ ]+/livez.*404 Not Found")
  fixed: answer.exit == 0 && answer.stdout == "staging is alive"
