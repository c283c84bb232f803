title: kubectl create secret docker-registry refuses a file that is given without a key
description: >-
  With --from-file and only a path, the file's own name became the Secret's key. The type requires the key
  .dockerconfigjson, so the server refused the Secret.
workaround: Name the key, as in --from-file=.dockerconfigjson=config.json.
links: [https://github.com/kubernetes/kubernetes/pull/119589]
tags: [secrets]
subject: kubectl
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  buggy: [1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3]
  fixed: [">=1.31"]
requires: {kubernetes: ">=1.20"}
steps:
  - name: "control: with the key named, it works"
    run: kubectl create secret docker-registry keyed --from-file=.dockerconfigjson=config.json
  - {id: bare, run: kubectl create secret docker-registry bare --from-file=config.json, may_fail: true}
outcomes:
  buggy: 'bare.exit == 1 && bare.stderr.contains("data[.dockerconfigjson]: Required value")'
  fixed:
    - bare.exit == 0
    - {get: secret/bare, that: 'self.data.map(key, key) == [".dockerconfigjson"]'}
