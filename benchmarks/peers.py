"""kuberepro beside the other ways of doing the same work."""

import csv
import os
import re
import sys
from pathlib import Path

from kuberepro.backends.local import Local
from kuberepro.base import versions
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from kuberepro.options import Options
from measuring import KUBEREPRO, PYTEST, ROOT, Timing, medians, once, row, small_scenarios, warm, write


def _bin(package: str, version: str) -> Path:
    return packages.conda(Store(), package, version).path / "bin"


def _bare(version: str) -> list[str | Path]:
    script = Path(__file__).with_name("bare_control_plane.py")
    return [sys.executable, script, _bin("etcd", "3.4.16") / "etcd", _bin("kubernetes-server", version)]


def _faster(ours: Timing, theirs: Timing) -> str:
    return f"{theirs.seconds / ours.seconds:.1f}x faster"


def probes(inputs: Path) -> None:
    folder = inputs / "bugs/kubernetes"
    matrix = csv.DictReader((folder / "matrix.tsv").read_text().splitlines(), delimiter="\t")
    names = [each["bug"] for each in matrix if each["1.34.3"] == "fixed" and "crash" not in each["bug"]]
    script = 'printf "%s\\n" "$@" | xargs -P 8 -n 1 bash'
    shell = [*_bare("1.34.3"), "sh", "-c", script, "-", *(folder / name / "probe.sh" for name in names)]
    # QUIET is how long a script watches for what must not happen. The scenarios watch for 2 s.
    env = {"KUBECTL": str(_bin("kubernetes-client", "1.34.3") / "kubectl"), "QUIET": "2"}
    ours, theirs = medians(3, [KUBEREPRO, "run", "--k8s", "1.34.3", *names], shell, env=env)
    assert theirs.output.splitlines().count("FIXED") == len(names), theirs.output
    assert f"real: {len(names)} passed\n" in ours.output, ours.output
    row(
        f"{len(names)} bugs on 1.34, cluster included",
        ours,
        f"shell probes, 8 at a time: {theirs}",
        _faster(ours, theirs),
    )


def kind(inputs: Path) -> None:
    write(
        "pod/scenario.yaml",
        """title: A Deployment gets a Pod
steps: [{run: kubectl create deployment d --image none.invalid/x}, {id: pods, request: pods, until: size(self.object.items) > 0}]
outcomes: {buggy: size(pods.object.items) > 1, fixed: size(pods.object.items) == 1}
""",
    )
    write(
        "test_pod.py",
        """import time
def test_pod(kind_cluster):
    kind_cluster.kubectl("create", "deployment", "d", "--image", "none.invalid/x")
    while not kind_cluster.kubectl("get", "pods", "-o", "name"):
        time.sleep(0.1)
""",
    )
    tools = f"--kind-bin {_bin('kubernetes-kind', '0.31.0')}/kind --kind-kubectl-bin {_bin('kubernetes-client', '1.29.4')}/kubectl"
    # pytest's own figure, which leaves out the start of the container engine.
    loop = f'for _ in 1 2 3; do {PYTEST} -q test_pod.py --kind-image "$KIND_NODE_IMAGE" {tools} || exit; done'
    inside = once([inputs / "offline-engine/run", "sh", "-c", loop]).output
    theirs = Timing(sorted(map(float, re.findall(r"1 passed.* in ([\d.]+)s", inside)))[1], "")
    (ours,) = medians(3, [KUBEREPRO, "run", "pod", "--k8s", "1.29"])
    row("Start a cluster, see a Deployment's Pod, stop", ours, f"pytest-kind: {theirs}", _faster(ours, theirs))


