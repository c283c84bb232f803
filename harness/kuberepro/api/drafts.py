"""`draft`: turns a pasted bug report into a scenario folder."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from kuberepro.base.errors import BadInput, suggestion
from kuberepro.drafting import composing, output
from kuberepro.drafting import report as reports
from kuberepro.drafting.findings import Note
from kuberepro.drafting.planning.plan import Plan, plan
from kuberepro.options import Options

if TYPE_CHECKING:
    from kuberepro.drafting.comparing.comparison import Comparison


@dataclass(frozen=True)
class Draft:
    folder: Path
    files: list[str]
    report: reports.Report  # as it was read
    subject: str
    repairs: list[Note]
    left_out: list[Note]
    has_steps: bool
    comparison: "Comparison | None"  # of the two builds


def draft(
    report: str | Path,
    *,
    out: str | Path,
    k8s: str | None = None,
    build: Sequence[str | Path] | None = None,
    subject: str | None = None,
    backend: str | None = None,
    upstream: bool = False,
    offline: bool = False,
    pull: bool = False,
) -> Draft:
    """As `kuberepro draft`. `report` is a file, or `-` for standard input.

    `build` is the buggy build and then the fixed one. Without it, `k8s` is `BUGGY,FIXED`.
    """
    folder, name = Path(out), str(report)
    options = Options(k8s=k8s, backend=backend, upstream=upstream, offline=offline, pull=pull)
    output.require_room(folder)
    if subject:
        _require_subject(subject, folder)
    builds = _two_builds(options, build)
    read = reports.read(_content(name), "standard input" if name == "-" else name)
    planned = plan(read, subject)
    if builds and not build:  # kubectl goes with the server, and any other tool stays the same on both sides
        options = replace(options, k8s=None)
        planned = planned if planned.subject == "kubectl" else replace(planned, subject="kubernetes")
    compared = _compare(read, planned, builds, folder, options) if builds and planned.runs_its_subject else None
    files = composing.files(read, planned, compared)
    output.write(folder, files)
    return Draft(
        folder,
        list(files),
        read,
        planned.subject,
        planned.repairs,
        planned.left_out,
        planned.runs_its_subject,
        compared,
    )


def _content(name: str) -> bytes:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as stream:
            return stream.read(reports.MAX_BYTES + 1)
    except OSError as error:
        hint = "; no URL is ever opened, so save the report's text in a file" if "://" in name else ""
        raise BadInput(f"cannot read {name}: {error.strerror}{hint}") from error


def _require_subject(name: str, folder: Path) -> None:
    from kuberepro.loading.subject_files import find_subject_files  # a plain draft does without the models

    known = ["kubernetes", *find_subject_files(folder.absolute().parent)]
    if name not in known:
        raise BadInput(f"there is no subject '{name}'{suggestion(name, known) or f'; there are {known}'}")


def _two_builds(options: Options, named: Sequence[str | Path] | None) -> list[str]:
    """What is to be compared, if anything."""
    if not named and options.k8s is None:
        return []
    from kuberepro.api import trials  # a plain draft does without the backends

    trials.require_own_clusters(options)
    if not named:
        return trials.two_versions(options)
    if isinstance(named, str | Path) or len(named) != 2:
        raise BadInput("--build is needed twice: for the buggy build, and then for the fixed one")
    if options.k8s and ("," in options.k8s or options.k8s == "all"):
        raise BadInput("with --build, --k8s takes the one version that both builds run on")
    return list(map(str, named))


def _compare(read: reports.Report, planned: Plan, builds: list[str], folder: Path, options: Options) -> "Comparison":
    from kuberepro.api import trials
    from kuberepro.drafting.comparing.comparison import conclude
    from kuberepro.drafting.comparing.symptoms import Symptoms

    print(f"Running the report's steps with {planned.subject} {' and '.join(builds)}", file=sys.stderr)
    compared = conclude(planned, Symptoms(read), *trials.run(planned, builds, folder, options))
    compared.kubernetes = options.k8s
    return compared
