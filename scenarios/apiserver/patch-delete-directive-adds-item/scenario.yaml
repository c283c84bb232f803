title: A patch that deletes an environment variable adds it if the container has none
description: >-
  Where the patched field did not exist, a strategic merge patch was copied into the object with its directives still
  in it. An item marked "$patch: delete" became a real item, here a variable with an empty value.
links: [https://github.com/kubernetes/kubernetes/pull/117568]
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
        spec: {containers: [{name: app, image: none.invalid/app, env: [{name: DEBUG, value: "1"}]}]}
  - id: first
    patch: podtemplate/app
    type: strategic
    with: &removal {template: {spec: {containers: [{name: app, env: [{name: DEBUG, $patch: delete}]}]}}}
  - name: "control: the first patch removes the variable"
    wait: "!has(first.object.template.spec.containers[0].env)"
  - {id: second, patch: podtemplate/app, type: strategic, with: *removal}
outcomes:
  buggy: 'second.object.template.spec.containers[0].env == [{"name": "DEBUG"}]'
  fixed: second.object.template.spec.containers.map(c, has(c.env)) == [false]
