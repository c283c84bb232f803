title: A UDP flow goes on reaching a Service's last endpoint after it is removed
description: >-
  From 1.32 on, kube-proxy skipped Services with no endpoints when it cleared stale flows. A client that kept sending
  from one socket was never refused, and its datagrams went to the old pod's address for as long as it liked. The fix
  came after the pinned releases, so the fixed side here is the release before the regression.
links: [https://github.com/kubernetes/kubernetes/issues/139628, https://github.com/kubernetes/kubernetes/pull/139629]
tags: [kube-proxy, services, udp, regression]
proof: {1.31.4: fixed, 1.34.3: buggy}
requires: {pods: true}
timeout: 1m
steps:
  - id: service
    create:
      apiVersion: v1
      kind: Service
      metadata: {name: stats}
      spec: {selector: {app: stats}, ports: [{name: udp, port: 8125, protocol: UDP}, {name: tcp, port: 8080}]}
  - create:
      - apiVersion: v1
        kind: Pod
        metadata: {name: receiver, labels: {app: stats}}
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: main
              image: busybox
              imagePullPolicy: IfNotPresent
              # Answers a TCP client with the number of datagrams that the kernel has counted.
              command: [sh, -c, "trap exit TERM; nc -ll -p 8080 -e awk '/^Udp: [0-9]/ {print $3}' /proc/net/snmp & wait"]
  - id: receiver
    request: GET pod/receiver
    until: object.status.containerStatuses[0].ready && has(object.status.podIP)
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: sender}
      spec:
        terminationGracePeriodSeconds: 1
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            env:
              - {name: SERVICE, value: (( service.object.spec.clusterIP ))}
              - {name: POD, value: (( receiver.object.status.podIP ))}
            command:
              - sh
              - -c
              - |
                trap exit TERM
                count() { nc -w 1 $1 8080 < /dev/null; }
                until count $SERVICE; do sleep 0.2; done
                syslogd -n -R $SERVICE:8125 &  # one socket, so one flow
                while sleep 0.3; do
                  before=`count $POD` || continue
                  logger hello
                  sleep 0.2
                  after=`count $POD` || continue
                  if [ "$after" -gt "$before" ]; then udp=arrives; else udp=stopped; fi
                  if count $SERVICE > /dev/null 2>&1; then tcp=open; else tcp=closed; fi
                  echo "udp=$udp tcp=$tcp"
                done
  - name: "control: the flow reaches the endpoint"
    wait:
      - {log: pod/sender, that: self.contains("udp=arrives tcp=open")}
  - {patch: pod/receiver, with: {metadata: {labels: {app: retired}}}}
outcomes:
  buggy: {log: pod/sender, that: 'self.matches(r"(udp=arrives tcp=closed\n){6}")'}
  fixed: {log: pod/sender, that: 'self.matches(r"(udp=stopped tcp=closed\n){3}")'}
