title: A CatalogSource with a dot in its name never gets a Service
description: >-
  OLM gave a catalog's Service the name of its CatalogSource. A CatalogSource's name may contain dots and a Service's
  may not, so the API server refused the Service and the catalog could never be reached.
workaround: Give the CatalogSource a name with no dots.
links:
  - https://github.com/operator-framework/operator-lifecycle-manager/pull/3024
tags: [olm]
subject: olm
proof: {0.23.0: buggy, 0.26.0: fixed}
# An older server may also refuse the pod, because it names a volume after the service account's token Secret.
requires: {real_subject: true, kubernetes: ">=1.21"}
steps:
  - use: ../shared/image-catalog.yaml
    with: {name: plain}
  - name: "control: a catalog with no dot gets its Service"
    wait: {get: service/plain}
  - use: ../shared/image-catalog.yaml
    with: {name: release-1.2}
outcomes:
  buggy:
    - get: catalogsource/release-1.2
      that: self.status.message.contains('Service "release-1.2" is invalid')
  fixed:
    - {get: service/release-1-2, like: {spec: {selector: {olm.catalogSource: release-1.2}}}}
    - {get: catalogsource/release-1.2, like: {status: {registryService: {serviceName: release-1-2}}}}
