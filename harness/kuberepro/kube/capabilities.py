"""What a backend or one of its clusters can do. Code asks for these, and never for a backend's name."""

from enum import Enum


class Capability(Enum):
    """Each value completes the sentence "the backend cannot ..."."""

    START_CLUSTERS = "start as many clusters as are asked for"
    CONFIGURE = "set flags or feature gates"
    UPGRADE = "upgrade the control plane"
    RESTART_CONTROLLERS = "restart the controller manager"
    LOAD_IMAGES = "load an image into its nodes"
