title: A restart of kube-proxy forgets every UDP flow to a Service
description: >-
  kube-proxy cleared a Service's UDP flows when the Service gained its first endpoint, and at start-up every Service
  looked like that. Each restart or upgrade therefore lost the replies that were on their way, and could move sessions
  such as QUIC's to another pod. The scenario reads the node's table of flows.
links: [https://github.com/kubernetes/kubernetes/issues/122740, https://github.com/kubernetes/kubernetes/pull/127318]
tags: [kube-proxy, services, udp, restart]
proof: {1.31.4: buggy, 1.32.3: fixed}
requires: {pods: true}
cluster: {exclusive: true}
timeout: 1m
steps:
  - id: service
    create:
      apiVersion: v1
      kind: Service
      metadata: {name: server}
      spec: {selector: {app: server}, ports: [{name: udp, port: 14001, protocol: UDP}, {name: tcp, port: 8080}]}
  - create:
      - apiVersion: v1
        kind: Pod
        metadata: {name: server, labels: {app: server}}
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: main
              image: busybox
              imagePullPolicy: IfNotPresent
              command: [sh, -c, "trap exit TERM; nc -ll -p 8080 -e echo hello & wait"]
      - apiVersion: v1
        kind: Pod
        metadata: {name: client}
        spec:
          hostNetwork: true  # to see the node's flows
          terminationGracePeriodSeconds: 1
          containers:
            - name: main
              image: busybox
              imagePullPolicy: IfNotPresent
              command: [sh, -c, "trap exit TERM; sleep 600 & wait"]
  - wait:
      - {get: pods, that: 'size(items) == 2 && items.all(p, p.status.phase == "Running" && has(p.status.podIP))'}
  - {id: server, request: GET pod/server}
  - {name: the kernel lists its flows, run: kubectl exec client -- ls /proc/net/nf_conntrack, otherwise: skip}
  - name: kube-proxy has written the Service's rules
    run: [kubectl, exec, client, --, nc, -w, "1", (( service.object.spec.clusterIP )), "8080"]
    may_fail: true
    until: stdout.contains("hello")
  - name: start one flow through the Service, and one straight to the pod
    run:
      - kubectl
      - exec
      - client
      - --
      - sh
      - -c
      - 'timeout 1 tftp -g -r x $1 14002 & sleep 0.2; timeout 1 tftp -g -r x $0 14001; wait; cat /proc/net/nf_conntrack'
      - (( service.object.spec.clusterIP ))
      - (( server.object.status.podIP ))
    until: stdout.contains("dport=14001 ") && stdout.contains("dport=14002 ")
  - restart: kube-proxy
  - {id: flows, run: kubectl exec client -- cat /proc/net/nf_conntrack}
  - name: "control: the flow that passes no Service has not expired"
    wait: flows.stdout.contains("dport=14002 ")
outcomes:
  buggy: '!flows.stdout.contains("dport=14001 ")'
  fixed: flows.stdout.contains("dport=14001 ")
