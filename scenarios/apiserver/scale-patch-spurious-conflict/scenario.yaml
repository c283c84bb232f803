title: A patch of a Deployment's scale meets a conflict although it set no precondition
description: >-
  The server read the Deployment, patched its scale, and wrote it back at the version that it had read. Any write in
  between, such as a controller's status update, became a 409 for a client that had named no version. Here a slow webhook
  keeps that gap open, and the server's metrics show the 409, because kubectl hides it by trying again.
links: [https://github.com/kubernetes/kubernetes/pull/90342]
tags: [webhooks, deployments, patch]
proof: {1.18.8: buggy, 1.20.3: fixed}
steps:
  - create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 0
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: none.invalid/web}]}
  - wait: {get: deployment/web, like: {status: {conditions: [{reason: NewReplicaSetAvailable}]}}}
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
      kind: MutatingWebhookConfiguration
      metadata: {name: slow}
      webhooks:
        - name: slow.example.com
          clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
          rules: [{apiGroups: [apps], apiVersions: ["*"], resources: [deployments/scale], operations: [UPDATE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
  - name: the webhook is in effect
    patch: deployment/web
    subresource: scale
    with: {spec: {replicas: 0}}
    dry_run: true
    until: size(hook.requests) == 1
  - {id: scale, run: kubectl scale deployment/web --replicas=2, background: true}
  - wait: size(hook.requests) == 2
  - {id: other, patch: deployment/web, with: {metadata: {labels: {team: shop}}}}
  - name: that write came before the scaling
    wait: other.object.spec.replicas == 0
  - wait: scale.exit == 0
outcomes:
  buggy:
    - metrics: kube-apiserver
      like: &conflict {name: apiserver_request_total, labels: {verb: PATCH, subresource: scale, code: "409"}}
  fixed:
    - {metrics: kube-apiserver, like: *conflict, absent: true}
    - {metrics: kube-apiserver, like: {name: apiserver_request_total, labels: {verb: PATCH, subresource: scale, code: "200"}}}
    - {get: deployment/web, like: {metadata: {labels: {team: shop}}, spec: {replicas: 2}}}
