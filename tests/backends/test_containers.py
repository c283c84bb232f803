"""kind and k3s on a real engine. WORKLOAD_IMAGE is any image with a shell, which both the engine and the node have.

With no network, set KUBEREPRO_KIND_VERSION to a kind that is in the cache, as .ci/run does.
"""

import hashlib
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

import kuberepro as api
from kuberepro.backends import k3s, kind
from kuberepro.backends.cluster import ClusterSpec
from kuberepro.base.errors import BadInput, Inconclusive
from kuberepro.downloads.store import Store
from kuberepro.options import Options
from kuberepro.subjects.deployments import Deployment
from support.commands import Running, eventually, kuberepro, run
from support.containers import containers, image_for
from support.files import crd, scenario, write

QUICK = "outcomes: {buggy: ns == '', fixed: ns != ''}"
SPEC = ClusterSpec("1.29.4", feature_gates=(("Gate", "true"),), flags=(("kube-scheduler", (("v", "2"),)),), nodes=2)


@pytest.mark.unit
def test_needs_go_into_the_kind_config_and_the_k3s_arguments():
    config = kind.config_for(SPEC)
    assert ([node["role"] for node in config["nodes"]], config["featureGates"]) == (
        ["control-plane", "worker", "worker"],
        {"Gate": True},
    )
    assert json.loads(config["kubeadmConfigPatches"][0])["scheduler"] == {"extraArgs": {"v": "2"}}
    assert {"--kubelet-arg=feature-gates=Gate=true", "--kube-scheduler-arg=v=2"} <= set(k3s.arguments_for(SPEC))


def kind_for(version=None, image=None):
    return kind.Kind(Options(image=image), Store())._choose(ClusterSpec(version))[0]


@pytest.mark.unit
@pytest.mark.parametrize("tag", ["v1.29.4", "v1.35.2", "latest", "v1.37.0"])
def test_an_image_of_ones_own_gets_the_newest_kind(tag, monkeypatch):
    monkeypatch.delenv("KUBEREPRO_KIND_VERSION", raising=False)
    assert kind_for(image=f"mine:{tag}") == "0.33.0"


@pytest.mark.unit
def test_the_kind_for_an_image_of_ones_own_can_be_named_and_a_pinned_image_keeps_its_own(monkeypatch):
    monkeypatch.setenv("KUBEREPRO_KIND_VERSION", "v0.31.0")
    assert [kind_for(image="mine"), kind_for("1.36.4"), kind_for("1.37.0")] == ["0.31.0", "0.33.0", "0.33.0"]
    monkeypatch.setenv("KUBEREPRO_KIND_VERSION", "0.31")
    with pytest.raises(BadInput, match="not a release of kind"):
        kind_for(image="mine")


@pytest.mark.unit
def test_podman_under_the_name_docker_is_podman(monkeypatch):
    for name in ("docker", "podman"):  # FAKE engines
        monkeypatch.setenv("PATH", str(write(f"bin/{name}", "#!/bin/sh\necho podman version 5.0.0").parent))
    monkeypatch.delenv("KIND_EXPERIMENTAL_PROVIDER", raising=False)
    assert kind.engine.__wrapped__() == "podman"


@pytest.mark.parametrize("failures", [2, 1000])
def test_a_deletion_that_fails_is_tried_again_and_then_reported(failures, monkeypatch):
    script = """
        #!/bin/sh
        # A FAKE driver, whose cluster never starts.
        [ "$1" = create ] && echo "no image" >&2 && exit 1
        echo try >> {tries}
        [ "$(wc -l < {tries})" -gt {failures} ] || {{ echo "did not die within timeout" >&2; exit 1; }}
    """
    tries = Path("tries").absolute()
    driver = write("driver", script.format(tries=tries, failures=failures))
    monkeypatch.setattr(kind.Kind, "driver", lambda _, job: [str(driver), job["do"]])
    monkeypatch.setattr("kuberepro.backends.containers.DELETE_SECONDS", 2.5)
    wanted = "no image" if failures == 2 else "(?s)left behind: the containers of kuberepro-.*did not die"
    with pytest.raises(Inconclusive, match=wanted), kind.Kind(Options(), Store()).running(SPEC, {}):
        pass
    assert len(tries.read_text().split()) >= 3


