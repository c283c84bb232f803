title: A webhook with failurePolicy Ignore blocks requests when its patch cannot be decoded
description: >-
  The policy is meant to keep a broken webhook from stopping the cluster. The server took a patch that it could not decode
  for an error of its own, to which the policy does not apply, and answered 500. Here the webhook sends one operation
  without the list around it.
links: [https://github.com/kubernetes/kubernetes/pull/131627]
tags: [webhooks, admission]
proof: {1.33.4: buggy, 1.34.0: fixed}
steps:
  - id: hook
    serve:
      tls: true
      replies:
        body:
          apiVersion: admission.k8s.io/v1
          kind: AdmissionReview
          response:
            uid: (( request.json.request.uid ))
            allowed: true
            patchType: JSONPatch
            patch: >-
              (( base64.encode(b'{"op": "add", "path": "/data", "value": {"injected": "yes"}}') ))
  - create:
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: optional}
      webhooks:
        - name: optional.example.com
          clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
          rules: [{apiGroups: [""], apiVersions: ["*"], resources: [configmaps], operations: [CREATE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
          failurePolicy: Ignore
          objectSelector: {matchLabels: {app: web}}
  - name: the webhook is in effect
    create: &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {app: web}}}
    dry_run: true
    may_fail: true
    until: size(hook.requests) > 0
  - {id: made, create: *settings, may_fail: true}
outcomes:
  buggy: made.code == 500 && made.message.contains("cannot unmarshal object")
  fixed:
    - made.code == 201 && !has(made.object.data)
    - hook.requests.exists(r, !r.json.request.dryRun)
