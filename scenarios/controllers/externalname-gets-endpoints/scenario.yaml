title: An ExternalName Service with a selector gets Endpoints
description: >-
  An ExternalName Service is only a DNS alias, and its selector is meant to be ignored. The Endpoints controller went
  by the selector alone, and kept an Endpoints object for it.
workaround: Remove the selector from the Service.
links: [https://github.com/kubernetes/kubernetes/pull/114814]
tags: [services]
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3]
  fixed: [">=1.27"]
steps:
  - create:
      - apiVersion: v1
        kind: Service
        metadata: {name: alias}
        spec: {type: ExternalName, externalName: elsewhere.invalid, selector: {app: web}, ports: [{port: 80}]}
      - {apiVersion: v1, kind: Service, metadata: {name: twin}, spec: {selector: {app: web}, ports: [{port: 80}]}}
  - {name: "control: an ordinary Service, made later, gets Endpoints", wait: {get: endpoints/twin}}
outcomes:
  buggy:
    - get: endpoints/alias
  fixed:
    # Buggy builds showed the Endpoints within 0.5 s of the twin's, with both cores overloaded.
    - {get: endpoints/alias, absent: true, for: 2s}
