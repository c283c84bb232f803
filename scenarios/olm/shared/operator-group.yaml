description: Creates the OperatorGroup without which OLM installs nothing in a namespace.
params: {spec: {}}  # all namespaces
steps:
  - id: group
    create: {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: group}, spec: (( params.spec ))}
  - wait: {get: operatorgroup/group, that: has(self.status.namespaces)}
