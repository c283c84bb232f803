"""Runs a draft's steps with two builds, just as `prove` will, and looks at what each has done."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from kuberepro.backends import choice
from kuberepro.base.errors import BadInput
from kuberepro.drafting import composing, output
from kuberepro.drafting.comparing.comparison import Trial
from kuberepro.drafting.comparing.observation import Observation, observe
from kuberepro.drafting.planning.plan import Plan
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.capabilities import Capability
from kuberepro.loading import catalog
from kuberepro.options import Options
from kuberepro.reporting.terminal import Display
from kuberepro.running import plan as planning
from kuberepro.running.case import Case
from kuberepro.running.named_builds import named_build
from kuberepro.scenario.builds import Build
from kuberepro.session import Session

TRIES = 2  # what differs between two tries of one build is not compared


def two_versions(options: Options) -> list[str]:
    """The two Kubernetes versions that --k8s names."""
    with choice.choose(options, lambda _: None, lambda *_: None) as backend:
        wanted = list(filter(None, choice.resolve_versions(backend, options.k8s)))
    if len(wanted) != 2:
        raise BadInput("--k8s takes two different versions, the buggy one first, such as 1.33,1.34")
    return wanted


def require_own_clusters(options: Options) -> None:
    if options.backend and Capability.START_CLUSTERS not in choice.backend_class(options.backend).capabilities:
        raise BadInput(f"draft runs a report's steps only on clusters that it starts, which {options.backend} cannot")


def run(plan: Plan, builds: list[str], out: Path, options: Options) -> tuple[Trial, Trial]:
    """The trial is written near `out`, so that it sees the same subject files, and is removed afterwards."""
    near = next(each for each in out.absolute().parents if each.is_dir())
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=near) as temporary:
        folder = Path(temporary, "draft")
        output.write(folder, composing.trial_files(plan))
        (scenario,) = catalog.select([folder])
        with Display() as display, Session(replace(options, reports=Path(temporary, "reports")), display) as session:
            planner = session.planner
            named = [named_build(session.backend, scenario, each, from_proof=False) for each in builds]
            if named[0].same_as == named[1].same_as:
                raise BadInput(f"both builds are {named[0].label}; name the buggy one, and then the fixed one")
            seen: list[list[Observation]] = [[], []]
            cases = [
                _observed(planner.with_build(scenario, each), plan, own) for each, own in zip(named, seen, strict=True)
            ]
            results = session.run(planning.distinct(cases))
    old, new = (
        Trial(_label(build, out), tries[-TRIES:], None if len(tries) >= TRIES else result.reason.partition("\n")[0])
        for build, tries, result in zip(named, seen, results, strict=True)
    )
    return old, new


def _observed(case: Case, plan: Plan, seen: list[Observation]) -> Case:
    def inspect(sandbox: Sandbox) -> None:
        seen.append(observe(sandbox, plan))

    # With a cluster for each try, a log has no lines of another, and no warm cluster is left changed.
    return replace(case, repeat=TRIES, inspect=inspect, solitary=case.solitary or plan.uses_cluster)


def _label(build: Build, out: Path) -> str:
    """The build as the scenario's `proof` has to name it."""
    if not build.value.startswith("/"):
        return build.label
    path = os.path.relpath(build.value, out.resolve())
    return path if path.startswith(".") else f"./{path}"
