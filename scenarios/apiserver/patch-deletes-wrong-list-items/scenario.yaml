title: $deleteFromPrimitiveList keeps the listed values and deletes the others
description: >-
  In a strategic merge patch, this directive names values to take out of a list of scalars. On lists that have no merge
  strategy, such as a container's args, it replaced the list with those values instead.
workaround: Send the whole list, or use a JSON patch.
links: [https://github.com/kubernetes/kubernetes/pull/110472]
tags: [patch]
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3]
  fixed: [">=1.28"]
steps:
  - create:
      apiVersion: v1
      kind: PodTemplate
      metadata: {name: app}
      template:
        spec: {containers: [{name: app, image: none.invalid/app, args: [keep, drop, also-keep]}]}
  - id: patched
    patch: podtemplate/app
    type: strategic
    with: {template: {spec: {containers: [{name: app, $deleteFromPrimitiveList/args: [drop]}]}}}
outcomes:
  buggy: patched.object.template.spec.containers[0].args == ["drop"]
  fixed: patched.object.template.spec.containers[0].args == ["keep", "also-keep"]
