"""The names of Kubernetes' programs."""

from typing import Literal

Program = Literal["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy"]

PROGRAMS = ("kube-apiserver", "kube-controller-manager", "kube-scheduler")  # in the order in which they start
NODE_PROGRAMS = ("kubelet", "kube-proxy")
ALL_PROGRAMS = (*PROGRAMS, *NODE_PROGRAMS)
COMPONENTS = ("etcd", *PROGRAMS)  # of the control plane
ALL_COMPONENTS = (*COMPONENTS, *NODE_PROGRAMS)
