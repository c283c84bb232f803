title: A container cannot be created if a Secret in its environment is not UTF-8
description: >-
  From 1.34 on, the kubelet talked to the runtime through a protobuf library that checks strings for valid UTF-8. A Secret
  may hold any bytes, so pods that had always taken a random key as a variable stopped starting when their node was
  upgraded. The fix came after the pinned releases of 1.34, so the fixed side here is the release before the regression.
links: [https://github.com/kubernetes/kubernetes/issues/139132, https://github.com/kubernetes/kubernetes/pull/139168]
tags: [kubelet, secrets, regression]
proof: {1.33.4: fixed, 1.34.3: buggy}
requires: {pods: true}
timeout: 1m
steps:
  - create:
      - {apiVersion: v1, kind: Secret, metadata: {name: key}, data: {key: a2V5//79}}  # "key", then FF FE FD
      - apiVersion: v1
        kind: Pod
        metadata: {name: reader}
        spec:
          restartPolicy: Never
          volumes: [{name: key, secret: {secretName: key}}]
          containers:
            - name: file
              image: busybox
              imagePullPolicy: IfNotPresent
              command: [sh, -c, "od -An -tx1 /key/key | grep -q '6b 65 79 ff fe fd'"]
              volumeMounts: [{name: key, mountPath: /key}]
            - name: variable
              image: busybox
              imagePullPolicy: IfNotPresent
              # The runtime may replace the bytes that are not UTF-8, so only the others are compared.
              command: [sh, -c, "case $KEY in key?*) ;; *) exit 1 ;; esac"]
              env: [{name: KEY, valueFrom: {secretKeyRef: {name: key, key: key}}}]
  - name: "control: as a file, the same Secret arrives"
    wait:
      - {get: pod/reader, like: {status: {containerStatuses: [{name: file, state: {terminated: {exitCode: 0}}}]}}}
outcomes:
  buggy:
    - get: pod/reader
      that: >-
        self.status.containerStatuses.exists(c, c.name == "variable" && has(c.state.waiting)
          && c.state.waiting.reason == "CreateContainerError" && c.state.waiting.message.contains("invalid UTF-8"))
  fixed:
    - {get: pod/reader, like: {status: {phase: Succeeded}}}
