description: Starts to install the operator gadgets.v1, which has a conversion webhook, and waits until its CRD has that webhook.
params: {replicas: 0}  # with none, the Deployment is available at once
steps:
  # No Gadget is ever made, so the API server never calls the webhook.
  - create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: gadgets.olm.example.com}
      spec:
        group: olm.example.com
        scope: Namespaced
        names: {kind: Gadget, plural: gadgets}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - use: operator-group.yaml  # a conversion webhook needs a group that covers all namespaces
  - create:
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      metadata: {name: gadgets.v1}
      spec:
        displayName: Gadgets
        version: 1.0.0
        installModes: [{type: AllNamespaces, supported: true}]
        customresourcedefinitions:
          owned: [{name: gadgets.olm.example.com, kind: Gadget, version: v1}]
        webhookdefinitions:
          - type: ConversionWebhook
            generateName: convert.olm.example.com
            deploymentName: gadgets
            containerPort: 443
            sideEffects: None
            admissionReviewVersions: [v1]
            conversionCRDs: [gadgets.olm.example.com]
        install:
          strategy: deployment
          spec:
            deployments:
              - name: gadgets
                spec:
                  replicas: (( params.replicas ))
                  selector: {matchLabels: {app: gadgets}}
                  template:
                    metadata: {labels: {app: gadgets}}
                    spec: {containers: [{name: c, image: none.invalid/x}]}
  - name: "control: the CRD gets the operator's webhook"
    wait:
      - get: crd/gadgets.olm.example.com
        like: {spec: {conversion: {strategy: Webhook, webhook: {clientConfig: {service: {name: gadgets-service}}}}}}
      - get: service/gadgets-service
      - get: deployment/gadgets
