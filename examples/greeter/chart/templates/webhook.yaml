apiVersion: v1
kind: Service
metadata: {name: greeter}
spec:
  selector: {app: greeter}
  ports: [{port: 443, targetPort: webhook}]
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: greeter}
spec:
  secretName: greeter-tls
  dnsNames: ["greeter.{{ .Release.Namespace }}.svc"]
  issuerRef: {kind: ClusterIssuer, name: self-signed}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: greeter-{{ .Release.Namespace }}
  annotations: {cert-manager.io/inject-ca-from: "{{ .Release.Namespace }}/greeter"}
webhooks:
  - name: defaults.greeter.example.com
    clientConfig:
      service: {name: greeter, namespace: "{{ .Release.Namespace }}", path: /defaults}
    rules: [{apiGroups: [example.com], apiVersions: [v1], resources: [greetings], operations: [CREATE]}]
    admissionReviewVersions: [v1]
    sideEffects: None
