"""Waiting for CRDs. A resource sent straight after its CRD gets a 404 more often than not."""

from collections.abc import Callable, Iterable

from kuberepro.base.errors import Inconclusive
from kuberepro.base.waiting import until
from kuberepro.kube.api import Api, Object
from kuberepro.kube.discovery import Discovery, defined_by, root


def is_established(crd: Object) -> bool:
    status = crd.get("status")
    conditions = (status.get("conditions") if isinstance(status, dict) else None) or []
    return any((each["type"], each["status"]) == ("Established", "True") for each in conditions)


def wait_until_served(
    api: Api, discovery: Discovery | None, objects: Iterable[Object], timeout: float, check_alive: Callable[[], None]
) -> None:
    """Objects other than CRDs are passed over. With `discovery`, also until other clients can find them."""
    for crd in filter(defined_by, objects):
        path = f"{root(crd['apiVersion'])}/customresourcedefinitions/{crd['metadata']['name']}"

        def conditions(path: str = path) -> list[Object]:
            return api.call("GET", path).get("status", {}).get("conditions") or []

        def served(crd: Object = crd, path: str = path) -> bool:
            check_alive()
            established = is_established(api.request("GET", path).object)
            resources = defined_by(crd)
            # From 1.31 the server answers 429 until the new kind's watch cache is filled.
            return (
                established
                and api.request("GET", resources[0].path()).code not in (404, 429)
                and (discovery is None or all(map(discovery.lists, resources)))
            )

        if not until(served, timeout, pause=0.03):
            why = "; ".join(each.get("message", "") for each in conditions() if each["status"] != "True")
            raise Inconclusive(f"CRD {crd['metadata']['name']} was not served within {timeout:g} s: {why}")
