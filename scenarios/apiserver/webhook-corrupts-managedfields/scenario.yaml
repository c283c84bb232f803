title: Server-side apply fails on an object that an outdated webhook has mutated
description: >-
  A webhook that is built on old API types drops the parts of managedFields that it does not know. The server stored the
  damaged entries, and could not read them at the next apply. It now puts back what was there before admission, and
  warns the client.
links: [https://github.com/kubernetes/kubernetes/pull/98074]
tags: [webhooks, admission, apply]
proof: {1.20.3: buggy, 1.21.0: fixed}
requires: {kubernetes: ">=1.18"}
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
              (( base64.encode(b'[{"op": "add", "path": "/data/injected", "value": "yes"},'
                + b'{"op": "remove", "path": "/metadata/managedFields/0/fieldsType"},'
                + b'{"op": "remove", "path": "/metadata/managedFields/0/fieldsV1"}]') ))
  - create:
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: outdated}
      webhooks:
        - name: outdated.example.com
          clientConfig: {url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}
          rules: [{apiGroups: [""], apiVersions: ["*"], resources: [configmaps], operations: [CREATE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
          objectSelector: {matchLabels: {app: web}}
  - name: the webhook is in effect
    create: &settings
      {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {app: web}}, data: {mode: slow}}
    dry_run: true
    until: has(self.object.data.injected)
  - {id: made, create: *settings}
  - id: applied
    apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {size: large}}
    may_fail: true
outcomes:
  buggy:
    - "!has(made.object.metadata.managedFields[0].fieldsV1)"
    - applied.message.contains("failed to decode managed fields")
  fixed:
    - '"f:mode" in made.object.metadata.managedFields[0].fieldsV1["f:data"]'
    - like: {applied: {code: 200, object: {data: {injected: "yes", size: large}}}}
