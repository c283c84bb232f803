kind: controller
description: >-
  OpenShift's DeploymentConfig and image trigger controllers. A path is an executable that runs them. It prints no
  fixed line when it is ready, so a scenario's first rollout serves as the sign.
crds: crds/openshift.yaml
scaffolding: [imagestream-status]
stand_ins:
  buggy: {model: openshift-controllers}
  stalled: {model: openshift-controllers}  # waits on a blank image, but nothing fills it in again
  racy: {model: openshift-controllers}     # fills it in again, but does not wait for that
  shortcut: {model: openshift-controllers} # fills it in again only if the trigger was reset too
  fixed: {model: openshift-controllers}
deployments: openshift-controller-manager/controller-manager