def on(backend):
    return ["--backend", backend, "--image", image_for(backend), "--json"]


@pytest.mark.engine
def test_on_kind_a_pod_really_runs_and_flags_and_gates_take_effect():
    arguments = on("kind")
    scenario(f"""
        requires: {{pods: true}}
        timeout: 2m
        cluster:
          nodes: 1
          feature_gates: {{CRDValidationRatcheting: true}}
          flags: [--service-node-port-range=31000-31000]
        steps:
          - run: kubectl run p --restart=Never --image {os.environ["WORKLOAD_IMAGE"]} -- sh -c "echo $((6 * 7))"
          - wait: {{get: pod/p, like: {{status: {{phase: Succeeded}}}}}}
          - {{id: log, run: kubectl logs p}}
          - {{id: metrics, request: /metrics}}
          - create: {{apiVersion: v1, kind: Service, metadata: {{name: s}}, spec: {{type: NodePort, ports: [{{port: 1}}]}}}}
        outcomes:
          buggy: log.stdout == ""
          fixed:
            - log.stdout == "42\\n" && metrics.body.matches('name="CRDValidationRatcheting",stage="[A-Z]*". 1')
            - {{get: service/s, like: {{spec: {{ports: [{{nodePort: 31000}}]}}}}}}
            - {{log: kube-scheduler, that: self.contains("Starting")}}
    """)
    done = kuberepro("run", *arguments)
    assert done.cases[0]["observed"] == "fixed", done.stdout
    assert (done.status, containers()) == (0, []), done.stderr


@pytest.mark.engine
def test_cases_share_a_kind_cluster_through_the_proxy_which_passes_exec_and_moves_who_reaches_out():
    arguments = on("kind")
    pod = f"kubectl run p --image {os.environ['WORKLOAD_IMAGE']} -- sleep 600"
    ready = "{wait: {get: pod/p, like: {status: {phase: Running}}}}"
    steps = f"[{{run: {pod}}}, {ready}, {{id: r, run: kubectl exec -i p -- cat, stdin: hello}}]"
    scenario(f"timeout: 2m\nsteps: {steps}\noutcomes: {{buggy: r.stdout == '', fixed: r.stdout == 'hello'}}", "execs")
    scenario(f"steps: [{{run: kubectl create namespace other}}]\n{QUICK}", "reaches")
    done = kuberepro("run", *arguments)
    assert [(case["observed"], bool(case["own_cluster"])) for case in done.cases] == [
        ("fixed", False),
        ("fixed", True),
    ], done.stdout
    assert (done.status, containers()) == (0, []), done.stderr


@pytest.mark.engine
@pytest.mark.parametrize(("backend", "number"), [("kind", signal.SIGINT), ("k3s", signal.SIGKILL)])
def test_the_container_is_on_loopback_and_goes_when_the_start_is_cut_short(backend, number):
    scenario(QUICK)
    running = Running("run", *on(backend))
    (line,) = eventually(lambda: [each for each in containers() if "->" in each])
    assert line.split()[1].startswith("127.0.0.1:") and line.count("->") == 1
    running.process.send_signal(number)
    running.finish()
    assert containers() == []


@pytest.mark.engine
def test_an_image_of_another_version_is_refused_and_deleted():
    scenario(QUICK)
    done = kuberepro("run", *on("k3s"), "--k8s", "1.31")
    assert (done.status, "but the server is v1.29" in done.cases[0]["reason"], containers()) == (3, True, [])


def release(mirror, version, word):
    """A controller that only says a word: its own, or the one in its image."""
    container = {
        "name": "c",
        "image": os.environ["WORKLOAD_IMAGE"],
        "command": ["sh", "-c", f"while sleep 0.2; do cat /word || echo {word}; done"],
    }
    template = {
        "metadata": {"labels": {"a": "b"}},
        "spec": {"terminationGracePeriodSeconds": 0, "containers": [container]},
    }
    spec = {"selector": {"matchLabels": {"a": "b"}}, "template": template}
    objects = [
        json.loads(crd("Word")),
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "sayer"}},
        {
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"name": "sayer", "namespace": "sayer"},
            "spec": spec,
        },
    ]
    return write(mirror.folder / version / "release.yaml", "\n---\n".join(map(json.dumps, objects)))


