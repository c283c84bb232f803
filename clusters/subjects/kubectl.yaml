kind: tool
description: kubectl. Unless a version is named, it matches the cluster's.
package: kubernetes-client
env:
  GOGC: 400  # a short-lived Go program spends much of its time collecting garbage
