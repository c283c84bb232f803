kind: controller
description: >-
  The operator of dask-kubernetes, which runs Dask clusters and jobs. Its CRDs here have an open schema, and
  dask-operator/ supplies the one function of setuptools that the package imports without depending on it.
package: pypi:dask-kubernetes
dependencies_before: 2025-04-20
executable: kopf
command: [(( build.path )), run, --standalone, --namespace, (( ns )), --module, dask_kubernetes.operator.controller]
env: {PYTHONPATH: (( folder + "/dask-operator" )), PYTHONDONTWRITEBYTECODE: "1"}
crds: crds/dask.yaml
ready: Initial authentication has finished
