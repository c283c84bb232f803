title: One CRD with a dead conversion webhook stops garbage collection in the whole cluster
description: >-
  Whenever the collector found new kinds, it paused until it had listed all of them. A kind whose conversion webhook fails
  can never be listed, so the pause never ended, and no dependent of any kind was deleted again. The collector looks for
  new kinds every 30 seconds, which this scenario has to wait for.
links: [https://github.com/kubernetes/kubernetes/pull/125796]
tags: [webhooks, garbage-collection, crds, conversion]
proof: {1.31.4: buggy, 1.32.2: fixed}
timeout: 45s
steps:
  - create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: keepsakes.unlistable.example.com}
      spec:
        group: unlistable.example.com
        scope: Namespaced
        names: {plural: keepsakes, kind: Keepsake}
        versions: [{name: v1, served: true, storage: true, schema: &schema {openAPIV3Schema: {type: object}}}]
  - apply: {apiVersion: unlistable.example.com/v1, kind: Keepsake, metadata: {name: old}}
  - {id: owner, create: {apiVersion: v1, kind: ConfigMap, metadata: {name: owner}}}
  - create:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: dependent
        ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: (( owner.object.metadata.uid ))}]
  - {id: hook, serve: {tls: true, replies: {code: 503}}}
  - name: the CRD gains a version, whose webhook is down
    id: broken
    patch: customresourcedefinition/keepsakes.unlistable.example.com
    with:
      spec:
        versions:
          - {name: v1, served: true, storage: true, schema: *schema}
          - {name: v2, served: true, storage: false, schema: *schema}
        conversion:
          strategy: Webhook
          webhook:
            conversionReviewVersions: [v1]
            clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
  - name: the collector has found the new version
    wait:
      - size(hook.requests) > 0
      - {log: kube-controller-manager, since: broken, that: 'self.matches("Waiting for caches to sync.*garbage collector")'}
  - delete: configmap/owner
outcomes:
  buggy: {get: configmap/dependent, for: 5s}
  fixed: {get: configmap/dependent, absent: true, for: 1s}
