title: A DaskCluster behind a load balancer stays Pending for ever
description: >-
  The operator marks a cluster as Running once its scheduler's Service has an address. It looked for that under
  load_balancer, the spelling of a Python client that it no longer used, and so never found it. Clients that wait for the
  cluster to run never connected.
links: [https://github.com/dask/dask-kubernetes/issues/906, https://github.com/dask/dask-kubernetes/pull/908]
tags: [operators, services, status]
subject: dask-operator
proof: {2024.8.0: buggy, 2024.9.0: fixed}
steps:
  - create:
      apiVersion: kubernetes.dask.org/v1
      kind: DaskCluster
      metadata: {name: lab}
      spec:
        idleTimeout: 0
        worker: {replicas: 0, spec: &pod {containers: [{name: dask, image: none.invalid/dask}]}}
        scheduler: {spec: *pod, service: {type: LoadBalancer, ports: [{name: tcp-comm, port: 8786}]}}
  - name: the operator has seen the Service without an address
    wait:
      - {get: daskcluster/lab, like: {status: {phase: Pending}}}
      - {get: service/lab-scheduler, that: '"kopf.zalando.org/last-handled-configuration" in self.metadata.annotations'}
  - name: the cloud provides an address
    patch: service/lab-scheduler
    subresource: status
    with: {status: {loadBalancer: {ingress: [{ip: 192.0.2.7}]}}}
  - name: the operator has handled that
    wait:
      get: service/lab-scheduler
      that: self.metadata.annotations["kopf.zalando.org/last-handled-configuration"].contains("192.0.2.7")
outcomes:
  buggy: {get: daskcluster/lab, like: {status: {phase: Pending}}, for: 2s}
  fixed: {get: daskcluster/lab, like: {status: {phase: Running}}}
