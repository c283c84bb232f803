title: internalTrafficPolicy Local also cuts a node port off from other nodes' pods
description: >-
  kube-proxy kept one list of endpoints for a Service, and narrowed it to its own node's when the internal policy was
  Local. Node ports used that list too, although their policy was Cluster, so they failed on every node without a pod of
  the Service. Here an EndpointSlice says that the pod is on another node.
links: [https://github.com/kubernetes/kubernetes/pull/106497]
tags: [kube-proxy, services]
proof: {1.23.6: buggy, 1.24.3: fixed}
requires: {pods: true, kubernetes: ">=1.22"}  # the policy is on by default
timeout: 1m
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: server}
      spec:
        terminationGracePeriodSeconds: 1
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            command: [sh, -c, "trap exit TERM; nc -ll -p 8080 -e echo hello & wait"]
  - id: server
    request: GET pod/server
    until: object.status.phase == "Running" && has(object.status.podIP)
  - id: local
    create:
      apiVersion: v1
      kind: Service
      metadata: {name: local}
      spec: {type: NodePort, internalTrafficPolicy: Local, externalTrafficPolicy: Cluster, ports: [{port: 8080}]}
  - wait: local.object.spec.internalTrafficPolicy == "Local"
  - id: plain
    create: {apiVersion: v1, kind: Service, metadata: {name: plain}, spec: {type: NodePort, ports: [{port: 8080}]}}
  - name: the plain Service comes last, so kube-proxy knows both once that one answers
    create:
      - apiVersion: discovery.k8s.io/v1
        kind: EndpointSlice
        metadata: {name: local, labels: {kubernetes.io/service-name: local}}
        addressType: IPv4
        ports: &ports [{name: "", port: 8080}]
        endpoints: &remote [{addresses: [(( server.object.status.podIP ))], nodeName: elsewhere, conditions: {ready: true}}]
      - apiVersion: discovery.k8s.io/v1
        kind: EndpointSlice
        metadata: {name: plain, labels: {kubernetes.io/service-name: plain}}
        addressType: IPv4
        ports: *ports
        endpoints: *remote
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: client}
      spec:
        restartPolicy: Never
        terminationGracePeriodSeconds: 1
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            env:
              - {name: NODE, value: (( server.object.status.hostIP ))}
              - {name: PLAIN, value: "(( string(plain.object.spec.ports[0].nodePort) ))"}
              - {name: LOCAL, value: "(( string(local.object.spec.ports[0].nodePort) ))"}
            command: [sh, -c, "until nc -w 2 $NODE $PLAIN; do sleep 0.2; done; echo local: `nc -w 5 $NODE $LOCAL 2>&1`"]
outcomes:
  buggy: {log: pod/client, that: 'self.matches(r"hello\nlocal: .*(Connection refused|timed out)")'}
  fixed: {log: pod/client, that: 'self.contains("hello\nlocal: hello")'}
