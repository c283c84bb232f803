# What a case may write on a cluster that kuberepro did not start. Any other kind or field makes the case a skip.
#
# Each kind lists its fields beside apiVersion, kind, metadata and status. They are checked on the object as the server
# would store it, so defaults count. A field is one of:
#   any            whatever it holds
#   [A, B]         one of these values
#   a map          only these fields, for the value or for each of its items
#   (( CEL ))      the expression must be true, also where the field is missing. It sees the value as `self`, `ns`,
#                  `created` (the names of what the case has created) and `namespaced` (the plurals below).
#                  With a lent namespace, `ns` is a text that no name contains

# The prefixes of the labels and annotations that a case may set, beside those with none. Others may be orders to an
# operator, such as to copy a Secret into every namespace or to publish a DNS name.
prefixes: >-
  (app|apps|batch|deployment|endpointslice|kubectl|pod-security|statefulset)\.kubernetes\.io/|(meta\.)?helm\.sh/|kuberepro/
  |kubernetes\.io/(change-cause|metadata\.name|service-account\.(name|uid)|service-name)$
  |(.*\.)?(example|invalid|test|example\.(com|org|net))/|deploy\.openshift\.io/|openshift\.io/(encoded-)?deployment

parts:
  # With a class of the case's own, it can neither bind one of the user's volumes nor have one provisioned.
  claim: &claim
    accessModes: any
    resources: any
    volumeMode: any
    storageClassName: (( self != null && self.contains(ns) ))
    volumeName: (( self == null || self.contains(ns) ))
  security: &security
    allowPrivilegeEscalation: any
    capabilities: {drop: any}
    fsGroup: any
    fsGroupChangePolicy: any
    readOnlyRootFilesystem: any
    runAsGroup: any
    runAsNonRoot: any
    runAsUser: any
    seLinuxOptions: {level: any}
    seccompProfile: {type: [RuntimeDefault]}
    supplementalGroups: any
  container: &container
    args: any
    command: any
    env: any
    envFrom: any
    image: any
    imagePullPolicy: any
    lifecycle: any
    livenessProbe: any
    name: any
    ports: {containerPort: any, name: any, protocol: any}
    readinessProbe: any
    resizePolicy: any
    resources: any
    restartPolicy: any
    securityContext: *security
    startupProbe: any
    stdin: any
    stdinOnce: any
    terminationMessagePath: any
    terminationMessagePolicy: any
    tty: any
    volumeMounts: {mountPath: any, name: any, readOnly: any, subPath: any, subPathExpr: any}
    workingDir: any
  # With no list of namespaces, it concerns only the pods of its own.
  term: &term {labelSelector: any, matchLabelKeys: any, mismatchLabelKeys: any, topologyKey: any, namespaceSelector: (( self == null ))}
  affinity: &affinity
    preferredDuringSchedulingIgnoredDuringExecution: {podAffinityTerm: *term, weight: any}
    requiredDuringSchedulingIgnoredDuringExecution: *term
  # Its priority is checked apart, against the pods that it could preempt.
  pod: &pod
    activeDeadlineSeconds: any
    affinity: {nodeAffinity: any, podAffinity: *affinity, podAntiAffinity: *affinity}
    automountServiceAccountToken: any
    containers: *container
    dnsConfig: any
    dnsPolicy: any
    enableServiceLinks: any
    hostAliases: any
    hostname: any
    imagePullSecrets: any
    initContainers: *container
    nodeName: any
    nodeSelector: any
    os: any
    preemptionPolicy: any
    priority: any
    priorityClassName: any
    readinessGates: any
    resources: any
    restartPolicy: any
    schedulerName: [default-scheduler]
    schedulingGates: any
    securityContext: *security
    serviceAccount: any
    serviceAccountName: any
    shareProcessNamespace: any
    subdomain: any
    terminationGracePeriodSeconds: any
    tolerations: any
    topologySpreadConstraints: any
    volumes:
      configMap: any
      downwardAPI: any
      emptyDir: any
      ephemeral: {volumeClaimTemplate: {metadata: any, spec: *claim}}
      name: any
      persistentVolumeClaim: any
      projected: any
      secret: any
  template: &template {metadata: any, spec: *pod}
  replicas: &replicas {minReadySeconds: any, replicas: any, selector: any, template: *template}
  job: &job
    activeDeadlineSeconds: any
    backoffLimit: any
    backoffLimitPerIndex: any
    completionMode: any
    completions: any
    manualSelector: any
    maxFailedIndexes: any
    parallelism: any
    podFailurePolicy: any
    podReplacementPolicy: any
    selector: any
    successPolicy: any
    suspend: any
    template: *template
    ttlSecondsAfterFinished: any
  own_namespace: &own_namespace >-
    (( self != null && (self.?matchLabels["kubernetes.io/metadata.name"].orValue("") == ns
    || self.?matchExpressions.orValue([]).exists(e, e.key == "kubernetes.io/metadata.name" && e.operator == "In" && e.values == [ns])
    || "kr-" + self.?matchLabels["kuberepro/case"].orValue("") == ns) ))
  # A namespace selector does not apply to cluster-scoped objects.
  namespaced_rules: &namespaced_rules >-
    (( self == null || self.all(rule, rule.?scope.orValue("*") == "Namespaced"
    || rule.resources.all(resource, resource.split("/")[0] in namespaced)) ))
  webhooks: &webhooks
    webhooks:
      admissionReviewVersions: any
      clientConfig: any
      failurePolicy: any
      matchConditions: any
      matchPolicy: any
      name: any
      namespaceSelector: *own_namespace
      objectSelector: any
      reinvocationPolicy: any
      rules: *namespaced_rules
      sideEffects: any
      timeoutSeconds: any

