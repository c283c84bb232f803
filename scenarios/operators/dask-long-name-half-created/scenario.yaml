title: A DaskCluster with a long name is left half created, and reports no error
description: >-
  The scheduler's Service is named after the cluster, and a Service's name may have only 63 characters. The operator
  created the scheduler, and then tried the Service again without end while the cluster's phase stayed Created. It now
  checks the name first, and sets the phase to Error.
links: [https://github.com/dask/dask-kubernetes/issues/826, https://github.com/dask/dask-kubernetes/pull/871]
tags: [operators, services, status]
subject: dask-operator
proof: {2024.1.0: buggy, 2024.3.0: fixed}
steps:
  - create:
      apiVersion: kubernetes.dask.org/v1
      kind: DaskCluster
      metadata: {name: nightly-feature-extraction-for-the-recommendation-service}
      spec:
        idleTimeout: 0
        worker: {replicas: 0, spec: &pod {containers: [{name: dask, image: none.invalid/dask}]}}
        scheduler: {spec: *pod, service: {type: ClusterIP, ports: [{name: tcp-comm, port: 8786}]}}
outcomes:
  buggy:
    - {requests: {verb: create, resource: services}, like: {code: 422}}
    - {get: daskclusters, like: {status: {phase: Created}}}
    - {get: deployments}
  fixed:
    - {get: daskclusters, like: {status: {phase: Error}}}
    - {get: deployments, absent: true}
