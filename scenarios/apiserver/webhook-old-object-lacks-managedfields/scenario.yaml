title: A webhook gets an old object without its managedFields
description: >-
  While it worked out who owns which field, the server erased managedFields from its copy of the stored object. That copy
  then went to admission as oldObject. A webhook that compares the old metadata with the new saw a change that nobody
  had made.
links: [https://github.com/kubernetes/kubernetes/pull/106195]
tags: [webhooks, admission, apply]
proof: {1.22.4: buggy, 1.23.5: fixed}
steps:
  - id: made
    apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {audited: "yes"}}, data: {mode: slow}}
  - wait: size(made.object.metadata.managedFields) == 1
  - id: hook
    serve:
      tls: true
      replies:
        body:
          apiVersion: admission.k8s.io/v1
          kind: AdmissionReview
          response: {uid: (( request.json.request.uid )), allowed: true}
  - create:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: audit}
      webhooks:
        - name: audit.example.com
          clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
          rules: [{apiGroups: [""], apiVersions: ["*"], resources: [configmaps], operations: [UPDATE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
          objectSelector: {matchLabels: {audited: "yes"}}
  - patch: configmap/settings
    with: {data: {mode: fast}}
    until: size(hook.requests) > 0
outcomes:
  buggy:
    - hook.requests[0].json.request.oldObject.metadata.uid == made.object.metadata.uid
    - "!has(hook.requests[0].json.request.oldObject.metadata.managedFields)"
  fixed: hook.requests[0].json.request.oldObject.metadata.managedFields.exists(f, f.manager == "kuberepro")
