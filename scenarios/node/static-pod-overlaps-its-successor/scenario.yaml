title: An edited static pod starts while its old version is still running
description: >-
  An edit gives a static pod a new UID, and the kubelet started that version without waiting for the old one to stop.
  The two then ran side by side on the same host ports and files. Control planes run as static pods, so this could
  disturb an upgrade of etcd or of an API server.
links: [https://github.com/kubernetes/kubernetes/issues/97722, https://github.com/kubernetes/kubernetes/pull/104743]
tags: [kubelet, static-pods, termination]
proof: {1.22.4: buggy, 1.24.3: fixed}
requires: {pods: true}
cluster: {exclusive: true, flags: {kubelet: {pod-manifest-path: /tmp/static, file-check-frequency: 1s}}}
timeout: 1m
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: editor}
      spec:
        terminationGracePeriodSeconds: 1
        volumes:
          - {name: manifests, hostPath: {path: /tmp/static, type: DirectoryOrCreate}}
          - {name: state, hostPath: {path: /tmp/static-state, type: DirectoryOrCreate}}
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            volumeMounts: [{name: manifests, mountPath: /manifests}, {name: state, mountPath: /state}]
            env:
              - name: MANIFEST  # after TERM, the pod writes a line every second for eight seconds
                value: |
                  apiVersion: v1
                  kind: Pod
                  metadata: {name: static, namespace: NAMESPACE}
                  spec:
                    terminationGracePeriodSeconds: 30
                    volumes: [{name: state, hostPath: {path: /tmp/static-state}}]
                    containers:
                      - name: main
                        image: busybox
                        imagePullPolicy: IfNotPresent
                        volumeMounts: [{name: state, mountPath: /state}]
                        command:
                          - sh
                          - -c
                          - |
                            exec >> /state/story
                            trap 'test VERSION = new && exit; for i in `seq 8`; do echo old stops; sleep 1; done; echo old ended; exit' TERM
                            echo VERSION started
                            sleep 600 & wait
              - {name: NS, value: (( ns ))}
            command:
              - sh
              - -c
              - |
                trap 'rm /manifests/static.yaml; exit' TERM
                write() { echo "$MANIFEST" | sed "s/NAMESPACE/$NS/; s/VERSION/$1/" > /manifests/.new; mv /manifests/.new /manifests/static.yaml; }
                : > /state/story
                write old
                until [ -s /state/story ]; do sleep 0.2; done
                write new
                tail -n +1 -f /state/story & wait
outcomes:
  buggy: {log: pod/editor, that: 'self.matches(r"new started\nold (stops|ended)\n")'}
  fixed: {log: pod/editor, that: self.contains("old ended\nnew started\n")}
