title: Sixteen slow bindings keep the scheduler from binding any other pod
description: >-
  In 1.34 the scheduler began to send its API calls through a dispatcher, which had only sixteen workers. When the server
  or a webhook was slow, all other calls queued behind those, and throughput collapsed. Here a webhook is slow for sixteen
  pods, and a seventeenth that it does not hold has to wait for them.
links: [https://github.com/kubernetes/kubernetes/pull/134154, https://github.com/kubernetes/kubernetes/pull/134400]
tags: [webhooks, regression, pods]
proof: {1.34.0: buggy, 1.34.3: fixed}
cluster: {nodes: 1}
steps:
  - id: hook
    serve:
      tls: true
      replies:
        - times: 1
          body: &allow
            apiVersion: admission.k8s.io/v1
            kind: AdmissionReview
            response: {uid: (( request.json.request.uid )), allowed: true}
        - {times: 16, delay: 25s, body: *allow}
        - body: *allow
  - create:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: slow}
      webhooks:
        - name: slow.example.com
          clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
          rules: [{apiGroups: [""], apiVersions: ["*"], resources: [pods/binding, podtemplates], operations: [CREATE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
          timeoutSeconds: 30
  - name: the webhook is in effect
    create:
      apiVersion: v1
      kind: PodTemplate
      metadata: {name: trial}
      template: &template
        metadata: {labels: {app: batch}}
        spec: &pod {containers: [{name: app, image: none.invalid/app}]}
    dry_run: true
    until: size(hook.requests) == 1
  - create:
      apiVersion: apps/v1
      kind: ReplicaSet
      metadata: {name: batch}
      spec: {replicas: 16, selector: {matchLabels: {app: batch}}, template: *template}
  - name: sixteen bindings are held
    wait: size(hook.requests) == 17
  - create: {apiVersion: v1, kind: Pod, metadata: {name: urgent}, spec: *pod}
outcomes:
  buggy:
    - size(hook.requests) == 17
    - {get: pod/urgent, that: "!has(self.spec.nodeName) && !has(self.status.conditions)", for: 5s}
  fixed:
    - {get: pod/urgent, that: has(self.spec.nodeName)}
    - {get: pods, labels: {app: batch}, that: "size(items) == 16 && items.all(p, !has(p.spec.nodeName))"}
