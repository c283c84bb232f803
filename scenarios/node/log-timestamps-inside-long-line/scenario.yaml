title: With --timestamps, a long log line has timestamps in its middle
description: >-
  The runtime stores a long line in pieces of 16 KiB. The kubelet joined them again, but put a timestamp before each
  piece. A long JSON record came out corrupted for any collector that asks for timestamps.
workaround: Read the log without timestamps.
links: [https://github.com/kubernetes/kubernetes/pull/113481]
tags: [kubelet, logs]
proof: {1.25.3: buggy, 1.29.4: fixed}
requires: {pods: true}
timeout: 40s
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: writer}
      spec:
        restartPolicy: Never
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            command: [sh, -c, "printf '<%20000s>\\n' '' | tr ' ' x"]
  - wait:
      - {get: pod/writer, like: {status: {phase: Succeeded}}}
  - name: "control: without timestamps, the line is whole"
    run: kubectl logs writer
    until: stdout.matches(r"^<x+>\n$") && size(stdout) == 20003
  - {id: log, run: kubectl logs writer --timestamps}
outcomes:
  buggy: log.stdout.matches(r"^\S+ <x+\d{4}-\d\d-\d\dT\S+ x+>\n$")
  fixed: log.stdout.matches(r"^\S+ <x+>\n$")
