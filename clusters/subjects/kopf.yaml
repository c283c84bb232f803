kind: controller
description: >-
  Kopf, a Python framework for operators. It runs the small operator in kopf/widgets.py, to which a scenario adds
  handlers of its own by naming their file in `controller.args`.
package: pypi:kopf
dependencies_before: 2026-06-10
command: [(( build.path )), run, --standalone, --verbose, --namespace, (( ns )), (( folder + "/kopf/widgets.py" ))]
env: {WEBHOOK_CERTS: (( webhook.certs )), WEBHOOK_PORT: (( string(webhook.port) )), PYTHONDONTWRITEBYTECODE: "1"}
crds: crds/kopf.yaml
ready: Initial authentication has finished
