title: kubectl create job --from=cronjob needs rights on the CronJob's finalizers
description: >-
  kubectl began to set blockOwnerDeletion on the new Job's reference to its CronJob. Where the admission plugin
  OwnerReferencesPermissionEnforcement is on, as on OpenShift, that takes a permission that users had never needed.
workaround: Allow the user to update cronjobs/finalizers.
links: [https://github.com/kubernetes/kubernetes/pull/124883]
tags: [jobs, rbac, regression]
subject: kubectl
proof: {1.29.4: buggy, 1.30.3: fixed}
known:
  buggy: [1.29.4]
  fixed: [
    1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4,
    1.34.0, 1.34.3,
  ]
cluster:
  flags: [--enable-admission-plugins=OwnerReferencesPermissionEnforcement]
steps:
  - {id: cron, create: cronjob.yaml}
  - create: access.yaml
  - name: "control: the plugin refuses blockOwnerDeletion to this user"
    create:
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: control
        ownerReferences:
          - apiVersion: (( cron.object.apiVersion ))
            kind: CronJob
            name: yearly
            uid: (( cron.object.metadata.uid ))
            blockOwnerDeletion: true
      spec: (( cron.object.spec.jobTemplate.spec ))
    as: operator
    dry_run: true
    until: self.code == 403 && self.message.contains("can't set finalizers")
  - {id: made, run: kubectl --as=operator create job now --from=cronjob/yearly, may_fail: true}
  - name: this kubectl lacks an older defect, a wrong apiVersion in the reference
    wait: '!made.stderr.contains("cannot find RESTMapping")'
    otherwise: skip
outcomes:
  buggy:
    - that: made.exit == 1 && made.stderr.matches("blockOwnerDeletion.*can't set finalizers")
  fixed:
    - that: made.exit == 0
    - get: job/now
