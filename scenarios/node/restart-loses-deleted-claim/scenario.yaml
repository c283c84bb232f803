title: After a kubelet restart, a running pod is denied a claim that is being deleted
description: >-
  A claim that is deleted while a pod uses it stays until that pod is gone. But a kubelet that started in the meantime
  refused to look at such a claim, and no longer counted the volume as the pod's. A container that exited after that
  was never started again.
links: [https://github.com/kubernetes/kubernetes/pull/130335]
tags: [kubelet, volumes, storage, restart]
proof: {1.32.3: buggy, 1.33.4: fixed}
requires: {pods: true}
cluster: {exclusive: true}
timeout: 40s
steps:
  - create:
      - apiVersion: v1
        kind: PersistentVolume
        metadata: {name: data}
        spec:
          capacity: {storage: 1Mi}
          accessModes: [ReadWriteOnce]
          local: {path: /tmp}
          nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: Exists}]}]}}
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: data}
        spec: {storageClassName: "", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}
  - wait:
      - {get: persistentvolumeclaim/data, like: {status: {phase: Bound}}}
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: database}
      spec:
        terminationGracePeriodSeconds: 1
        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            command: [sh, -c, "trap exit TERM; echo row >> /data/$NS; echo rows=`wc -l < /data/$NS`; until [ -e /quit ]; do sleep 0.2; done"]
            env: [{name: NS, value: (( ns ))}]
            volumeMounts: [{name: data, mountPath: /data}]
  - wait:
      - {get: pod/database, like: {status: {phase: Running}}}
  - delete: persistentvolumeclaim/data
  - restart: kubelet
  - name: the container exits, and so needs its volume again
    run: kubectl exec database -- touch /quit
    may_fail: true
    until: exit in [0, 137]
outcomes:
  buggy:
    - {get: events, that: 'items.exists(e, e.reason == "FailedMount" && e.message.contains("PVC is being deleted"))'}
    - {get: pod/database, that: "has(self.status.containerStatuses[0].state.terminated)", for: 3s}
  fixed:
    - {log: pod/database, that: self.contains("rows=2")}
