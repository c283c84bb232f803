title: Applying the same manifest a second time removes a key that the first time created
description: >-
  When kubectl apply created an object, it sent a null as it was, and the server stored an empty string. When it
  updated one, it took the same null as an order to delete the key. An application that started after the first
  deployment could lose a setting in the second, although nothing had been edited.
links: [https://github.com/kubernetes/kubernetes/pull/125646]
tags: [apply]
subject: kubectl
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  fixed: [">=1.31"]
steps:
  - run: kubectl apply --validate=false -f configmap.yaml
  - {id: first, request: GET configmap/settings}
  - run: kubectl apply --validate=false -f configmap.yaml
  - {id: second, request: GET configmap/settings}
outcomes:
  buggy: 'first.object.data == {"host": "db", "proxy": ""} && second.object.data == {"host": "db"}'
  fixed: 'first.object.data == {"host": "db"} && second.object.data == first.object.data'
