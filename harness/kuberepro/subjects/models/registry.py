"""The models that subject files can name, as a stand-in or as scaffolding."""

from collections.abc import Sequence

from kuberepro.subjects.models import deployments, images, olm
from kuberepro.subjects.models.loop import Reconciler

MODELS: dict[str, Sequence[type[Reconciler]]] = {
    "olm": [olm.InstallPlans],
    "openshift-controllers": [images.ImageTriggers, deployments.DeploymentConfigs],
}
# Each with the words by which a result lists it.
SCAFFOLDING: dict[str, tuple[type[Reconciler], str]] = {
    "operatorgroup-status": (olm.OperatorGroupStatus, "OperatorGroup status, which the olm executable would write"),
    "imagestream-status": (images.ImageStreamStatus, "ImageStream status, which OpenShift's API server would write"),
}
