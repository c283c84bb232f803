title: helm install --wait needs cluster-wide rights for a release that spans two namespaces
description: >-
  Helm 4 watches a release's objects while it waits. If they were in more than one namespace, it listed their kinds
  across the whole cluster. An account with rights in only those namespaces, as a pipeline often has, could create every
  object and still have its release marked as failed.
links: [https://github.com/helm/helm/pull/31610]
tags: [helm, wait, rbac, regression]
subject: helm
proof: {4.0.4: buggy, 4.0.5: fixed}
requires: {kubernetes: ">=1.19"}  # on older servers, Helm 4.1 never finishes a wait
timeout: 2m
steps:
  - create:
      - {apiVersion: v1, kind: Namespace, metadata: {name: (( ns + "-extra" ))}}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: pipeline}
        roleRef: &role {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
        subjects: &subjects [{apiGroup: rbac.authorization.k8s.io, kind: User, name: pipeline}]
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: pipeline, namespace: (( ns + "-extra" ))}
        roleRef: *role
        subjects: *subjects
  - {name: "control: the user may list in the first namespace", request: GET configmaps, as: pipeline, until: self.code == 200}
  - name: "control: and in the second"
    request: {path: (( "/api/v1/namespaces/" + ns + "-extra/configmaps" ))}
    as: pipeline
    until: self.code == 200
  - {id: install, run: helm install demo ./chart --kube-as-user pipeline --wait --timeout 1m, may_fail: true}
  - {name: "control: the objects were created", wait: {get: configmap/dashboard, namespace: (( ns + "-extra" ))}}
outcomes:
  buggy: install.exit == 1 && install.stderr.matches('cannot list resource "configmaps" .* at the cluster scope')
  fixed: 'install.exit == 0 && install.stdout.contains("STATUS: deployed")'
