"""Shows Kubernetes and OpenShift bugs both buggy and fixed, on real clusters."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kuberepro.api.batches import Summary as Summary
    from kuberepro.api.batches import prove as prove
    from kuberepro.api.batches import run as run
    from kuberepro.api.batches import verify as verify
    from kuberepro.api.bisecting import Bisection as Bisection
    from kuberepro.api.bisecting import bisect as bisect
    from kuberepro.api.clusters import Cluster as Cluster
    from kuberepro.api.clusters import Namespace as Namespace
    from kuberepro.api.clusters import cluster as cluster
    from kuberepro.api.drafts import Draft as Draft
    from kuberepro.api.drafts import draft as draft
    from kuberepro.api.known_bugs import KnownBugs as KnownBugs
    from kuberepro.api.known_bugs import affected as affected
    from kuberepro.api.reports import Pages as Pages
    from kuberepro.api.reports import report as report
    from kuberepro.base.errors import BadInput as BadInput
    from kuberepro.base.errors import Inconclusive as Inconclusive
    from kuberepro.results.record import Result as Result

_NAMES_BY_MODULE = {
    "api.batches": ("Summary", "prove", "run", "verify"),
    "api.bisecting": ("Bisection", "bisect"),
    "api.clusters": ("Cluster", "Namespace", "cluster"),
    "api.drafts": ("Draft", "draft"),
    "api.known_bugs": ("KnownBugs", "affected"),
    "api.reports": ("Pages", "report"),
    "base.errors": ("BadInput", "Inconclusive"),
    "results.record": ("Result",),
}

if not TYPE_CHECKING:
    __all__ = [name for names in _NAMES_BY_MODULE.values() for name in names]


def __getattr__(name: str) -> Any:
    """Every pytest run and every command imports this package, so each part of the interface loads on first use."""
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(importlib.import_module(f"kuberepro.{module}"), name)
    raise AttributeError(f"module 'kuberepro' has no attribute '{name}'")
