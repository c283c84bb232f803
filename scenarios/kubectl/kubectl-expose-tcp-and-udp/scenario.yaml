title: kubectl expose loses a protocol when a container has one port for both TCP and UDP
description: >-
  kubectl kept one protocol for each port number. For a DNS server, which listens on port 53 with both, it built a
  Service with the same port twice, and the API server refused that as a duplicate.
links: [https://github.com/kubernetes/kubernetes/pull/114909]
tags: [services, udp]
subject: kubectl
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  fixed: [">=1.28"]
steps:
  - create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: dns}
      spec:
        replicas: 0
        selector: {matchLabels: {app: dns}}
        template:
          metadata: {labels: {app: dns}}
          spec:
            containers:
              - name: app
                image: registry.invalid/dns
                ports: [{containerPort: 53, protocol: TCP}, {containerPort: 53, protocol: UDP}]
  - {id: exposed, run: kubectl expose deployment dns -o json, may_fail: true}
outcomes:
  buggy:
    - that: 'exposed.exit == 1 && exposed.stderr.contains("spec.ports[1]: Duplicate value")'
  fixed:
    - like: {exposed: {exit: 0, json: {spec: {ports: [{port: 53, protocol: TCP}, {port: 53, protocol: UDP}]}}}}
