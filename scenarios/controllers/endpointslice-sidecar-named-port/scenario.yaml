title: EndpointSlices leave out the named ports of sidecar containers
description: >-
  To resolve a Service's named targetPort, the controller searched only a pod's ordinary containers. A port that
  belongs to a sidecar, which is an init container that keeps running, got no endpoint and so no traffic.
workaround: Give targetPort as a number.
links: [https://github.com/kubernetes/kubernetes/pull/128850]
tags: [services, sidecars]
proof: {1.32.3: buggy, 1.33.2: fixed}
known:
  buggy: [1.29.4, 1.30.3, 1.31.4, 1.32.2, 1.32.3]
  fixed: [">=1.33"]
requires: {kubernetes: ">=1.29", no_kubelet: true}  # sidecars
cluster: {nodes: 1}
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {app: web}}
      spec:
        nodeName: (( cluster.nodes[0] ))
        containers: [{name: app, image: registry.invalid/app, ports: [{name: main, containerPort: 80}]}]
        initContainers:
          - name: proxy
            image: registry.invalid/proxy
            restartPolicy: Always
            ports: [{name: side, containerPort: 81}]
  - patch: pod/web
    subresource: status
    with:
      status:
        phase: Running
        podIP: 10.244.0.9
        podIPs: [{ip: 10.244.0.9}]
        conditions: [{type: Ready, status: "True"}]
  - create:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{name: main, port: 80, targetPort: main}, {name: side, port: 81, targetPort: side}]
outcomes:
  buggy:
    - get: endpointslices
      that: items.exists(slice, slice.ports.map(port, port.name) == ["main"])
  fixed:
    - get: endpointslices
      like: {ports: [{name: main, port: 80}, {name: side, port: 81}], endpoints: [{addresses: [10.244.0.9]}]}