def pod(inputs: Path) -> None:
    """The same scenario on both backends. The offline engine has its own name for busybox."""
    text = """title: A Pod finishes
requires: {pods: true}
settle: 0
steps: [{run: kubectl run p --restart Never --image IMAGE -- true}]
outcomes: {buggy: {get: pod/p, like: {status: {phase: Failed}}}, fixed: {get: pod/p, like: {status: {phase: Succeeded}}}}
"""
    write("finishes/scenario.yaml", text.replace("IMAGE", "busybox"))
    write("template.yaml", text)
    on_kind = f'{KUBEREPRO} run on-kind --backend kind --image "$KIND_NODE_IMAGE"'
    loop = f"""mkdir on-kind; sed "s#IMAGE#$WORKLOAD_IMAGE#" template.yaml > on-kind/scenario.yaml
        TIMEFORMAT='took %R'; for _ in 1 2 3; do time {on_kind} || exit; done"""
    inside = once([inputs / "offline-engine/run", "bash", "-c", loop], {"KUBEREPRO_KIND_VERSION": "0.31.0"}).output
    theirs = Timing(sorted(map(float, re.findall(r"took ([\d.]+)", inside)))[1], "")
    command = [KUBEREPRO, "run", "finishes", "--k8s", "1.29"]
    (ours,), memory = medians(3, command), once(command, memory=True).all_megabytes
    row("From nothing to a finished Pod and back", f"{ours}, {memory:.0f} MB", f"kind: {theirs}", _faster(ours, theirs))


def start(_: Path) -> None:
    command = [KUBEREPRO, "exec", "--k8s", "1.29", "--", "true"]
    ours, theirs = medians(7, command, [*_bare("1.29.4"), "true"])
    memory = once(command, memory=True).own_megabytes
    row(
        "`exec --k8s 1.29 -- true`",
        f"{ours}, {memory:.0f} MB",
        f"a bare script: {theirs}",
        f"{ours.seconds - theirs.seconds:+.2f} s",
    )


def small_cases(_: Path) -> None:
    folder = small_scenarios("small", 100)
    write(
        "test_small.py",
        """import pytest, uuid
@pytest.mark.k8s(keep=True)
@pytest.mark.parametrize("number", range(100))
def test_small(k8s, number):
    namespace = uuid.uuid4().hex
    k8s.kubectl(["create", "namespace", namespace], as_dict=False)
    k8s.apply({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "namespace": namespace}, "data": {"v": f"n{number}"}})
    assert k8s.kubectl(["get", "configmap", "a", "-n", namespace])["data"] == {"v": f"n{number}"}
    k8s.kubectl(["delete", "namespace", namespace, "--wait=false"], as_dict=False)
""",
    )
    env = {"PATH": f"{_bin('kubernetes-client', '1.29.4')}:/usr/bin:/bin", "KUBECACHEDIR": str(Path("kube").absolute())}
    timings: list[list[Timing]] = [[], []]
    for _round in range(3):
        # A cluster each, or one's namespaces would still be going while the other is timed.
        with warm("1.29"):
            timings[0].append(once([KUBEREPRO, "run", folder]))
        with warm("1.29") as kubeconfig:
            timings[1].append(
                once(
                    [
                        PYTEST,
                        "-q",
                        "test_small.py",
                        "--k8s-provider=external",
                        f"--k8s-kubeconfig-override={kubeconfig}",
                    ],
                    env,
                )
            )
    ours, theirs = (sorted(each, key=lambda timing: timing.seconds)[1] for each in timings)
    row("100 apply-and-assert cases on a ready cluster", ours, f"pytest-kubernetes: {theirs}", _faster(ours, theirs))


def matrix(_: Path) -> None:
    run = [KUBEREPRO, "run", ROOT / "scenarios", "--k8s"]
    minors = list(dict.fromkeys(map(versions.minor, Local(Options(), Store()).pinned())))
    together = once([*run, "all"], memory=True)
    apart = Timing(sum(once([*run, minor]).seconds for minor in minors), "")
    size = f"{together}, {together.all_megabytes / 1000:.1f} GB ({together.own_megabytes:.0f} MB ours)"
    row(f"The catalog on all {len(minors)} minors", size, f"one after another: {apart}", _faster(together, apart))
    others = together.all_cpu - together.own_cpu
    floor = f"a floor of {others / (os.cpu_count() or 1):.0f} s"
    row("Its processor time", f"{together.own_cpu:.0f} s", f"the programs that it runs: {others:.0f} s", floor)
    runs = sorted(Path("reports/runs").iterdir())[-len(minors) - 1]
    grid, allure = (once([KUBEREPRO, "report", runs, "--out", "report", *more]) for more in (["--no-allure"], []))
    row(f"`report` of those {len(list(runs.glob('results/*')))} results", f"grid {grid}, with Allure {allure}")
