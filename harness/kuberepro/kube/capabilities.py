"""What a backend or one of its clusters can do. Code asks for these, and never for a backend's name."""

from enum import Enum


class Capability(Enum):
    """Each value completes the sentence "the backend cannot ..."."""

    START_CLUSTERS = "start as many clusters as are asked for"
    CONFIGURE = "set flags or feature gates"
    UPGRADE = "upgrade the control plane"
    RESTART_CONTROLLERS = "restart the controller manager"
    STOP_COMPONENTS = "stop and start the control plane's components"
    MIX_VERSIONS = "start a component at another version"
    COMPONENT_METRICS = "read the metrics of the controller manager and the scheduler"
    CONTROL_NODES = "configure, stop or read the kubelet and kube-proxy"
    REACH_LOOPBACK = "let the API server call a webhook on this machine"
    LOAD_IMAGES = "load an image into its nodes"
