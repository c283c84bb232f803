title: Each new Dask worker also gets the variables of all the workers before it
description: >-
  The operator appended a worker's name and the scheduler's address to the group's own pod template, and not to a copy.
  The second worker of a batch therefore had DASK_WORKER_NAME twice with different values, and the third had it three
  times. The manifests of a large group grew with the square of its size.
links: [https://github.com/dask/dask-kubernetes/pull/869]
tags: [operators, deployments]
subject: dask-operator
proof: {2024.1.0: buggy, 2024.3.0: fixed}
steps:
  - create:
      apiVersion: kubernetes.dask.org/v1
      kind: DaskCluster
      metadata: {name: lab}
      spec:
        idleTimeout: 0
        worker:
          replicas: 3
          spec: &pod {containers: [{name: dask, image: none.invalid/dask, env: [{name: TZ, value: UTC}]}]}
        scheduler: {spec: *pod, service: {type: ClusterIP, ports: [{name: tcp-comm, port: 8786}]}}
outcomes:
  buggy:
    - get: deployments
      labels: {dask.org/component: worker}
      that: items.exists(d, size(d.spec.template.spec.containers[0].env.filter(e, e.name == "DASK_WORKER_NAME")) > 1)
  fixed:
    - get: deployments
      labels: {dask.org/component: worker}
      that: >-
        size(items) == 3 && items.all(d,
          d.spec.template.spec.containers[0].env.filter(e, e.name == "DASK_WORKER_NAME").map(e, e.value) == [d.metadata.name])
