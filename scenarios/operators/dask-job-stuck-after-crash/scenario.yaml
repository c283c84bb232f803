title: A DaskJob never runs if the operator dies just after it has created the job's cluster
description: >-
  The operator creates a job's DaskCluster and then its runner pod. When it repeated that work after an interruption, it
  failed each time on the cluster that already existed. The job never got its runner, while its cluster kept running.
links: [https://github.com/dask/dask-kubernetes/pull/941]
tags: [operators, faults, restart]
subject: dask-operator
proof: {2025.4.0: buggy, 2025.4.1: fixed}
steps:
  - {id: crash, fault: {verb: create, resource: daskclusters, kill: true, times: 1}}
  - create:
      apiVersion: kubernetes.dask.org/v1
      kind: DaskJob
      metadata: {name: sum}
      spec:
        job: {spec: &pod {containers: [{name: dask, image: none.invalid/dask}]}}
        cluster:
          spec:
            worker: {replicas: 0, spec: *pod}
            scheduler: {spec: *pod, service: {type: ClusterIP, ports: [{name: tcp-comm, port: 8786}]}}
  - wait: crash.fired == 1
  - start: dask-operator
outcomes:
  buggy:
    - {log: dask-operator, that: 'self.contains("daskclusters.kubernetes.dask.org \"sum\" already exists")'}
    - {get: pod/sum-runner, absent: true, for: 2s}
  fixed:
    - {get: pod/sum-runner}
    - {get: daskjob/sum, like: {status: {jobStatus: ClusterCreated}}}
