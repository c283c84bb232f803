title: Kustomize puts a custom resource of kind Namespace before the namespace that holds it
description: >-
  Kustomize prints namespaces first, so that its output can be applied from top to bottom. It told them by their kind
  alone, and some operators have a namespaced resource that is also called Namespace. That one came out on top, where
  its own namespace does not exist yet.
links: [https://github.com/kubernetes-sigs/kustomize/pull/5458]
tags: [kustomize, crd]
subject: kustomize
proof: {5.4.3: buggy, 5.7.1: fixed}
steps:
  - {id: built, run: kustomize build app}
outcomes:
  buggy: 'built.stdout.matches("(?s)^apiVersion: queues.kuberepro.invalid/v1\n.*\napiVersion: v1\nkind: Namespace\n")'
  fixed: 'built.stdout.matches("(?s)^apiVersion: v1\nkind: Namespace\n.*\napiVersion: queues.kuberepro.invalid/v1\n")'
