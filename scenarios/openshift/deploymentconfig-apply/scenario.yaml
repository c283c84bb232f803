title: Applying a Template again leaves a DeploymentConfig with a blank image
description: >-
  The Template leaves the image blank for an image trigger to fill in, and a second client-side apply puts the blank
  back. The DeploymentConfig controller took the blank for a new image and tried to roll it out, while the trigger
  controller never looked again. A fix that only makes the first controller wait silences the warning, and leaves the
  rollout stalled. One that looks again but still trusts the last triggered image mends the apply, and stalls when only
  the image is blanked, which a second DeploymentConfig shows.
workaround: Write to the ImageStream after the apply. Any annotation wakes the trigger controller.
links:
  - https://bugzilla.redhat.com/show_bug.cgi?id=1515902
  - https://github.com/openshift/origin/pull/17539
tags: [openshift, apply]
subject: openshift-controllers
proof:
  stand-in:buggy: buggy
  stand-in:stalled: stalled
  stand-in:shortcut: stalled
  stand-in:fixed: fixed
repeat: 17  # a build that lacks only the wait shows the warning in 7 runs of 20, and so passes 17 once in 1,500 times
steps:
  - create: imagestream.yaml
  - wait:
      - {get: imagestream/app, like: {status: {tags: [{tag: latest}]}}}
  - {id: first, process: template.yaml}
  - create: patched.yaml
  # kubectl, because `oc apply` sends a strategic merge patch, which a DeploymentConfig served as a CRD refuses.
  # Such a kind has no use for the OpenAPI document either, which a busy server is slow to make.
  - {run: kubectl apply --validate=false --openapi-patch=false -f -, stdin: (( first.stdout ))}
  - name: "control: the first rollout gets the resolved image"
    wait:
      - get: replicationcontroller/app-1
        like: {spec: {template: {spec: {containers: [{image: "registry.invalid/conformance/app:1"}]}}}}
      - get: replicationcontroller/patched-1
  - name: finish that rollout, as its deployer pod would
    patch: replicationcontroller/app-1
    with: {metadata: {annotations: {openshift.io/deployment.phase: Complete}}}
  - patch: replicationcontroller/patched-1
    with: {metadata: {annotations: {openshift.io/deployment.phase: Complete}}}
  - wait:
      - get: deploymentconfig/app
        like: {status: {conditions: [{type: Progressing, reason: NewReplicationControllerAvailable}]}}
      - get: deploymentconfig/patched
        like: {status: {conditions: [{type: Progressing, reason: NewReplicationControllerAvailable}]}}
  - {id: second, process: template.yaml, parameters: {MEMORY_LIMIT: 1Gi}}
  - {run: kubectl apply --validate=false --openapi-patch=false -f -, stdin: (( second.stdout ))}
  - name: blank only the image, which keeps the last triggered image
    patch: deploymentconfig/patched
    with: [{op: replace, path: /spec/template/spec/containers/0/image, value: " "}]
outcomes:
  buggy:
    - get: events
      that: >-
        items.exists(event, event.reason == "DeploymentCreationFailed"
        && event.message.contains("containers[0].image: Required value"))
  stalled:
    # The generation shows that the controller has seen the apply. The real fix takes up to 1.2 s to fill the image in.
    - get: deploymentconfigs
      that: >-
        items.exists(config, config.spec.template.spec.containers[0].image == " "
        && config.status.latestVersion == 1 && config.status.observedGeneration == config.metadata.generation)
      for: 4s
  fixed:
    - get: replicationcontroller/app-2
      like:
        spec:
          template:
            spec:
              containers: [{image: "registry.invalid/conformance/app:1", resources: {limits: {memory: 1Gi}}}]
    - get: deploymentconfig/app
      like: {spec: {template: {spec: {containers: [{image: "registry.invalid/conformance/app:1"}]}}}}
    - get: deploymentconfig/patched
      like: {spec: {template: {spec: {containers: [{image: "registry.invalid/conformance/app:1"}]}}}}
    - {get: events, like: {reason: DeploymentCreationFailed}, absent: true}
