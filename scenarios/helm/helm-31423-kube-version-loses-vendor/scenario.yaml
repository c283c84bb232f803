title: Charts no longer see the vendor's suffix in the Kubernetes version
description: >-
  Charts tell a managed cluster by a suffix such as -gke or -eks in .Capabilities.KubeVersion.GitVersion. Helm 3.19
  changed how it parses --kube-version and dropped the suffix, so they rendered for a plain cluster without any error.
links:
  - https://github.com/helm/helm/issues/31423
  - https://github.com/helm/helm/pull/31528
tags: [helm, regression]
subject: helm
proof: {4.0.5: buggy, 4.1.0: fixed}
steps:
  - {id: rendered, run: helm template demo ./chart --kube-version v1.31.2-gke.700}
outcomes:
  buggy: 'rendered.stdout.contains("data: {version: v1.31.2, platform: plain}")'
  fixed: 'rendered.stdout.contains("data: {version: v1.31.2-gke.700, platform: gke}")'
