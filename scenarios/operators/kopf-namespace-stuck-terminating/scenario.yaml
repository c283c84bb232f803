title: A namespace that a Kopf operator serves stays Terminating
description: >-
  Kopf stopped watching a namespace as soon as it was marked for deletion. The objects in it are deleted only after
  that, so their deletion handlers never ran and their finalizers stayed. The namespace could not go away.
links: [https://github.com/nolar/kopf/pull/1225]
tags: [operators, finalizers, namespaces]
subject: kopf
timeout: 45s  # the namespace controller looks again only every few seconds
proof: {1.42.0: buggy, 1.42.1: fixed}
controller: {args: [handlers.py, --namespace, (( ns + "-team" ))]}
steps:
  - create: {apiVersion: v1, kind: Namespace, metadata: {name: (( ns + "-team" ))}}
  - create:
      apiVersion: kopf.example.com/v1
      kind: Widget
      metadata: {name: w, namespace: (( ns + "-team" ))}
      spec: {size: 2}
  - wait:
      get: widget/w
      namespace: (( ns + "-team" ))
      like: {metadata: {finalizers: [kopf.example.com/widget]}, status: {size: 2}}
  - delete: (( "namespace/" + ns + "-team" ))
outcomes:
  buggy:
    - log: kopf
      that: self.matches("Stopping the watch-stream for widgets.*-team") && !self.contains("Handler 'release'")
    - get: (( "namespace/" + ns + "-team" ))
      like: {status: {conditions: [{type: NamespaceFinalizersRemaining, status: "True"}]}}
      for: 3s
  fixed:
    - {log: kopf, that: self.contains("Handler 'release' succeeded")}
    - {get: (( "namespace/" + ns + "-team" )), absent: true}
cleanup:
  - request:
      method: PATCH
      path: (( "/apis/kopf.example.com/v1/namespaces/" + ns + "-team/widgets/w" ))
      headers: {Content-Type: application/merge-patch+json}
      body: {metadata: {finalizers: null}}
    may_fail: true
