title: A webhook sees a pod's token volume without its defaultMode
description: >-
  The server fills in defaults before admission, so a webhook may rely on them. The service account plugin then added the
  projected token volume and left its defaultMode unset. A webhook that read the mode of every volume met a nil value,
  and a policy engine judged a pod that differed from the one that was stored.
links: [https://github.com/kubernetes/kubernetes/pull/104523]
tags: [webhooks, admission, pods]
proof: {1.21.2: buggy, 1.23.5: fixed}
requires: {kubernetes: ">=1.21"}
steps:
  - create: {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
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
      kind: MutatingWebhookConfiguration
      metadata: {name: volumes}
      webhooks:
        - name: volumes.example.com
          clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
          rules: [{apiGroups: [""], apiVersions: ["*"], resources: [pods], operations: [CREATE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
          objectSelector: {matchLabels: {app: web}}
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {app: web}}
      spec: {serviceAccountName: web, containers: [{name: web, image: none.invalid/web}]}
    dry_run: true
    until: size(hook.requests) > 0
  - name: the webhook got the token volume
    wait: has(hook.requests[0].json.request.object.spec.volumes[0].projected.sources[0].serviceAccountToken)
outcomes:
  buggy: "!has(hook.requests[0].json.request.object.spec.volumes[0].projected.defaultMode)"
  fixed: hook.requests[0].json.request.object.spec.volumes[0].projected.defaultMode == 420
