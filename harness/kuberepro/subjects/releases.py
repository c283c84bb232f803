"""Controllers that run in the cluster: a release from its manifests, a vendor's image, or what is installed."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import Any

from kuberepro.base import versions
from kuberepro.base.errors import Crash, Inconclusive, Skip
from kuberepro.base.waiting import cancelled_by, wait_for
from kuberepro.downloads.store import CacheEntry, Download, Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.guard.writes import HINT
from kuberepro.kube.api import Api, ApiError, Object
from kuberepro.scenario import expressions, manifests
from kuberepro.scenario.builds import Build
from kuberepro.scenario.loading import Scenario
from kuberepro.subjects.controllers import install, served

ROLLOUT_SECONDS = 300

_HOPELESS = ("CrashLoopBackOff", "ErrImageNeverPull", "ImagePullBackOff", "InvalidImageName")


@dataclass(frozen=True)
class _Candidate:
    """A vendor's image, as the cluster can run it."""

    image: str
    pull_policy: str
    identities: set[str]  # the IDs by which a pod's status may call it


@dataclass(frozen=True)
class _Deployment:
    api: Api
    namespace: str
    name: str

    @property
    def path(self) -> str:
        return f"/apis/apps/v1/namespaces/{self.namespace}/deployments/{self.name}"

    def pods(self) -> list[Object]:
        labels = self.api.call("GET", self.path)["spec"]["selector"].get("matchLabels", {})
        selector = {"labelSelector": ",".join(f"{key}={value}" for key, value in labels.items())}
        return list(self.api.call("GET", f"/api/v1/namespaces/{self.namespace}/pods", query=selector)["items"])

    def running(self) -> dict[str, Object]:
        """The status of each pod's first container, by the pod's name."""
        return {
            pod["metadata"]["name"]: status
            for pod in self.pods()
            for status in pod["status"].get("containerStatuses", [])
            if status["name"] == pod["spec"]["containers"][0]["name"]
        }

    def rolled_out(self) -> bool:
        """Old pods must be gone too, since one that is shutting down still acts."""
        stored = self.api.call("GET", self.path)
        status, wanted = stored.get("status", {}), stored["spec"]["replicas"]
        for state in (each["state"].get("waiting", {}) for each in self.running().values()):
            if state.get("reason") in _HOPELESS or "runAsNonRoot" in state.get("message", ""):
                log = ""
                with suppress(ApiError):  # one that never ran has none
                    log = "".join(self.logs(15).values())
                raise Inconclusive(f"Deployment {self.name}: {state['reason']} {state.get('message', '')}\n{log}")
        counts = (status.get("updatedReplicas"), status.get("availableReplicas"), len(self.pods()))
        return status.get("observedGeneration") == stored["metadata"]["generation"] and set(counts) == {wanted}

    def logs(self, lines: int) -> dict[str, str]:
        """The end of each pod's log, with the node's time, of a fixed width, before each line."""
        logs = {}
        for pod, status in self.running().items():
            path = f"/api/v1/namespaces/{self.namespace}/pods/{pod}/log"
            query = {"container": status["name"], "tailLines": str(lines), "timestamps": "true"}
            if not (response := self.api.read(path, query=query)).ok:
                raise ApiError(f"GET {path}", response)
            logs[pod] = response.body.decode(errors="replace")
        return logs


def provide(sandbox: Sandbox, store: Store, build: Build) -> None:
    subject = sandbox.scenario.subject
    digests, candidate = sandbox.environment.once.get(
        f"{subject.name} {build.label}", lambda: _put_in_place(sandbox, store, build)
    )
    sandbox.result.digests |= digests
    with suppress(ApiError) if build.kind == "installed" else nullcontext():  # not everyone may look at it
        deployments = _deployments(sandbox)
        before = _identities(deployments)
        sandbox.result.digests |= {pod: image for pod, (image, _) in before.items()}

        def confirm() -> None:
            if _identities(deployments) != before:
                raise Crash(f"a pod of {subject.name} was restarted or replaced during the case")
            for pod, (image, _) in before.items() if candidate else ():
                if not any(image.endswith(each) for each in candidate):
                    raise Inconclusive(f"pod {pod} runs {image}, which is not {build.label}")

        confirm()
        sandbox.tenant.relies_on_controllers = sandbox.secrecy.subject_is_unseen = True
        sandbox.health.confirm_later(confirm)
        with suppress(ApiError):  # without a log, an outcome that reads it is neither shown nor ruled out
            sandbox.logs |= {subject.name: _log_from_now(deployments)} if before else {}


