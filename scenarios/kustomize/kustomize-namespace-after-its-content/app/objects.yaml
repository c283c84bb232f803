apiVersion: v1
kind: Namespace
metadata: {name: messaging}
---
apiVersion: queues.kuberepro.invalid/v1
kind: Namespace
metadata: {name: orders, namespace: messaging}
