# A header, such as a licence, above the first separator.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: capstans.lint.kuberepro.invalid}
spec:
  group: lint.kuberepro.invalid
  scope: Namespaced
  names: {kind: Capstan, plural: capstans}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
