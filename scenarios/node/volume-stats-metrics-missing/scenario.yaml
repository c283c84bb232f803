title: The kubelet's metrics say nothing about how full a claim is
description: >-
  The kubelet registered its metrics in two places, and only the first registration counted. The collector for volumes
  was in the second. Every kubelet_volume_stats series disappeared, and with them the alerts on disks that fill up.
workaround: Read the node's /stats/summary, which still has the numbers.
links: [https://github.com/kubernetes/kubernetes/pull/133890]
tags: [kubelet, volumes, storage, metrics, regression]
proof: {1.34.0: buggy, 1.34.3: fixed}
requires: {pods: true}
cluster: {nodes: 1, flags: {kubelet: {volume-stats-agg-period: 1s}}}  # the default is a minute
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
            command: [sh, -c, "trap exit TERM; sleep 600 & wait"]
            volumeMounts: [{name: data, mountPath: /data}]
  - name: "control: the kubelet has measured the claim"
    request: {path: '(( "/api/v1/nodes/" + cluster.nodes[0] + "/proxy/stats/summary" ))'}
    may_fail: true
    until: body.contains("pvcRef")
outcomes:
  buggy:
    - {metrics: kubelet, like: {name: kubelet_node_name}}
    - {metrics: kubelet, like: {name: kubelet_volume_stats_used_bytes}, absent: true, for: 2s}
  fixed:
    - {metrics: kubelet, like: {name: kubelet_volume_stats_used_bytes, labels: {persistentvolumeclaim: data}}}
