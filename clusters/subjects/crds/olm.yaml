# The kinds without which `catalog` (the first five) and `olm` never start their workers. They need no schema.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: installplans.operators.coreos.com}
spec:
  group: operators.coreos.com
  scope: Namespaced
  names: {kind: InstallPlan, plural: installplans, singular: installplan}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: operatorgroups.operators.coreos.com}
spec:
  group: operators.coreos.com
  scope: Namespaced
  names: {kind: OperatorGroup, plural: operatorgroups, singular: operatorgroup}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusterserviceversions.operators.coreos.com}
spec:
  group: operators.coreos.com
  scope: Namespaced
  names: {kind: ClusterServiceVersion, plural: clusterserviceversions, singular: clusterserviceversion}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: catalogsources.operators.coreos.com}
spec:
  group: operators.coreos.com
  scope: Namespaced
  names: {kind: CatalogSource, plural: catalogsources, singular: catalogsource}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: subscriptions.operators.coreos.com}
spec:
  group: operators.coreos.com
  scope: Namespaced
  names: {kind: Subscription, plural: subscriptions, singular: subscription}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: operatorconditions.operators.coreos.com}
spec:
  group: operators.coreos.com
  scope: Namespaced
  names: {kind: OperatorCondition, plural: operatorconditions, singular: operatorcondition}
  versions:
  - name: v2
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: olmconfigs.operators.coreos.com}
spec:
  group: operators.coreos.com
  scope: Cluster
  names: {kind: OLMConfig, plural: olmconfigs, singular: olmconfig}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: operators.operators.coreos.com}
spec:
  group: operators.coreos.com
  scope: Cluster
  names: {kind: Operator, plural: operators, singular: operator}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
