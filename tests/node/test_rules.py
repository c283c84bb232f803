"""What needs no node to be tested: which pods may run, and what is said where none can."""

import json

import pytest

from kuberepro.base.errors import BadFiles
from kuberepro.kube.api import Api, Response
from kuberepro.loading import catalog
from kuberepro.node import admission, host, leftovers, privileges
from support.commands import run
from support.files import scenario, write
from support.pods import by_name, phase, pod, runs


def host_path(path):
    return {"volumes": [{"name": "v", "hostPath": {"path": path}}]}


@pytest.mark.unit
@pytest.mark.parametrize(
    ("security", "spec", "objection"),
    [
        ({"privileged": True}, {}, "sets privileged"),
        ({"procMount": "Unmasked"}, {}, "sets procMount"),
        ({"aSettingOfTheFuture": True}, {}, "sets aSettingOfTheFuture"),
        ({"capabilities": {"add": ["ALL"]}}, {}, "adds the capability ALL"),
        ({}, {"hostPID": True}, "sets hostPID"),
        *(({}, host_path(path), f"mounts the node's {path}") for path in ("/", "//proc/sys", "/var", "/var/run/x")),
        ({"privileged": False, "runAsUser": 0, "capabilities": {"add": ["cap_net_admin"], "drop": ["ALL"]}}, {}, None),
        ({}, host_path("/var/log") | {"hostNetwork": True}, None),
    ],
)
def test_only_what_is_known_to_stay_in_the_node_is_allowed(security, spec, objection):
    assert privileges.objection(json.loads(pod("p", container={"securityContext": security}, **spec))) == objection


@pytest.mark.unit
@pytest.mark.parametrize(
    ("image", "name"),
    [
        ("busybox", "docker.io/library/busybox:latest"),
        ("index.docker.io/busybox:1.36", "docker.io/library/busybox:1.36"),
        ("team/a", "docker.io/team/a:latest"),
        ("localhost:5000/a", "localhost:5000/a:latest"),
        ("quay.io/a/b:1@sha256:00", "quay.io/a/b@sha256:00"),
    ],
)
def test_an_images_full_name(image, name):
    assert admission.full_name(image) == name


@pytest.mark.unit
def test_a_machine_without_the_programs_is_told_the_one_command(monkeypatch):
    find = host.find
    monkeypatch.setattr(
        host, "find", lambda name: None if name in ("ctr", "containerd", "busybox", "dnf") else find(name)
    )
    monkeypatch.setattr(host, "lacks", host.lacks.__wrapped__)
    runs("bug", pod("p"))
    (result,) = run()
    assert result.status == "skipped"
    assert "run `sudo apt-get install containerd" in result.reason and "busybox-static" in result.reason
    assert result.reason.endswith("--backend kind")


@pytest.mark.unit
@pytest.mark.parametrize("text", ["steps: [{restart: kubelet}]", "cluster: {flags: {kube-proxy: {v: 2}}}"])
def test_a_nodes_programs_need_pods(text):
    scenario(f"{text}\noutcomes: {{buggy: ns == '', fixed: ns != ''}}")
    with pytest.raises(BadFiles, match="only for a scenario that says 'requires"):
        catalog.select()


def test_with_no_kubelet_a_pods_state_decides_nothing_unless_the_scenario_wrote_it(warm):
    made, exists = f"{{create: {pod('p')}}}", "{get: pod/p}"
    listed = "{id: r, run: kubectl get pods}"
    written = "{patch: pod/p, subresource: status, with: {status: {phase: Running}}}"
    restarted = "{get: pod/p, that: 'self.status.?containerStatuses.orValue([]).exists(c, c.restartCount > 0)'}"
    for name, steps, buggy, fixed in [
        ("pending", made, phase("p", "Pending"), phase("p", "Running")),
        ("ruled-out", made, restarted, exists),
        ("printed", f"{made}, {listed}", "r.stdout.contains('Pending')", "r.stdout == ''"),
        ("event", made, "{get: events, like: {reason: BackOff}}", exists),
        ("logged", f"{made}, {{id: r, run: kubectl logs p}}", "r.stdout.contains('panic')", exists),
        ("written", f"{made}, {written}", phase("p", "Pending"), phase("p", "Running")),
        ("namespace", made, "ns == ''", "{get: (( 'namespace/' + ns )), like: {status: {phase: Active}}}"),
    ]:
        scenario(f"settle: 0\nsteps: [{steps}]\noutcomes:\n  buggy: {buggy}\n  fixed: {fixed}", name)
    found = by_name(run())
    assert (found.pop("written"), found.pop("namespace")) == ("fixed", "fixed")
    for reason in found.values():
        assert reason.startswith("inconclusive") and "requires: {pods: true}" in reason


@pytest.mark.unit
def test_what_a_dead_run_left_is_removed_and_a_living_ones_is_not(private_cache):
    abandoned = write(private_cache / "nodes/kuberepro-dead/cgroups", "").parent
    with leftovers.workspace() as (first, _), leftovers.workspace() as (second, _):
        assert (abandoned.exists(), first.exists(), second.exists()) == (False, True, True)
    assert list((private_cache / "nodes").iterdir()) == []


def test_a_failed_list_of_pods_does_not_let_fixed_through(warm, monkeypatch):
    read = Api.read

    def failing(api, path, **options):
        return Response.refusal(500, "down") if path.endswith("/pods") and not options else read(api, path, **options)

    monkeypatch.setattr(Api, "read", failing)
    scenario(
        f"settle: 0\nsteps: [{{create: {pod('p')}}}]\noutcomes: {{buggy: {phase('p', 'Failed')}, fixed: {{get: pod/p}}}}"
    )
    assert by_name(run())["bug"].startswith("inconclusive")
