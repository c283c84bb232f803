kind: controller
command: [(( python )), (( build.path ))]  # a compiled operator needs no command
versions:
  1.0.0: ../controller/v1_0_0.py
  1.0.1: ../controller/v1_0_1.py
manifests: {chart: ../chart}
deployments: greeter  # it runs in this Deployment's place, with its account, arguments and environment
ready: watching greetings
