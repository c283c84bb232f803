title: The garbage collector deletes an object that has just been given a new owner
description: >-
  The collector saw that an object's owner was gone, and sent a delete that was conditional on the UID alone. If another
  owner adopted the object while that request was on its way, the object was deleted all the same. Here a slow webhook
  holds the delete, so that the adoption always comes in between.
links: [https://github.com/kubernetes/kubernetes/issues/114603, https://github.com/kubernetes/kubernetes/pull/132632]
tags: [webhooks, garbage-collection, data-loss]
proof: {1.33.4: buggy, 1.34.0: fixed}
steps:
  - {id: old, create: {apiVersion: v1, kind: ConfigMap, metadata: {name: old}}}
  - {id: new, create: {apiVersion: v1, kind: ConfigMap, metadata: {name: new}}}
  - create:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: data
        labels: {slow: "yes"}
        ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: old, uid: (( old.object.metadata.uid ))}]
  - id: hook
    serve:
      tls: true
      replies:
        - times: 1
          body: &allow
            apiVersion: admission.k8s.io/v1
            kind: AdmissionReview
            response: {uid: (( request.json.request.uid )), allowed: true}
        - {times: 1, delay: 3s, body: *allow}
        - body: *allow
  - create:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: slow}
      webhooks:
        - name: slow.example.com
          clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
          rules: [{apiGroups: [""], apiVersions: ["*"], resources: [configmaps], operations: [DELETE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
          objectSelector: {matchLabels: {slow: "yes"}}
  - {name: the webhook is in effect, delete: configmap/data, dry_run: true, until: size(hook.requests) == 1}
  - delete: configmap/old
  - name: the collector's delete is held
    wait: size(hook.requests) == 2
  - patch: configmap/data
    with: {metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: new, uid: (( new.object.metadata.uid ))}]}}
outcomes:
  buggy:
    - {get: configmap/data, absent: true}
    - {get: configmap/new}
  fixed:
    - {get: configmap/data, like: {metadata: {ownerReferences: [{name: new}]}}}
    - metrics: kube-apiserver
      like: {name: apiserver_request_total, labels: {verb: DELETE, resource: configmaps, code: "409"}}