# In the case's own namespace. The kinds of CRDs that the run has created are allowed too, as no operator has them.
namespaced:
  configmaps: any
  controllerrevisions.apps: any
  cronjobs.batch:
    spec:
      concurrencyPolicy: any
      failedJobsHistoryLimit: any
      jobTemplate: {metadata: any, spec: *job}
      schedule: any
      startingDeadlineSeconds: any
      successfulJobsHistoryLimit: any
      suspend: any
      timeZone: any
  deployments.apps:
    spec:
      minReadySeconds: any
      paused: any
      progressDeadlineSeconds: any
      replicas: any
      revisionHistoryLimit: any
      selector: any
      strategy: any
      template: *template
  endpoints: any
  endpointslices.discovery.k8s.io: any
  events: any
  events.events.k8s.io: any
  horizontalpodautoscalers.autoscaling: any
  jobs.batch: {spec: *job}
  leases.coordination.k8s.io: any
  limitranges: any
  networkpolicies.networking.k8s.io: any
  persistentvolumeclaims: {spec: *claim}
  poddisruptionbudgets.policy: any
  pods: {spec: *pod}
  podtemplates: any
  replicasets.apps: {spec: *replicas}
  replicationcontrollers: {spec: *replicas}
  resourcequotas: any
  rolebindings.rbac.authorization.k8s.io: any
  roles.rbac.authorization.k8s.io: any
  secrets: any
  serviceaccounts: any
  services:
    spec:
      clusterIP: any
      clusterIPs: any
      externalName: any
      internalTrafficPolicy: any
      ipFamilies: any
      ipFamilyPolicy: any
      ports: {appProtocol: any, name: any, port: any, protocol: any, targetPort: any}
      publishNotReadyAddresses: any
      selector: any
      sessionAffinity: any
      sessionAffinityConfig: any
      trafficDistribution: any
      type: [ClusterIP, ExternalName]
  statefulsets.apps:
    spec:
      minReadySeconds: any
      ordinals: any
      persistentVolumeClaimRetentionPolicy: any
      podManagementPolicy: any
      replicas: any
      revisionHistoryLimit: any
      selector: any
      serviceName: any
      template: *template
      updateStrategy: any
      volumeClaimTemplates: {apiVersion: any, kind: any, metadata: any, spec: *claim, status: any}
  # OpenShift's and OLM's kinds, in forms for which their controllers need nothing outside the namespace.
  deploymentconfigs.apps.openshift.io:
    spec:
      paused: any
      replicas: (( self == null || self == 0 ))
      revisionHistoryLimit: any
      selector: any
      strategy:
        activeDeadlineSeconds: any
        rollingParams: {intervalSeconds: any, maxSurge: any, maxUnavailable: any, timeoutSeconds: any, updatePeriodSeconds: any}
        type: [Rolling]
      template: *template
      triggers: any
  imagestreams.image.openshift.io:
    spec: {tags: any}
  installplans.operators.coreos.com:
    spec: {approval: any, approved: any, generation: any}
    status: >-
      (( self == null || (self.?bundleLookups.orValue([]).size() == 0 && self.?plan.orValue([]).all(step,
      step.resource.kind == "ConfigMap" && step.resource.manifest.matches('^\\{"apiVersion":"v1","kind":"ConfigMap",')
      && !step.resource.manifest.contains('"namespace"'))) ))
  operatorgroups.operators.coreos.com:
    spec: (( self != null && self.?targetNamespaces.orValue([]) == [ns] && !has(self.providedAPIs) ))

