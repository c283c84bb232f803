"""Points the admission and conversion webhooks in a subject's manifests at a process on this machine."""

import copy
from collections.abc import Callable, Iterator
from typing import Any

from kuberepro.kube import kubeconfig
from kuberepro.kube.api import Object

DEFAULT_PORT = 9443  # of controller-runtime

IsOwn = Callable[[dict[str, Any]], bool]  # whether a reference to a Service means the subject

_CONFIGURATIONS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")


def is_configuration(manifest: Object) -> bool:
    return manifest["kind"] in _CONFIGURATIONS


def client_configs(manifest: Object, is_own: IsOwn) -> Iterator[dict[str, Any]]:
    """The places in the object that tell the API server to call the subject through a Service."""
    configs = []
    if is_configuration(manifest):
        configs = [webhook.get("clientConfig") for webhook in manifest.get("webhooks") or []]
    elif manifest["kind"] == "CustomResourceDefinition":
        conversion = (manifest.get("spec") or {}).get("conversion") or {}
        configs = [(conversion.get("webhook") or {}).get("clientConfig"), conversion.get("webhookClientConfig")]
    return (config for config in configs if config and config.get("service") and is_own(config["service"]))


def redirected(manifest: Object, is_own: IsOwn, port: int, ca: str) -> Object:
    """A copy whose webhooks call the port on loopback, and trust the authority."""
    result = copy.deepcopy(manifest)
    for config in client_configs(result, is_own):
        path = config.pop("service").get("path") or ""
        config.update(url=f"https://127.0.0.1:{port}/{path.lstrip('/')}", caBundle=kubeconfig.encode(ca))
    return result


def disabled(manifest: Object, is_own: IsOwn) -> Object:
    """A copy without the subject's webhooks, for a build that serves none. Requests then pass unchanged."""
    own = list(client_configs(manifest, is_own))
    if not own:
        return manifest
    if is_configuration(manifest):
        return manifest | {"webhooks": [each for each in manifest["webhooks"] if each.get("clientConfig") not in own]}
    return manifest | {"spec": manifest["spec"] | {"conversion": {"strategy": "None"}}}
