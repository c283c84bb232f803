title: A chart that Kustomize renders does not learn the kustomization's namespace
description: >-
  Kustomize rendered the chart without telling Helm the namespace, and moved the objects there afterwards. Wherever the
  chart had written .Release.Namespace into a value, such as the address of a Service, the wrong namespace stayed.
workaround: Repeat the namespace in the chart's entry under helmCharts.
links:
  - https://github.com/kubernetes-sigs/kustomize/issues/5566
  - https://github.com/kubernetes-sigs/kustomize/pull/5940
tags: [kustomize, helm]
subject: kustomize
proof: {5.7.1: buggy, 5.8.1: fixed}
requires: {tools: {helm: 3.19.0}}  # older versions of Kustomize cannot run Helm 4
steps:
  - {id: built, run: kustomize build --enable-helm app}
  - name: "control: a chart that is given the namespace itself uses it"
    wait: 'built.stdout.contains("told: db.payments.svc")'
outcomes:
  # Without a namespace, Helm takes that of the current context.
  buggy: 'built.stdout.contains("plain: db." + ns + ".svc")'
  fixed: 'built.stdout.contains("plain: db.payments.svc")'