@pytest.fixture
def vendor(mirror):
    """A subject with two releases on loopback, a scenario, and the ID of the vendor's image `localhost/vendor:rc1`."""
    image_for("kind")
    pinned = hashlib.sha256(release(mirror, "1.0.0", "wrong").read_bytes()).hexdigest()
    write("subjects/crd.yaml.d/word.yaml", crd("Word"))
    write(
        "subjects/sayer.yaml",
        f"""
        kind: controller
        crds: crd.yaml.d/word.yaml
        deployments: sayer/sayer
        release:
          manifests: (( "{mirror.url}/" + build.version + "/release.yaml" ))
          sha256: {{1.0.0: {pinned}}}
        """,
    )
    scenario("""
        subject: sayer
        proof: {1.0.0: buggy}
        outcomes:
          buggy: {log: sayer, that: self.contains("wrong")}
          fixed: {log: sayer, that: self.contains("right")}
    """)
    engine = kind.engine()

    def ask(*words):
        return subprocess.run([engine, *map(str, words)], capture_output=True, text=True, check=True).stdout.strip()

    made = ask("create", os.environ["WORKLOAD_IMAGE"])
    ask("cp", write("word", "right\n"), f"{made}:/word")
    identity = ask("commit", made, "localhost/vendor:rc1").splitlines()[-1]
    ask("rm", made)
    ask("save", "--output", "candidate.tar", "localhost/vendor:rc1")
    yield identity
    ask("rmi", "localhost/vendor:rc1")


@pytest.mark.engine
def test_a_vendors_image_runs_beside_a_real_release(vendor):
    done = kuberepro("run", "--build", "1.0.0", "--build", "image:localhost/vendor:rc1", *on("kind"), timeout=600)
    release, candidate = done.cases
    assert (done.status, release["evidence"], release["observed"], candidate["observed"]) == (
        0,
        "real",
        "buggy",
        "fixed",
    ), done.stdout
    (image,) = (value for name, value in candidate["digests"].items() if name.startswith("sayer-"))
    assert image not in release["digests"].values()


@pytest.mark.engine
def test_an_installed_controller_is_replaced_only_when_asked_and_put_back(vendor, mirror, monkeypatch):
    with api.cluster(backend="kind", image=image_for("kind")) as cluster, cluster.namespace() as holder:
        load = cluster._environment.cluster.load_image
        name, identities = load(str(Path("candidate.tar").absolute()))
        ask = [kind.engine(), "image", "inspect", "--format", "{{index .RepoDigests 0}} {{.RepoTags}}", name]
        described = subprocess.check_output(ask, text=True)
        assert f"sha256:{vendor.removeprefix('sha256:')}" in load(described.split()[0])[1]
        assert subprocess.check_output(ask, text=True) == described
        holder.create(mirror.folder / "1.0.0/release.yaml")
        holder.run("kubectl -n sayer rollout status deployment/sayer")
        theirs = ["--kubeconfig", holder.kubeconfig, "--json", "--namespace", holder.name]
        assert [(case["build"], case["observed"]) for case in kuberepro("run", *theirs).cases] == [
            ("installed", "buggy")
        ]
        # Another's cluster pulls by digest. Here the node is given that name for the image that it already has.
        node = containers()[0].split()[0]
        (digest,) = identities - {f"sha256:{vendor.removeprefix('sha256:')}"}
        subprocess.run(
            [kind.engine(), "exec", node, "ctr", "-n", "k8s.io", "images", "tag", name, f"localhost/vendor@{digest}"],
            check=True,
        )
        build = ["--build", f"image:localhost/vendor@{digest}"]
        assert "--replace-installed" in kuberepro("run", *theirs, *build).cases[0]["reason"]
        before = holder.run("kubectl -n sayer get deployment/sayer -o jsonpath={.spec}")
        done = kuberepro("run", *theirs, *build, "--replace-installed")
        assert done.cases[0]["observed"] == "fixed", done.stdout
        assert holder.run("kubectl -n sayer get deployment/sayer -o jsonpath={.spec}") == before
        monkeypatch.setattr(Deployment, "set_image", lambda *_: None)  # as if an operator had put its own image back
        (result,) = run(kubeconfig=holder.kubeconfig, namespace=holder.name, build=build[1], replace_installed=True)
        assert (result.status, f"which is not {build[1]}" in result.reason) == ("inconclusive", True)
