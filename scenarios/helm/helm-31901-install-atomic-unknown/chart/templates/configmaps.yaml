apiVersion: v1
kind: ConfigMap
metadata: {name: sound}
---
# The server refuses this one, so the install must be undone.
apiVersion: v1
kind: ConfigMap
metadata: {name: broken}
data: {not a key: x}