def _log_from_now(deployments: list[_Deployment]) -> Callable[[], str]:
    """The pods outlive the case, and what they logged for an earlier one must not count."""
    last = {pod: text[:30] for each in deployments for pod, text in each.logs(1).items()}

    def read() -> str:
        logs = (item for each in deployments for item in each.logs(5000).items())
        lines = (line for pod, text in logs for line in text.splitlines() if line[:30] > last.get(pod, ""))
        return "\n".join(line.partition(" ")[2] for line in lines)

    return read


def _identities(deployments: list[_Deployment]) -> dict[str, tuple[str, object]]:
    return {
        pod: (status["imageID"], (status["restartCount"], "running" in status["state"]))
        for each in deployments
        for pod, status in each.running().items()
    }


def _deployments(sandbox: Sandbox) -> list[_Deployment]:
    file, api = sandbox.scenario.subject.file, sandbox.environment.cluster.api
    assert file
    named = (_Deployment(api, *text.split("/", 1)) for text in file.deployments)
    return [each for each in named if api.get(each.path)]


def _put_in_place(sandbox: Sandbox, store: Store, build: Build) -> tuple[dict[str, str], set[str]]:
    """The checksums of what was installed, and the IDs of which a pod must have one."""
    environment, subject = sandbox.environment, sandbox.scenario.subject
    there = bool(served(environment, subject.crds) if subject.crds else _deployments(sandbox))
    if build.kind == "installed":
        if not there:
            raise Skip(f"{subject.name} is not installed on this cluster")
        return {}, set()
    if not environment.cluster.kubelet:
        raise Skip(f"{subject.name} {build.label} runs in pods, which needs a kubelet; use kind, or give an executable")
    if there and build.kind == "version":
        raise Skip(f"{subject.name} is installed here already; test --build installed")
    if not there and environment.guarded:
        raise Skip(f"installs {subject.name}, which would act on the whole cluster; {HINT}")
    if there and not environment.options.replace_installed:
        raise Skip(f"{subject.name} is installed here; swapping its image takes --replace-installed")
    candidate = _load(sandbox, build.value) if build.kind == "image" else None
    release = {} if there else _install_release(sandbox, store, build, candidate)
    deployments = _deployments(sandbox)
    if not deployments:
        raise Inconclusive(f"none of the Deployments that the subject {subject.name} names is there")
    if there and candidate:
        _replace_installed(sandbox, deployments, candidate)
    for each in deployments:
        wait_for(
            f"Deployment {each.name} to roll out", each.rolled_out, sandbox.health.check_alive, ROLLOUT_SECONDS, 0.3
        )
    return {
        name: f"sha256:{entry.sha256}" for name, entry in release.items()
    }, candidate.identities if candidate else set()


def _install_release(
    sandbox: Sandbox, store: Store, build: Build, candidate: _Candidate | None
) -> dict[str, CacheEntry]:
    """The candidate goes into the manifests, so that the release's own controller never runs or leaves anything."""
    subject = sandbox.scenario.subject
    assert subject.file
    release = download(store, sandbox.scenario, build)
    objects = [each for entry in release.values() for each in manifests.read(entry.path / "manifest.yaml")]
    if candidate:
        _swap_into(objects, subject.file.deployments, candidate)
    if not candidate or set(_images_in(objects)) - {candidate.image}:
        _check_platform(sandbox, _release_of(sandbox.scenario, build))
    install(sandbox.environment, subject.name, objects)
    return release


