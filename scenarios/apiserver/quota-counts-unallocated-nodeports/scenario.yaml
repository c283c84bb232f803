title: A quota charges a LoadBalancer Service for node ports that it does not allocate
description: >-
  With allocateLoadBalancerNodePorts set to false, a LoadBalancer Service takes no node ports. The quota counted one for
  each of its ports anyway, and refused it where none were allowed.
workaround: Raise services.nodeports in the quota.
links: [https://github.com/kubernetes/kubernetes/pull/97451]
tags: [services, quota]
proof: {1.20.3: buggy, 1.21.0: fixed}
known:
  buggy: [1.20.3]
  fixed: [">=1.21"]
requires: {kubernetes: ">=1.20"}
cluster:
  feature_gates: {ServiceLBNodePortControl: ">=1.20,<1.22"}
steps:
  - create: {apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {services.nodeports: "0"}}}
  - wait: {get: resourcequota/none, like: {status: {used: {services.nodeports: "0"}}}}
  - name: "control: the quota refuses a NodePort Service"
    create: {apiVersion: v1, kind: Service, metadata: {name: control}, spec: {type: NodePort, ports: [{port: 80}]}}
    dry_run: true
    until: self.code == 403 && self.message.contains("exceeded quota")
  - id: sent
    create:
      apiVersion: v1
      kind: Service
      metadata: {name: balanced}
      spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80}]}
    dry_run: true  # so that no cloud builds a load balancer
    may_fail: true
outcomes:
  buggy:
    - that: sent.code == 403 && sent.message.matches("exceeded quota.*services.nodeports=1")
  fixed:
    - that: sent.code == 201 && sent.object.spec.allocateLoadBalancerNodePorts == false
