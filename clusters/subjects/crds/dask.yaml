# The operator's four kinds, with its subresources and an open schema. They are written for these scenarios.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: daskclusters.kubernetes.dask.org}
spec:
  group: kubernetes.dask.org
  scope: Namespaced
  names: {kind: DaskCluster, plural: daskclusters}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {scale: {specReplicasPath: .spec.worker.replicas, statusReplicasPath: .status.replicas}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: daskworkergroups.kubernetes.dask.org}
spec:
  group: kubernetes.dask.org
  scope: Namespaced
  names: {kind: DaskWorkerGroup, plural: daskworkergroups}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {scale: {specReplicasPath: .spec.worker.replicas, statusReplicasPath: .status.replicas}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: daskjobs.kubernetes.dask.org}
spec:
  group: kubernetes.dask.org
  scope: Namespaced
  names: {kind: DaskJob, plural: daskjobs}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: daskautoscalers.kubernetes.dask.org}
spec:
  group: kubernetes.dask.org
  scope: Namespaced
  names: {kind: DaskAutoscaler, plural: daskautoscalers}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
