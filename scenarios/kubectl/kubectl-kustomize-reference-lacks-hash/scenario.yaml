title: kubectl kustomize leaves a reference to a generated ConfigMap without its new name
description: >-
  Kustomize renames a generated ConfigMap and then rewrites what refers to it. When two overlays shared a base, and the
  workload had a suffix that the ConfigMap lacked, it could not choose between the two copies and silently left the old
  name. The pods then waited for a ConfigMap that does not exist.
links:
  - https://github.com/kubernetes-sigs/kustomize/issues/5047
  - https://github.com/kubernetes-sigs/kustomize/pull/5236
tags: [kustomize]
subject: kubectl
proof: {1.30.3: buggy, 1.31.4: fixed}
steps:
  - {id: alone, run: kubectl kustomize east}
  - name: "control: with one overlay, the reference is rewritten"
    wait: 'alone.stdout.matches("configMapRef:\\s+name: east-settings-\\w{10}\n")'
    otherwise: skip  # Kustomize 2, in kubectl up to 1.20, fails even at that
  - {id: both, run: kubectl kustomize all}
outcomes:
  buggy:
    - that: 'both.stdout.matches("configMapRef:\\s+name: settings\n")'
  fixed:
    - that: 'both.stdout.matches("configMapRef:\\s+name: east-settings-\\w{10}\n")'
    - that: 'both.stdout.matches("configMapRef:\\s+name: west-settings-\\w{10}\n")'
