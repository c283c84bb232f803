title: Admission metrics give the code 400 to a webhook that never answered
description: >-
  When a call to a webhook timed out or could not connect, the server recorded it as a bad request. A dashboard or an alert
  that looks for 5xx codes showed nothing during the webhook's outage. Such calls now count as 503.
links: [https://github.com/kubernetes/kubernetes/issues/130690, https://github.com/kubernetes/kubernetes/pull/132165]
tags: [metrics, admission]
proof: {1.33.4: buggy, 1.34.0: fixed}
requires: {kubernetes: ">=1.23"}
steps:
  - {id: hook, serve: {tls: true, replies: {delay: 20s}}}
  - create:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: hung}
      webhooks:
        - name: hung.example.com
          clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
          rules: [{apiGroups: [""], apiVersions: ["*"], resources: [configmaps], operations: [CREATE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
          timeoutSeconds: 1
          failurePolicy: Ignore
          objectSelector: {matchLabels: {app: web}}
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {generateName: settings-, labels: {app: web}}}
    until: size(hook.requests) > 0
outcomes:
  buggy:
    - metrics: kube-apiserver
      like: {name: apiserver_admission_webhook_request_total, labels: {name: hung.example.com, code: "400"}}
  fixed:
    - metrics: kube-apiserver
      like: {name: apiserver_admission_webhook_request_total, labels: {name: hung.example.com, code: "503"}}
