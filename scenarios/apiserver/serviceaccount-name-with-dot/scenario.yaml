title: Pods cannot use a service account that has a dot in its name
description: >-
  Admission named the token's volume after the account's Secret. An account's name may contain dots and a volume's may
  not, so the server refused each such pod for a volume that it had added itself.
links: [https://github.com/kubernetes/kubernetes/pull/89696]
tags: [service-accounts]
proof: {1.18.8: buggy, 1.20.3: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8]
  fixed: [">=1.19"]
steps:
  - create:
      - {apiVersion: v1, kind: ServiceAccount, metadata: {name: build-bot}}
      - {apiVersion: v1, kind: ServiceAccount, metadata: {name: build.bot}}
  # Admission refuses a pod until it has seen the account and, on old servers, the account's token.
  - name: "control: an account without a dot works"
    create:
      apiVersion: v1
      kind: Pod
      metadata: {name: plain}
      spec: {serviceAccountName: build-bot, containers: [{name: app, image: none.invalid/app}]}
    until: self.code == 201
  - id: dotted
    create:
      apiVersion: v1
      kind: Pod
      metadata: {name: dotted}
      spec: {serviceAccountName: build.bot, containers: [{name: app, image: none.invalid/app}]}
    until: self.code in [201, 422]
outcomes:
  buggy: 'dotted.code == 422 && dotted.message.contains("spec.volumes[0].name: Invalid value: \"build.bot-token-")'
  fixed: dotted.object.spec.containers[0].volumeMounts[0].mountPath == "/var/run/secrets/kubernetes.io/serviceaccount"
