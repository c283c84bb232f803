title: A release that was uninstalled after a failed upgrade still has a deployed revision
description: >-
  helm uninstall --keep-history marked only the newest revision. If that was a failed upgrade, the one before it stayed
  "deployed" although its objects were gone, and later upgrades and automatic rollbacks took it for the live state.
links: [https://github.com/helm/helm/pull/12564]
tags: [helm]
subject: helm
proof: {4.0.4: buggy, 4.0.5: fixed}
timeout: 2m
steps:
  - run: helm install demo ./chart --set key=level
  - {id: upgrade, run: [helm, upgrade, demo, ./chart, --set, key=not a key], may_fail: true}
  - name: "control: the server refused the upgrade"
    wait: upgrade.exit == 1 && upgrade.stderr.contains("a valid config key")
  - run: helm uninstall demo --keep-history
  - {name: "control: the ConfigMap is gone", wait: {get: configmap/settings, absent: true}}
  - {id: history, run: helm history demo -o json}
outcomes:
  buggy: history.json.map(revision, revision.status) == ["deployed", "uninstalled"]
  fixed: history.json.map(revision, revision.status) == ["superseded", "uninstalled"]
