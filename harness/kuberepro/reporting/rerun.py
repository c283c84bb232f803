"""The command line that runs one case again."""

import shlex

from kuberepro.base import versions
from kuberepro.options import BACKENDS
from kuberepro.reporting.case_keys import key_of
from kuberepro.results.record import Result

_CHOOSE_THEIR_VERSION = ("crc", "existing")


def command(result: Result) -> str:
    """For the folder in which the case was run. Only `prove` runs the build that does nothing."""
    row, column = key_of(result)
    _, at, combination = result.scenario.partition("@")
    scenario = f"./{result.path}{at}{combination}" if result.path else result.scenario
    words = ["kuberepro", "prove" if result.is_control else "run", scenario]
    if result.backend != BACKENDS[0]:
        words += ["--backend", result.backend]
    is_own_kubernetes = result.subject == "kubernetes" and row.build
    if versions.is_version(column.version) and result.backend not in _CHOOSE_THEIR_VERSION and not is_own_kubernetes:
        words += ["--k8s", column.version]
    if row.build and not result.is_control:
        words += ["--build", row.build]
    return shlex.join(words)
