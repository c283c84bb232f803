apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: sluices.old.kuberepro.invalid}
spec:
  group: old.kuberepro.invalid
  scope: Namespaced
  names: {kind: Sluice, plural: sluices}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: sluices.new.kuberepro.invalid}
spec:
  group: new.kuberepro.invalid
  scope: Namespaced
  names: {kind: Sluice, plural: sluices}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
