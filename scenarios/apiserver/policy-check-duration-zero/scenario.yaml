title: Every check of a validating admission policy is recorded as taking no time
description: >-
  The server timed each expression, but did not copy the time into the decision that it reported. The histogram of check
  durations counted the checks and summed to zero, so an expensive policy could not be found from it.
links: [https://github.com/kubernetes/kubernetes/pull/128463]
tags: [metrics, admission, cel]
proof: {1.31.4: buggy, 1.32.2: fixed}
requires: {kubernetes: ">=1.30"}
steps:
  - create:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata: {name: needs-team}
        spec:
          matchConstraints:
            objectSelector: {matchLabels: {app: web}}
            resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
          validations: [{expression: '"team" in object.metadata.labels', message: name a team}]
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicyBinding
        metadata: {name: needs-team}
        spec: {policyName: needs-team, validationActions: [Deny]}
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {app: web}}}
    dry_run: true
    may_fail: true
    until: self.message.contains("name a team")
outcomes:
  buggy:
    - metrics: kube-apiserver
      like: {name: apiserver_validating_admission_policy_check_duration_seconds_sum, labels: {policy: needs-team}, value: 0}
  fixed:
    - metrics: kube-apiserver
      that: >-
        items.exists(s, s.name == "apiserver_validating_admission_policy_check_duration_seconds_sum"
          && s.labels.policy == "needs-team" && s.value > 0.0)
