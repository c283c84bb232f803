title: A Deployment keeps a hostPort that nobody set after hostNetwork is turned off
description: >-
  With hostNetwork, each container port gets an equal hostPort by default. That default was also written into pod
  templates, where it outlived the setting: after hostNetwork was turned off, the pods went on taking the port on their
  nodes.
workaround: Remove the hostPort from the template in the same change.
links: [https://github.com/kubernetes/kubernetes/pull/117696]
tags: [defaulting, deployments]
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3]
  fixed: [">=1.28"]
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
          spec:
            hostNetwork: true
            containers: [{name: web, image: none.invalid/web, ports: [{containerPort: 8080}]}]
  - {id: isolated, patch: deployment/web, with: {spec: {template: {spec: {hostNetwork: false}}}}}
outcomes:
  buggy: isolated.object.spec.template.spec.containers[0].ports[0].hostPort == 8080
  fixed: 'isolated.object.spec.template.spec.containers[0].ports == [{"containerPort": 8080, "protocol": "TCP"}]'