# In a lent namespace that holds more than plain data, a case may write only plain data. Where it does not, the case
# may also write the other namespaced kinds, except those that act on everything in the namespace.
plain_data: [configmaps, events, events.events.k8s.io, podtemplates, roles.rbac.authorization.k8s.io,
  rolebindings.rbac.authorization.k8s.io, secrets, serviceaccounts]
namespace_wide: [limitranges, networkpolicies.networking.k8s.io, operatorgroups.operators.coreos.com, resourcequotas]

# With --allow-cluster-writes.
cluster:
  clusterrolebindings.rbac.authorization.k8s.io:
    roleRef: any
    subjects: >-
      (( self == null || self.all(who, who.name.contains(ns) || who[?"namespace"].orValue("") == ns
      || (who.kind == "User" && !who.name.startsWith("system:") && object.roleRef.name in created)) ))
  clusterroles.rbac.authorization.k8s.io:
    metadata: (( self.?labels.orValue({}).all(key, key.startsWith("app.kubernetes.io/") || key.startsWith("helm.sh/")) ))
    rules: any
  customresourcedefinitions.apiextensions.k8s.io:
    spec: {conversion: {strategy: [None]}, group: any, names: any, preserveUnknownFields: any, scope: any, versions: any}
  ingressclasses.networking.k8s.io:
    spec: {controller: any}
  mutatingwebhookconfigurations.admissionregistration.k8s.io: *webhooks
  namespaces:
    spec: any
  persistentvolumes:
    spec:
      accessModes: any
      capacity: any
      claimRef: (( self == null || self[?"namespace"].orValue("") == ns ))
      csi: (( self != null && self.driver.contains(".invalid") ))  # any real source could be the user's data
      nodeAffinity: any
      persistentVolumeReclaimPolicy: [Retain]
      storageClassName: (( self != null && self.contains(ns) ))
      volumeMode: any
  priorityclasses.scheduling.k8s.io: {description: any, preemptionPolicy: any, value: any}
  runtimeclasses.node.k8s.io: any
  storageclasses.storage.k8s.io:
    allowVolumeExpansion: any
    provisioner: (( self.contains(".invalid") || self == "kubernetes.io/no-provisioner" || !object.metadata.name.contains(ns) ))
    reclaimPolicy: any
    volumeBindingMode: any
  validatingadmissionpolicies.admissionregistration.k8s.io:
    spec:
      auditAnnotations: any
      failurePolicy: any
      matchConditions: any
      matchConstraints: {matchPolicy: any, namespaceSelector: any, objectSelector: any, resourceRules: *namespaced_rules}
      paramKind: any
      validations: any
      variables: any
  validatingadmissionpolicybindings.admissionregistration.k8s.io:
    spec:
      matchResources: >-
        (( self != null && self.?namespaceSelector.?matchLabels["kubernetes.io/metadata.name"].orValue("") == ns ))
      paramRef: any
      policyName: (( self in created ))
      validationActions: any
  validatingwebhookconfigurations.admissionregistration.k8s.io: *webhooks
  # It reconfigures the nodes of the pools that it selects, and no pool has this role.
  kubeletconfigs.machineconfiguration.openshift.io:
    spec:
      kubeletConfig: any
      machineConfigPoolSelector: >-
        (( self == {"matchLabels": {"machineconfiguration.openshift.io/role": "worker-none"}} ))

# The kinds whose objects refer to these by name. One of the user's that is waiting for a name would take the case's.
named_by:
  clusterroles.rbac.authorization.k8s.io: [clusterrolebindings, rolebindings]
  ingressclasses.networking.k8s.io: [ingresses.networking.k8s.io]
  namespaces: [persistentvolumes, apiservices, mutatingwebhookconfigurations, validatingwebhookconfigurations]
  persistentvolumes: [persistentvolumeclaims, volumeattachments]
  priorityclasses.scheduling.k8s.io: &workloads
    [cronjobs.batch, daemonsets.apps, jobs.batch, replicasets.apps, replicationcontrollers, statefulsets.apps]
  runtimeclasses.node.k8s.io: *workloads
  storageclasses.storage.k8s.io: [persistentvolumeclaims, persistentvolumes]
  validatingadmissionpolicies.admissionregistration.k8s.io: [validatingadmissionpolicybindings]
