"""`draft`: turns a pasted bug report into a scenario folder."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kuberepro.base.errors import BadInput
from kuberepro.drafting import comparison, composing, output, steps
from kuberepro.drafting import report as reports
from kuberepro.drafting.comparison import Comparison
from kuberepro.drafting.findings import Note
from kuberepro.options import Options


@dataclass(frozen=True)
class Draft:
    folder: Path
    files: list[str]
    report: reports.Report  # as it was read
    repairs: list[Note]
    has_objects_to_send: bool
    comparison: Comparison | None  # of the two versions in `k8s`


def draft(
    report: str | Path,
    *,
    out: str | Path,
    k8s: str | None = None,
    backend: str | None = None,
    upstream: bool = False,
    offline: bool = False,
) -> Draft:
    """As `kuberepro draft`. `report` is a file, or `-` for standard input. `k8s` is `BUGGY,FIXED`."""
    folder, name = Path(out), str(report)
    options = {"backend": backend, "upstream": upstream, "offline": offline}
    output.require_room(folder)
    wanted = _two_versions(k8s, options) if k8s is not None else None
    read = reports.read(_content(name), "standard input" if name == "-" else name)
    planned = steps.plan(read.objects)
    compared = _compare(planned, wanted, options) if wanted and planned.sends else None
    files = composing.files(read, planned, compared)
    output.write(folder, files)
    return Draft(folder, list(files), read, sorted(read.repairs + planned.notes), bool(planned.sends), compared)


def _content(name: str) -> bytes:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as stream:
            return stream.read(reports.MAX_BYTES + 1)
    except OSError as error:
        hint = "; no URL is ever opened, so save the report's text in a file" if "://" in name else ""
        raise BadInput(f"cannot read {name}: {error.strerror}{hint}") from error


def _two_versions(k8s: str, options: dict[str, Any]) -> list[str]:
    from kuberepro.backends import choice  # a plain draft does without the backends
    from kuberepro.kube.capabilities import Capability

    name = options["backend"]
    if name and Capability.START_CLUSTERS not in choice.backend_class(name).capabilities:
        raise BadInput(f"draft --k8s starts a cluster of each version, which the {name} backend cannot")
    with choice.choose(Options(**options), lambda _: None, lambda *_: None) as backend:
        wanted = list(filter(None, choice.resolve_versions(backend, k8s)))
    if len(wanted) != 2:
        raise BadInput("--k8s takes two different versions, the buggy one first, such as 1.33,1.34")
    return wanted


def _compare(planned: steps.Steps, wanted: list[str], options: dict[str, Any]) -> Comparison:
    from kuberepro.api.clusters import cluster

    print(f"Sending the report's objects to Kubernetes {' and '.join(wanted)}", file=sys.stderr)
    return comparison.compare(planned, wanted, lambda version: cluster(version, **options))
