"""`affected`: the known bugs of a Kubernetes version, and what an upgrade changes. It needs no cluster."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from kuberepro.base import versions
from kuberepro.base.errors import BadInput
from kuberepro.downloads.packages import pins
from kuberepro.loading import catalog
from kuberepro.loading.catalog import Words
from kuberepro.scenario.affected import Answer, answer, group
from kuberepro.scenario.scenario import Scenario

_GROUPS = ("present", "fixed", "introduced", "unknown", "unaffected")


@dataclass(frozen=True)
class KnownBugs:
    kubernetes: str
    to: str | None
    groups: dict[str, list[dict[str, Any]]]  # present, fixed, introduced, unknown and unaffected
    left_out: int  # scenarios of other subjects than Kubernetes and kubectl

    @property
    def considered(self) -> int:
        return sum(map(len, self.groups.values()))


def affected(
    *scenarios: str | Path, k8s: str, to: str | None = None, subject: Words = (), tag: Words = (), area: Words = ()
) -> KnownBugs:
    """As `kuberepro affected`. `k8s` is the version that you run, and `to` the one that you would upgrade to."""
    now, later = _patch(k8s), _patch(to) if to else None
    selected = catalog.select(scenarios, subject=subject, tag=tag, area=area)
    considered = sorted((each for each in selected if each.subject.follows_cluster), key=lambda each: each.name)
    groups: dict[str, list[dict[str, Any]]] = {name: [] for name in _GROUPS}
    for scenario in considered:
        answers = {version: answer(scenario, version) for version in (now, later) if version}
        groups[group(answers[now], answers[later] if later else None)].append(_entry(scenario, answers))
    return KnownBugs(now, later, groups, len(selected) - len(considered))


def _patch(text: str) -> str:
    """The patch release that the text stands for. A minor means its newest pinned patch, as it does everywhere."""
    if text == "latest":
        return str(list(pins("local")["linux-64"]["kubernetes-server"])[-1])
    if not versions.is_version(text):
        raise BadInput(f"'{text}' is not a version such as 1.30, 1.30.4 or v1.30.4-gke.1348000")
    version = versions.plain(text)
    if versions.parse(version)[0] != 1:
        raise BadInput(f"'{text}' is not a Kubernetes version; OpenShift 4.N has Kubernetes 1.(N+13)")
    tables = (pins("local")["linux-64"]["kubernetes-server"], pins("kind")["images"])
    pinned = next(filter(None, (versions.newest_matching(version, list(table)) for table in tables)), None)
    return pinned or ".".join(map(str, versions.padded(versions.parse(version))))


def _entry(scenario: Scenario, answers: dict[str, Answer]) -> dict[str, Any]:
    bases = {each.basis for each in answers.values()}
    needs = scenario.file.cluster
    return {
        "scenario": scenario.name,
        **scenario.file.model_dump(include={"title", "subject", "workaround", "links"}),
        "basis": None if None in bases else "measured" if bases == {"measured"} else "inferred",
        "needs_flags": bool(needs.flags)
        or any(_is_on(gate, version) for gate in needs.feature_gates.values() for version in answers),
        "versions": {version: asdict(each) for version, each in answers.items()},
    }


def _is_on(gate: str, version: str) -> bool:
    return gate in ("true", "false") or versions.within(version, gate)
