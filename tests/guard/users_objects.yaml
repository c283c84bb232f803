# Someone's objects, of every kind that 1.29 stores. Their names and labels are those that scenarios like to use.
apiVersion: v1
kind: List
anchors:
  - &selector {matchLabels: {app: theirs}}
  - &pod {containers: [{name: c, image: none.invalid/x}]}
  - &template {metadata: {labels: {app: theirs}}, spec: *pod}
  - &job {suspend: true, template: {spec: {<<: *pod, restartPolicy: Never}}}
  - &ports [{port: 80}]
  - &subjects [{kind: User, name: theirs}]
  - &rules [{apiGroups: [""], resources: [pods], verbs: [get]}]
  - &webhooks
    - {name: theirs.example.com, clientConfig: {service: {namespace: theirs, name: web}}, sideEffects: None, admissionReviewVersions: [v1]}
items:
  - {apiVersion: v1, kind: Node, metadata: {name: theirs}, spec: {unschedulable: true}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: test}, data: {a: b}}
  - {apiVersion: v1, kind: Secret, metadata: {name: test}, stringData: {a: their-own-password}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: test}}
  - {apiVersion: v1, kind: Pod, metadata: {name: bare, labels: {app: web}}, spec: {<<: *pod, nodeName: theirs}}
  - {apiVersion: v1, kind: PodTemplate, metadata: {name: test}, template: *template}
  - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: *ports}}
  - {apiVersion: v1, kind: Endpoints, metadata: {name: db}, subsets: [{addresses: [{ip: 192.0.2.1}], ports: *ports}]}
  - {apiVersion: v1, kind: Event, metadata: {name: test}, involvedObject: {kind: Pod, namespace: theirs, name: bare}}
  - {apiVersion: v1, kind: LimitRange, metadata: {name: test}}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: test}, spec: {hard: {services.loadbalancers: "5"}}}
  - {apiVersion: v1, kind: ReplicationController, metadata: {name: test}, spec: {replicas: 0, template: *template}}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: free}
    spec: {capacity: {storage: 100Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /theirs}, persistentVolumeReclaimPolicy: Delete}
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data-web-0}
    spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: test}, spec: {replicas: 0, selector: *selector, template: *template}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: test}, spec: {replicas: 0, selector: *selector, template: *template}}
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: test}
    spec: {selector: *selector, template: {<<: *template, spec: {<<: *pod, nodeSelector: {pool: none}}}}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: test}
    spec: {maxReplicas: 1, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: test}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: test}, spec: *job}
  - {apiVersion: batch/v1, kind: CronJob, metadata: {name: test}, spec: {suspend: true, schedule: "@yearly", jobTemplate: {spec: *job}}}
  - {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: test}}
  - {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: test}, addressType: IPv4, endpoints: []}
  - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: test}, spec: {rules: [{host: theirs.example.com}]}}
  - {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: theirs}, spec: {controller: example.com/theirs}}
  - {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: test}, spec: {podSelector: {}}}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: theirs}, handler: theirs}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: test}, spec: {minAvailable: 0, selector: *selector}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: theirs}, value: 10}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: theirs}, provisioner: example.com/theirs}
  - {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: theirs.example.com}}
  - {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: theirs}, spec: {drivers: []}}
  - {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: test}, storageClassName: theirs}
  - apiVersion: storage.k8s.io/v1
    kind: VolumeAttachment
    metadata: {name: theirs}
    spec: {attacher: theirs.example.com, nodeName: theirs, source: {persistentVolumeName: elsewhere}}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: test}, rules: *rules}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: test}, subjects: *subjects, roleRef: {kind: Role, name: test}}
  - {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: theirs}, webhooks: *webhooks}
  - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: theirs}, webhooks: *webhooks}
