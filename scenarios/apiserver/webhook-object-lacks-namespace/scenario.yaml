title: A mutating webhook gets a Deployment's pods without their namespace
description: >-
  Controllers name the namespace only in the URL when they create a pod, and the server copied it into the object after
  mutating admission. A webhook that reads metadata.namespace, as sidecar injectors do, therefore worked for a pod from
  kubectl and saw nothing for the pods of a workload.
links: [https://github.com/kubernetes/kubernetes/pull/94637]
tags: [webhooks, admission, deployments]
proof: {1.23.6: buggy, 1.24.3: fixed}
steps:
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
      metadata: {name: inject}
      webhooks:
        - name: inject.example.com
          clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
          rules: [{apiGroups: [""], apiVersions: ["*"], resources: [pods], operations: [CREATE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
          objectSelector: {matchLabels: {app: web}}
  - name: the webhook is in effect
    create:
      apiVersion: v1
      kind: Pod
      metadata: {name: trial, labels: {app: web}}
      spec: &pod {containers: [{name: web, image: none.invalid/web}]}
    dry_run: true
    until: size(hook.requests) > 0
  - create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: *pod}
  - wait: {get: pods}
outcomes:
  buggy: >-
    hook.requests.map(r, r.json.request).exists(r, !r.dryRun && r["namespace"] == ns && !("namespace" in r.object.metadata))
  fixed: >-
    hook.requests.map(r, r.json.request).exists(r, !r.dryRun && "namespace" in r.object.metadata
      && r.object.metadata["namespace"] == ns)
