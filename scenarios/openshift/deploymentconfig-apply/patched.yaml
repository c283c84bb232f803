# Like the Template's DeploymentConfig. It is never applied again, and only its image is patched.
apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata:
  name: patched
  annotations: {deploy.openshift.io/deployer-pod.ignore: "true"}
spec:
  replicas: 0
  selector: {name: patched}
  strategy:
    type: Rolling
    rollingParams: {intervalSeconds: 1, updatePeriodSeconds: 1, timeoutSeconds: 600, maxSurge: 25%, maxUnavailable: 25%}
  triggers:
  - type: ImageChange
    imageChangeParams:
      automatic: true
      containerNames: [app]
      from: {kind: ImageStreamTag, name: "app:latest"}
  - type: ConfigChange
  template:
    metadata:
      labels: {name: patched}
    spec:
      containers: [{name: app, image: " "}]
