title: A NodePort Service cannot be turned into a ClusterIP one with kubectl apply
description: >-
  The server gives a NodePort Service a port that the manifest never named. When the manifest's type changed to
  ClusterIP, that port stayed on the object, and the server refused the change because of its own value. Taking a
  Service off the nodes' network needed an edit by hand, or a new Service.
links:
  - https://github.com/kubernetes/kubectl/issues/221
  - https://github.com/kubernetes/kubernetes/pull/95196
tags: [services, apply, validation]
proof: {1.18.8: buggy, 1.20.3: fixed}
known:
  fixed: [">=1.20"]
steps:
  - run: kubectl apply --validate=false -f exposed.yaml
  - name: "control: a node port was allocated"
    wait: {get: service/till, that: "self.spec.ports[0].nodePort > 0"}
  - {id: change, run: kubectl apply --validate=false -f internal.yaml, may_fail: true}
outcomes:
  buggy:
    - that: 'change.exit == 1 && change.stderr.contains("nodePort: Forbidden")'
  fixed:
    - get: service/till
      that: self.spec.type == "ClusterIP" && !has(self.spec.ports[0].nodePort)
