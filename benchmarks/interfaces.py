"""Each command and each front, and how they grow with their input."""

import json
import sys
from pathlib import Path

from measuring import KUBEREPRO, PYTEST, ROOT, medians, once, row, small_scenarios, warm, write

CATALOG = ROOT / "scenarios"


def commands(_: Path) -> None:
    lines = [["--help"], ["list", CATALOG], ["check", CATALOG], ["affected", CATALOG, "--k8s", "1.30"]]
    for line, timing in zip(lines, medians(7, *([KUBEREPRO, *line] for line in lines)), strict=True):
        row(f"`{line[0]}`" + " on the catalog" * (len(line) > 1), timing)
    with warm("1.34"):
        row("One scenario with no wait, on a warm cluster", *medians(7, [KUBEREPRO, "run", "crd-int-format-warning"]))
    example = ROOT / "examples/greeter"
    row("`prove` of one Kubernetes bug", once([KUBEREPRO, "prove", "cronjob-failure-policy-default"]))
    row("`verify` of the example controller", once([KUBEREPRO, "verify", example / "scenarios", "--build", "1.0.1"]))
    row("`bisect` of Helm's versions", once([KUBEREPRO, "bisect", "helm-13462-rollback-kept-object", "--offline"]))
    row("`bisect` of Kubernetes' versions", once([KUBEREPRO, "bisect", "cronjob-failure-policy-default"]))


def fronts(_: Path) -> None:
    options = [CATALOG, "--k8s", "1.29"]
    tox = [sys.executable, "-m", "tox", "-c", ROOT, "--workdir", Path("tox").absolute(), "-e", "k8s-1.29"]
    once([*tox, "--notest"])
    python = f"import kuberepro; assert not [r for r in kuberepro.run({str(CATALOG)!r}, k8s='1.29') if r.category]"
    elsewhere = f"--kuberepro-reports={Path('reports').absolute()}"
    cli, *others = medians(
        1,
        [KUBEREPRO, "run", *options],
        [sys.executable, "-c", python],
        [PYTEST, *options, "-p", "no:cacheprovider"],
        [*tox, "--", elsewhere],
    )
    row("The catalog on 1.29, from the command line", cli, "Python {}, pytest {}, tox {}".format(*others))
    write("other/test_other.py", "def test_other(): assert 1 + 1 == 2")
    plain, without = medians(9, [PYTEST, "-q", "other"], [PYTEST, "-q", "other", "-p", "no:kuberepro"])
    row("An unrelated pytest suite", plain, f"without the plugin: {without}")


def _big_crd(kilobytes: int) -> Path:
    field = {"type": "string", "description": "A field with about as much to say as most fields have. " * 2}
    properties = {f"field{number}": field for number in range(kilobytes * 1000 // len(json.dumps(field)))}
    version = {
        "name": "v1",
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": {"type": "object", "properties": properties}},
    }
    spec = {
        "group": "example.com",
        "scope": "Namespaced",
        "names": {"kind": "Big", "plural": "bigs"},
        "versions": [version],
    }
    crd = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "bigs.example.com"},
        "spec": spec,
    }
    write(f"crd-{kilobytes}/crd.json", json.dumps(crd, indent=1))
    outcomes = "outcomes: {buggy: made.code != 201, fixed: {get: crd/bigs.example.com, that: has(self.spec.versions)}}"
    return write(f"crd-{kilobytes}/scenario.yaml", f"title: big\nsteps: [{{id: made, create: crd.json}}]\n{outcomes}")


def _long_report(kilobytes: int) -> Path:
    part = "It fails for us too:\n```yaml\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: map-{0}\ndata:\n  a: b\n```\n"
    part += "E0102 03:04:05.678 controller.go:{0}] could not sync: the object has been modified\n" * 20
    return write(f"report-{kilobytes}.txt", "".join(map(part.format, range(kilobytes * 1000 // len(part)))))


def growth(_: Path) -> None:
    def both(work: str, small: list[str | Path], large: list[str | Path]) -> None:
        timings = (once([KUBEREPRO, *line], memory=True) for line in (large, small))
        large_text, small_text = (f"{each}, {each.own_megabytes:.0f} MB" for each in timings)
        row(work, large_text, f"a tenth of it: {small_text}")

    few, many = small_scenarios("few", 100), small_scenarios("many", 1000)
    both("`check` of 1,000 scenarios", ["check", few], ["check", many])
    both("`run` of 1,000 scenarios, cluster included", ["run", few], ["run", many])
    both("`run` with a 1 MB CRD, cluster included", ["run", _big_crd(100)], ["run", _big_crd(1000)])
    both(
        "`draft` of a 5 MB report",
        ["draft", _long_report(500), "--out", "short"],
        ["draft", _long_report(5000), "--out", "long"],
    )


_TIMED_CLIENT = """
import os, statistics, sys, time
from kubernetes import client, config

config.load_kube_config()
api, times = client.CoreV1Api(), []
for _ in range(1000):
    began = time.perf_counter()
    api.read_namespaced_service_account("default", os.environ["NAMESPACE"], _preload_content=False).read()
    times.append(time.perf_counter() - began)
open(sys.argv[1], "w").write(str(statistics.median(times) * 1000))
print("done", flush=True)
time.sleep(60)
"""


def proxy(_: Path) -> None:
    """A controller times its own requests, once directly and once with a fault that puts the proxy in front of it."""
    write("proxy/client.py", _TIMED_CLIENT).chmod(0o755)
    output = Path("proxy/milliseconds").absolute()
    write(
        "proxy/subjects/timed.yaml",
        f"kind: controller\ncommand: [(( python )), (( build.path )), {output}]\nready: done",
    )
    milliseconds = []
    for steps in ("", "{fault: {verb: get, delay: 0.01s, times: 1}},"):
        text = "title: t\nsubject: timed\nproof: {../client.py: fixed}\ncontroller: {start: manual}\n"
        text += f"steps: [{steps} {{start: timed}}]\n"
        scenario = write("proxy/case/scenario.yaml", f"{text}outcomes: {{buggy: ns == '', fixed: ns != ''}}")
        once([KUBEREPRO, "run", scenario])
        milliseconds.append(float(output.read_text()))
    row("A controller's request through the proxy of faults", "{1:.1f} ms, directly {0:.1f} ms".format(*milliseconds))
