title: A deleted Service keeps its node port if its last finalizer is removed through the status
description: >-
  Controllers often remove their finalizer in a write to the status subresource. That deleted the Service without the
  step that releases its cluster IP and node ports. A replacement that asked for the same port was refused until a
  periodic repair found the leak.
links: [https://github.com/kubernetes/kubernetes/pull/120623]
tags: [services, status]
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  fixed: [">=1.29"]
steps:
  - id: old
    create:
      apiVersion: v1
      kind: Service
      metadata: {name: old, finalizers: [kuberepro.invalid/balancer]}
      spec: {type: NodePort, ports: [{port: 80}]}
  - delete: service/old
  - {patch: service/old, subresource: status, with: {metadata: {finalizers: null}}}
  - {name: "control: the Service is gone", wait: {get: service/old, absent: true}}
  - id: replacement
    create:
      apiVersion: v1
      kind: Service
      metadata: {name: new}
      spec: {type: NodePort, ports: [{port: 80, nodePort: "(( int(old.object.spec.ports[0].nodePort) ))"}]}
    may_fail: true
outcomes:
  buggy: replacement.code == 422 && replacement.message.contains("port is already allocated")
  fixed: replacement.code == 201 && replacement.object.spec.ports[0].nodePort == old.object.spec.ports[0].nodePort
