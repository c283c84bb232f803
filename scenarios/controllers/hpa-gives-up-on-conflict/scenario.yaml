title: An autoscaler reports FailedRescale for a conflict that a second try would cure
description: >-
  When something else wrote to the Deployment between the autoscaler's read and its write, the write met a conflict. The
  autoscaler raised a warning, which sets off alerts, and left the scaling to its next round. It now tries again at once.
  Here a webhook supplies the conflict.
links: [https://github.com/kubernetes/kubernetes/pull/132007]
tags: [webhooks, autoscaling]
proof: {1.33.4: buggy, 1.34.0: fixed}
cluster:
  flags: {kube-controller-manager: {horizontal-pod-autoscaler-sync-period: 1s}}  # also the wait before the first round
steps:
  - create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: none.invalid/web}]}
  - id: hook
    serve:
      tls: true
      replies:
        - times: 1
          body: &allow
            apiVersion: admission.k8s.io/v1
            kind: AdmissionReview
            response: {uid: (( request.json.request.uid )), allowed: true}
        - times: 2  # up to 1.21, the server itself tries a refused update a second time
          body:
            apiVersion: admission.k8s.io/v1
            kind: AdmissionReview
            response:
              uid: (( request.json.request.uid ))
              allowed: false
              status: {code: 409, reason: Conflict, message: somebody else was faster}
        - body: *allow
  - create:
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: busy}
      webhooks:
        - name: busy.example.com
          clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
          rules: [{apiGroups: [apps], apiVersions: ["*"], resources: [deployments/scale], operations: [UPDATE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
  - name: the webhook is in effect
    patch: deployment/web
    subresource: scale
    with: {spec: {replicas: 1}}
    dry_run: true
    until: size(hook.requests) == 1
  - create:
      apiVersion: autoscaling/v1
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 3}
  - wait: {get: events, like: {reason: SuccessfulRescale}}
outcomes:
  buggy:
    - get: events
      that: items.exists(e, e.reason == "FailedRescale" && e.message.contains("somebody else was faster"))
  fixed:
    - size(hook.requests) >= 4
    - {get: deployment/web, like: {spec: {replicas: 2}}}
    - {get: events, like: {reason: FailedRescale}, absent: true}
