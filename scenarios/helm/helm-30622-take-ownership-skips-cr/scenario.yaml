title: helm install --take-ownership reports success and leaves a custom resource untouched
description: >-
  The chart holds a custom resource that exists already. Helm says that the release is deployed, but writes neither the
  chart's fields nor its own ownership annotations to the object. Helm 4.0.0 fails earlier, on
  helm-31510-take-ownership-managedfields.
links: [https://github.com/helm/helm/issues/30622]
tags: [helm, crd]
subject: helm
proof: {3.17.3: buggy, 3.18.5: fixed}
known:
  buggy: [3.17.1, 3.17.3]
  fixed: [3.18.5, 3.19.0, 4.0.1, 4.2.0]
timeout: 2m
steps:
  - create: crd.yaml
  - apply: {apiVersion: ownership.kuberepro.invalid/v1, kind: Lantern, metadata: {name: porch}, spec: {glass: green}}
  - {id: install, run: helm install demo ./chart --take-ownership, may_fail: true}
  - name: this Helm has the flag, and gets as far as adopting
    wait: '!install.stderr.matches("unknown flag: --take-ownership|managedFields must be nil")'
    otherwise: skip
  - wait: 'install.exit == 0 && install.stdout.contains("STATUS: deployed")'
outcomes:
  buggy:
    - get: lantern/porch
      that: 'self.spec == {"glass": "green"} && !has(self.metadata.annotations)'
  fixed:
    - get: lantern/porch
      like: {metadata: {annotations: {meta.helm.sh/release-name: demo}}, spec: {candles: 2}}
