"""The names of a control plane's programs."""

from typing import Literal, get_args

Program = Literal["kube-apiserver", "kube-controller-manager", "kube-scheduler"]

PROGRAMS: tuple[str, ...] = get_args(Program)  # those of a Kubernetes release, in the order in which they start
COMPONENTS = ("etcd", *PROGRAMS)
