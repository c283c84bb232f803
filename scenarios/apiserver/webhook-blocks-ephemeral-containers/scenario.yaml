title: No ephemeral container can be added to a pod once a validating webhook matches
description: >-
  For the ephemeralcontainers subresource, the server gave validating admission the whole Pod where it expected another
  kind. The conversion failed before the webhook was called, so a policy engine that watches every resource made it
  impossible to debug a pod.
links: [https://github.com/kubernetes/kubernetes/pull/94685]
tags: [webhooks, admission, pods]
proof: {1.18.8: buggy, 1.20.3: fixed}
cluster: {feature_gates: {EphemeralContainers: "<1.23"}}
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: none.invalid/web}]}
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
      metadata: {name: policy}
      webhooks:
        - name: policy.example.com
          clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
          rules: [{apiGroups: [""], apiVersions: ["*"], resources: [pods, pods/ephemeralcontainers], operations: [UPDATE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
  - name: the webhook is in effect
    patch: pod/web
    with: {metadata: {labels: {trial: "yes"}}}
    dry_run: true
    until: size(hook.requests) > 0
  - id: debug
    patch: pod/web
    subresource: ephemeralcontainers
    with:
      - op: add
        path: '(( cluster.minor < 22 ? "/ephemeralContainers" : "/spec/ephemeralContainers" ))'
        value: [{name: shell, image: none.invalid/shell, imagePullPolicy: Never, terminationMessagePolicy: File}]
    may_fail: true
outcomes:
  buggy: debug.code == 500 && debug.message.contains("EphemeralContainers")
  fixed:
    - hook.requests.exists(r, r.json.request.?subResource.orValue("") == "ephemeralcontainers")
    - {get: pod/web, like: {spec: {ephemeralContainers: [{name: shell}]}}}
