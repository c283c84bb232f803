title: kubectl describe node fails for a user who may not read Leases
description: >-
  The description of a node gained a section on its Lease. If that one read was forbidden, kubectl printed the error
  and nothing about the node.
workaround: Allow the user to get Leases in kube-node-lease.
links: [https://github.com/kubernetes/kubernetes/pull/90469]
tags: [describe, rbac]
subject: kubectl
proof: {1.18.8: buggy, 1.20.3: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8]
  fixed: [">=1.19"]
cluster: {nodes: 1}
steps:
  - create:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: (( ns ))}
        rules: [{apiGroups: [""], resources: [nodes, pods, events], verbs: [get, list]}]
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: (( ns ))}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: (( ns ))}
        subjects: [{kind: User, name: (( ns ))}]
  - name: "control: the user may read the node"
    request: (( "node/" + cluster.nodes[0] ))
    as: (( ns ))
    until: self.code == 200
  - {id: shown, run: [kubectl, --as, (( ns )), describe, node, "(( cluster.nodes[0] ))"], may_fail: true}
outcomes:
  buggy:
    - that: shown.exit == 1 && shown.stderr.matches("leases.*forbidden")
  fixed:
    - that: shown.exit == 0 && shown.stdout.matches("^Name:.*" + cluster.nodes[0])
