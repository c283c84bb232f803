"""Releases on a real control plane. It is given no kubelet, so a FAKE one reports every pod as running."""

import json
import threading
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest

from kuberepro.backends.local import Local
from kuberepro.downloads.store import Store
from kuberepro.loading.subject_files import load_subject
from support.commands import kuberepro, run
from support.files import ROOT, scenario, write

CANDIDATE = f"localhost/vendor@sha256:{'1' * 64}"
RELEASED = "localhost/released:1.0.0"


def report_pods_running(api, over):
    while not over.wait(0.1):
        for pod in api.call("GET", "/api/v1/namespaces/sayer/pods")["items"]:
            path = f"/api/v1/namespaces/sayer/pods/{pod['metadata']['name']}"
            image = pod["spec"]["containers"][0]["image"]
            container = {"name": "c", "image": image, "imageID": image, "ready": True, "state": {"running": {}}}
            status = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
            body = {"status": status | {"containerStatuses": [container]}}
            api.request("PATCH", f"{path}/status", body, headers={"Content-Type": "application/merge-patch+json"})


@pytest.fixture
def cluster(monkeypatch):
    """Its nodes have `cluster.architectures`. Afterwards `cluster.images` has the image of every ReplicaSet."""
    state = SimpleNamespace(architectures=["amd64"], images=None)
    real_start = Local.start

    @contextmanager
    def start(backend, spec):
        with real_start(backend, replace(spec, fresh=True, kubelet=False)) as started:
            for name in state.architectures:
                status = {"nodeInfo": {"operatingSystem": "linux", "architecture": name}}
                started.api.call("POST", "/api/v1/nodes", {"metadata": {"name": name}, "status": status})
            started.kubelet, over = True, threading.Event()
            kubelet = threading.Thread(target=report_pods_running, args=(started.api, over))
            kubelet.start()
            try:
                yield started
                sets = started.api.call("GET", "/apis/apps/v1/replicasets")["items"]
                state.images = sorted(each["spec"]["template"]["spec"]["containers"][0]["image"] for each in sets)
            finally:
                over.set()
                kubelet.join()

    monkeypatch.setattr(Local, "start", start)
    monkeypatch.setattr(Local, "gives_kubelet", lambda *_: True)
    monkeypatch.setattr(Local, "_refuses_nodes", lambda *_: None)
    return state


def publish(mirror, deployments=("sayer",), platform="linux/amd64"):
    """A subject whose release 1.0.0 has these Deployments, and a scenario for it."""
    objects = [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "sayer"}}]
    for name in deployments:
        template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "c", "image": RELEASED}]}}
        spec = {"selector": {"matchLabels": {"app": name}}, "template": template}
        metadata = {"name": name, "namespace": "sayer"}
        objects.append({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec})
    write(mirror.folder / "release.yaml", "\n---\n".join(map(json.dumps, objects)))
    write(
        "subjects/sayer.yaml",
        f"""
        kind: controller
        deployments: sayer/sayer
        release:
          manifests: {mirror.url}/release.yaml
          platforms: {{1.0.0: [{platform}]}}
        """,
    )
    scenario("subject: sayer\nproof: {1.0.0: fixed}\noutcomes: {buggy: ns == '', fixed: ns != ''}")


@pytest.fixture(autouse=True)
def private_downloads(tmp_path, monkeypatch):
    """The releases made up here stay out of the user's cache."""
    cache = tmp_path / "cache"
    real_get = Store.get

    def get(store, name, sources):
        if name.startswith("sayer-"):
            store = Store()
            store.root = cache
        return real_get(store, name, sources)

    monkeypatch.setattr(Store, "get", get)


def test_a_candidate_is_the_only_image_that_its_deployment_ever_has(cluster, mirror):
    publish(mirror, ("sayer", "helper"))
    (result,) = run(build=f"image:{CANDIDATE}")
    assert (result.status, result.reason, cluster.images) == ("passed", "", [RELEASED, CANDIDATE])
    assert CANDIDATE in result.digests.values()


@pytest.mark.parametrize(
    ("deployments", "build", "status", "reason"),
    [
        (["sayer"], "image:localhost/vendor:rc1", "skipped", "cannot load an image"),
        (["helper"], f"image:{CANDIDATE}", "inconclusive", "none of the Deployments that the image is for"),
    ],
    ids=["cannot be loaded", "has no Deployment"],
)
def test_nothing_is_installed_for_a_candidate_that_cannot_run(cluster, mirror, deployments, build, status, reason):
    publish(mirror, deployments)
    (result,) = run(build=build)
    assert (result.status, reason in result.reason, cluster.images) == (status, True, [])


@pytest.mark.parametrize("build", ["1.0.0", f"image:{CANDIDATE}"], ids=["release", "candidate beside its images"])
def test_a_release_that_no_node_can_run_is_skipped(cluster, mirror, build):
    cluster.architectures = ["arm64"]
    publish(mirror, ("sayer", "helper"))
    (result,) = run(build=build)
    reason = "the images of sayer 1.0.0 are built only for linux/amd64, and this cluster's nodes are linux/arm64"
    assert (result.status, result.reason, cluster.images) == ("skipped", reason, [])


@pytest.mark.parametrize(
    ("architectures", "build", "image"),
    [(["arm64", "amd64"], "1.0.0", RELEASED), (["arm64"], f"image:{CANDIDATE}", CANDIDATE)],
    ids=["one node fits", "the candidate replaces every image"],
)
def test_the_platform_is_no_reason_to_skip_what_can_run(cluster, mirror, architectures, build, image):
    cluster.architectures = architectures
    publish(mirror)
    (result,) = run(build=build)
    assert (result.status, result.reason, cluster.images) == ("passed", "", [image])


def test_a_platform_names_its_system(mirror):
    publish(mirror, platform="amd64")
    done = kuberepro("check")
    assert (done.status, "'amd64' is not OS/ARCHITECTURE" in done.stdout + done.stderr) == (2, True)


@pytest.mark.unit
def test_the_buggy_olm_is_known_to_be_for_amd64_only():
    assert load_subject(ROOT / "clusters/subjects/olm.yaml").file.release.platforms["0.22.0"] == ["linux/amd64"]
