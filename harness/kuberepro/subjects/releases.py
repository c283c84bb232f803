"""Installs a release from its manifests, with a vendor's image in it if there is one."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from kuberepro.base import versions
from kuberepro.base.errors import Inconclusive, Skip
from kuberepro.downloads.store import CacheEntry, Download, Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.api import Object
from kuberepro.scenario import expressions, manifests
from kuberepro.scenario.builds import Build
from kuberepro.scenario.scenario import Scenario
from kuberepro.subjects import installing


@dataclass(frozen=True)
class Candidate:
    """A vendor's image, as the cluster can run it."""

    image: str
    pull_policy: str
    identities: set[str]  # the IDs by which a pod's status may call it


def install(sandbox: Sandbox, store: Store, build: Build, candidate: Candidate | None) -> dict[str, CacheEntry]:
    """Creates the release's objects, and gives its manifests by name.

    The candidate goes into the manifests first, so that the release's own controller never runs or leaves anything.
    """
    subject = sandbox.scenario.subject
    assert subject.file
    release = download(store, sandbox.scenario, build)
    objects = [each for entry in release.values() for each in manifests.read(entry.path / "manifest.yaml")]
    if candidate:
        _swap_into(objects, subject.file.deployments, candidate)
    if not candidate or set(_images_in(objects)) - {candidate.image}:
        _check_platform(sandbox, _release_of(sandbox.scenario, build))
    installing.install(sandbox.environment, subject.name, objects)
    return release


def _swap_into(objects: list[Object], deployments: list[str], candidate: Candidate) -> None:
    qualified = [text if "/" in text else f"default/{text}" for text in deployments]
    named = [
        each
        for each in objects
        if each["kind"] == "Deployment"
        and f"{manifests.name_of(each, 'namespace') or 'default'}/{manifests.name_of(each)}" in qualified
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
    proved = [each.version for each in scenario.proof if each.version]
    return build.version or max(proved, key=versions.parse, default="")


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