def _swap_into(objects: list[Object], deployments: list[str], candidate: _Candidate) -> None:
    named = [
        each
        for each in objects
        if each["kind"] == "Deployment"
        and f"{manifests.name_of(each, 'namespace') or 'default'}/{manifests.name_of(each)}" in deployments
    ]
    if not named:
        raise Inconclusive(f"the release has none of the Deployments that the image is for: {', '.join(deployments)}")
    for each in named:
        try:
            container = each["spec"]["template"]["spec"]["containers"][0]
            container.update(image=candidate.image, imagePullPolicy=candidate.pull_policy)
        except (LookupError, TypeError, AttributeError) as error:
            raise Inconclusive(f"the release's Deployment {manifests.name_of(each)} has no container") from error


def _images_in(tree: Any) -> Iterator[str]:
    """Every `image` field, since a custom resource may start pods too, as OLM's ClusterServiceVersion does."""
    if isinstance(tree, dict):
        if isinstance(tree.get("image"), str):
            yield tree["image"]
        tree = list(tree.values())
    if isinstance(tree, list):
        for each in tree:
            yield from _images_in(each)


def _check_platform(sandbox: Sandbox, version: str) -> None:
    """Skips a release that no node can run. It is the nodes that count: the cluster may be on another machine."""
    subject = sandbox.scenario.subject
    assert subject.file and subject.file.release
    if not (built_for := subject.file.release.platforms.get(version)):
        return
    listed = sandbox.environment.cluster.api.read("/api/v1/nodes")  # if we may not list them, the rollout will tell
    infos = (node["status"]["nodeInfo"] for node in listed.object.get("items") or [])
    platforms = {f"{each['operatingSystem']}/{each['architecture']}" for each in infos if each["architecture"]}
    if platforms and platforms.isdisjoint(built_for):
        raise Skip(
            f"the images of {subject.name} {version} are built only for {', '.join(built_for)}, "
            f"and this cluster's nodes are {', '.join(sorted(platforms))}"
        )


def _release_of(scenario: Scenario, build: Build) -> str:
    """The version to install. An image goes into the newest release that the scenario proves."""
    proved = [each.value for each in scenario.proof if each.kind == "version"]
    return build.value if build.kind == "version" else max(proved, key=versions.parse, default="")


def download(store: Store, scenario: Scenario, build: Build) -> dict[str, CacheEntry]:
    """A release's manifests, by name."""
    subject, version = scenario.subject, _release_of(scenario, build)
    if not subject.file or not subject.file.release or not version:
        raise Skip(f"{subject.name} has no release to install")
    urls = expressions.fill(subject.file.release.manifests, {"build": {"version": version}})
    pinned = itertools.chain(subject.file.release.sha256.get(version, []), itertools.repeat(""))
    return {
        f"{version} {url.rpartition('/')[2]}": store.get(
            f"{subject.name}-{version}-manifest", [Download(url=url, file="manifest.yaml", sha256=sha256)]
        )
        for url, sha256 in zip(urls, pinned, strict=False)
    }


def _load(sandbox: Sandbox, image: str) -> _Candidate:
    if load := sandbox.environment.cluster.load_image:
        name, identities = load(image)
        return _Candidate(name, "Never", identities)
    if image.startswith("/") or "@sha256:" not in image:
        raise Skip("only kind can load an image; here, push it and name it by digest, as image:NAME@sha256:...")
    return _Candidate(image, "IfNotPresent", {image.partition("@")[2]})


def _replace_installed(sandbox: Sandbox, deployments: list[_Deployment], candidate: _Candidate) -> None:
    for each in deployments:
        container = each.api.call("GET", each.path)["spec"]["template"]["spec"]["containers"][0]
        sandbox.environment.stack.callback(_restore, each, container["image"], container["imagePullPolicy"])
        _set_image(each, candidate.image, candidate.pull_policy)


def _set_image(deployment: _Deployment, image: str, policy: str) -> None:
    at = "/spec/template/spec/containers/0"
    patch = [
        {"op": "add", "path": f"{at}/{key}", "value": value}
        for key, value in (("image", image), ("imagePullPolicy", policy))
    ]
    deployment.api.call("PATCH", deployment.path, patch, patch="json")


def _restore(deployment: _Deployment, image: str, policy: str) -> None:
    with cancelled_by(None):
        _set_image(deployment, image, policy)
        with suppress(Inconclusive):  # the candidate's pods may still be crashing on their way out
            wait_for("the installed image", deployment.rolled_out, timeout=ROLLOUT_SECONDS, pause=0.3)
