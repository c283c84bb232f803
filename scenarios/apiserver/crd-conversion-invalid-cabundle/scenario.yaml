title: A working CRD can be given a conversion caBundle that holds no certificate
description: >-
  Manifests often carry a placeholder, such as one newline, where a conversion webhook's caBundle is to be injected.
  Applying one to an established CRD was accepted, although the server cannot build a webhook client from it and stops
  serving the resource. The patch here is a dry run, since a broken CRD would stall the garbage collector for others.
workaround: Leave caBundle out of the manifest instead of filling it with a placeholder.
links: [https://github.com/kubernetes/kubernetes/pull/124061]
tags: [crds, conversion]
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  buggy: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4,
    1.30.3,
  ]
  fixed: [">=1.31"]
steps:
  - create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: parcels.cabundle.example.com}
      spec:
        group: cabundle.example.com
        scope: Namespaced
        names: {plural: parcels, kind: Parcel}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - name: "control: a webhook with no caBundle is accepted"
    patch: customresourcedefinition/parcels.cabundle.example.com
    dry_run: true
    with:
      spec:
        conversion:
          strategy: Webhook
          webhook:
            conversionReviewVersions: [v1]
            clientConfig: {service: {namespace: (( ns )), name: converter}}
  - id: placeholder
    patch: customresourcedefinition/parcels.cabundle.example.com
    dry_run: true
    with:
      spec:
        conversion:
          strategy: Webhook
          webhook:
            conversionReviewVersions: [v1]
            clientConfig: {service: {namespace: (( ns )), name: converter}, caBundle: Cg==}
    may_fail: true
outcomes:
  buggy: placeholder.code == 200 && placeholder.object.spec.conversion.webhook.clientConfig.caBundle == "Cg=="
  fixed: placeholder.code == 422 && placeholder.message.contains("unable to load root certificates")
