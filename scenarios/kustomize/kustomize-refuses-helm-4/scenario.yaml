title: Kustomize cannot render any chart once Helm 4 is installed
description: >-
  Before it renders a chart, Kustomize asks Helm for its version. It did so with the flag -c, which Helm 4 no longer
  has. Every build with helmCharts broke on the day that a machine's Helm was upgraded.
links: [https://github.com/kubernetes-sigs/kustomize/pull/6016]
tags: [kustomize, helm, upgrade]
subject: kustomize
proof: {5.7.1: buggy, 5.8.1: fixed}
requires: {tools: {helm: 4.2.0}}
steps:
  - {name: "control: Helm itself renders the chart", run: helm template shop app/charts/demo}
  - {id: built, run: kustomize build --enable-helm app, may_fail: true}
outcomes:
  buggy:
    - that: |-
        built.exit == 1 && built.stderr.contains("unknown shorthand flag: 'c'")
  fixed:
    - that: 'built.exit == 0 && built.stdout.contains("name: shop-settings")'
