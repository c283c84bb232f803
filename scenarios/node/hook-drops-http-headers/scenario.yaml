title: An httpGet lifecycle hook is sent without its headers
description: >-
  Hooks and probes share the httpGet type, but the kubelet built a hook's request from the host, the port and the path
  alone. The API accepted httpHeaders and scheme, and nothing said that they were ignored. A shutdown endpoint that
  wanted a header refused the call.
links: [https://github.com/kubernetes/kubernetes/pull/86139]
tags: [kubelet, hooks]
proof: {1.25.3: buggy, 1.29.4: fixed}
requires: {pods: true}
timeout: 40s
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
            # Answers 200, and logs each request's path and its X-Caller header.
            command:
              - sh
              - -c
              - |
                cat > /tmp/answer <<'END'
                #!/bin/sh
                read -r method path rest
                while read -r name value && [ -n "$value" ]; do
                  if [ "$name" = X-Caller: ]; then caller=${value%?}; fi
                done
                echo "$path caller=$caller;" > /proc/1/fd/1
                printf 'HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n'
                END
                chmod +x /tmp/answer
                trap exit TERM
                nc -ll -p 8080 -e /tmp/answer & wait
            readinessProbe:
              httpGet: {path: /probe, port: 8080, httpHeaders: &headers [{name: X-Caller, value: kubelet}]}
              periodSeconds: 1
              timeoutSeconds: 10
  - id: server
    request: GET pod/server
    until: object.status.containerStatuses[0].ready
  - name: "control: a probe sends the header"
    wait:
      - {log: pod/server, that: self.contains("/probe caller=kubelet;")}
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: hooked}
      spec:
        terminationGracePeriodSeconds: 1
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            command: [sh, -c, "trap exit TERM; sleep 600 & wait"]
            lifecycle:
              postStart:
                httpGet: {host: (( server.object.status.podIP )), path: hook, port: 8080, httpHeaders: *headers}
outcomes:
  buggy: {log: pod/server, that: self.contains("/hook caller=;")}
  fixed: {log: pod/server, that: self.contains("/hook caller=kubelet;")}
