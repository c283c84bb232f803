apiVersion: apps/v1
kind: Deployment
metadata: {name: greeter}
spec:
  selector:
    matchLabels: {app: greeter}
  template:
    metadata:
      labels: {app: greeter}
    spec:
      serviceAccountName: greeter
      containers:
        - name: greeter
          image: {{ .Values.image }}
          args: ["--listen=:9443", "--certs=/etc/greeter/certs"]
          env:
            - name: WATCH_NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
          ports: [{name: webhook, containerPort: 9443}]
          volumeMounts: [{name: certs, mountPath: /etc/greeter/certs}]
      volumes:
        - name: certs
          secret: {secretName: greeter-tls}
