title: A webhook that refuses an update is called twice for it
description: >-
  The server first tries an update on its cached copy of the object. After any error it read the object from etcd and
  tried again, even if the copy had been current. So every refused update went through admission twice, which doubled
  the load on the webhook and the time that the client waited for a slow one.
links: [https://github.com/kubernetes/kubernetes/pull/104182]
tags: [webhooks, admission]
proof: {1.21.2: buggy, 1.22.4: fixed}
steps:
  - id: made
    create: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {frozen: "yes"}}}
  - id: hook
    serve:
      tls: true
      replies:
        body:
          apiVersion: admission.k8s.io/v1
          kind: AdmissionReview
          response:
            uid: (( request.json.request.uid ))
            allowed: false
            status: {message: the settings are frozen}
  - create:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: freeze}
      webhooks:
        - name: freeze.example.com
          clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
          rules: [{apiGroups: [""], apiVersions: ["*"], resources: [configmaps], operations: [UPDATE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
          objectSelector: {matchLabels: {frozen: "yes"}}
  - name: the webhook is in effect
    patch: configmap/settings
    with: {data: {mode: trial}}
    dry_run: true
    may_fail: true
    until: size(hook.requests) > 0
  - name: the server's cache has the object
    request: GET configmap/settings
    query: {resourceVersion: (( made.object.metadata.resourceVersion ))}
  - {id: edit, patch: configmap/settings, with: {data: {mode: fast}}, may_fail: true}
  - wait: edit.message.contains("the settings are frozen")
outcomes:
  buggy: size(hook.requests.filter(r, !r.json.request.dryRun)) == 2
  fixed: size(hook.requests.filter(r, !r.json.request.dryRun)) == 1
