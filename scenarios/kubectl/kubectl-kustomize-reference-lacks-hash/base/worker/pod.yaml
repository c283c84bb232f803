apiVersion: v1
kind: Pod
metadata:
  name: mail
spec:
  containers:
    - name: app
      image: registry.invalid/mail
      envFrom:
        - configMapRef:
            name: settings
