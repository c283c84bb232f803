title: A pod is bound to the node that was chosen for an earlier pod of the same name
description: >-
  The scheduler names the pod's UID in a binding, but the server ignored it. If the pod was replaced while the binding was
  on its way, as a StatefulSet's pods are, the new pod landed on a node that nobody had checked for it. Here a slow webhook
  holds the binding, and the new pod's node selector matches no node.
links: [https://github.com/kubernetes/kubernetes/pull/116550]
tags: [webhooks, regression, pods]
proof: {1.25.3: buggy, 1.29.4: fixed}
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
        - {delay: 3s, body: *allow}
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
  - name: the webhook is in effect
    create:
      apiVersion: v1
      kind: PodTemplate
      metadata: {name: trial}
      template: {spec: {containers: &containers [{name: db, image: none.invalid/db}]}}
    dry_run: true
    until: size(hook.requests) == 1
  - create: {apiVersion: v1, kind: Pod, metadata: {name: db-0}, spec: {containers: *containers}}
  - name: the binding is held
    wait: size(hook.requests) == 2
  - delete: pod/db-0
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: db-0}
      spec: {nodeSelector: {disk: none-has-this}, containers: *containers}
outcomes:
  buggy:
    - {get: pod/db-0, that: has(self.spec.nodeName) && self.spec.nodeSelector.disk == "none-has-this"}
  fixed:
    - {get: pod/db-0, that: "!has(self.spec.nodeName)"}
    - metrics: kube-apiserver
      like: {name: apiserver_request_total, labels: {subresource: binding, code: "409"}}
