"""A controller that runs in the cluster: a release from its manifests, a vendor's image, or what is installed."""

from contextlib import suppress
from pathlib import Path

from kuberepro.backends.cluster import Backend, ClusterSpec
from kuberepro.base.errors import Crash, Inconclusive, Skip
from kuberepro.base.waiting import wait_for
from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.guard.writes import HINT
from kuberepro.kube.api import ApiError, Object
from kuberepro.kube.capabilities import Capability
from kuberepro.subjects import installing, releases
from kuberepro.subjects.deployments import ROLLOUT_SECONDS, Deployment, log_from_now, pod_states
from kuberepro.subjects.drivers.driver import Driver
from kuberepro.subjects.releases import Candidate


class _PodsDriver(Driver):
    """The pods outlive each attempt, so they are not stopped. Their health is confirmed once, before the verdict."""

    @property
    def takes_turns(self) -> bool:
        """Attempts that read the log would read one another's lines."""
        return any(check.log for check in self.scenario.file.checks())

    def _deployments(self, sandbox: Sandbox) -> list[Deployment]:
        assert self.subject.file
        api = sandbox.environment.cluster.api
        pairs = (text.rpartition("/")[::2] for text in self.subject.file.deployments)
        named = (Deployment(api, namespace or "default", name) for namespace, name in pairs)
        return [each for each in named if api.get(each.path)]

    def _is_there(self, sandbox: Sandbox) -> bool:
        crds = self.subject.crds
        return bool(installing.served(sandbox.environment, crds) if crds else self._deployments(sandbox))

    def _follow(self, sandbox: Sandbox, image_ids: set[str]) -> None:
        """Allows a verdict only if the pods stay as they are, and run one of the images, if any are given."""
        deployments = self._deployments(sandbox)
        before = pod_states(deployments)
        sandbox.result.digests |= {pod: image for pod, (image, _) in before.items()}

        def confirm() -> None:
            if pod_states(deployments) != before:
                raise Crash(f"a pod of {self.subject.name} was restarted or replaced during the case")
            for pod, (image, _) in before.items():
                if image_ids and not image.endswith(tuple(image_ids)):
                    raise Inconclusive(f"pod {pod} runs {image}, which is not {self.build.label}")

        confirm()
        sandbox.tenant.relies_on_controllers = sandbox.secrecy.subject_is_unseen = True
        sandbox.health.confirm_later(confirm)
        if before:
            with suppress(ApiError):  # without a log, an outcome that reads it is neither shown nor ruled out
                sandbox.logs.add(self.subject.name, log_from_now(deployments))


class InstalledDriver(_PodsDriver):
    def start(self, sandbox: Sandbox, store: Store) -> None:
        if not self._is_there(sandbox):
            raise Skip(f"{self.subject.name} is not installed on this cluster")
        with suppress(ApiError):  # not everyone may look at it
            self._follow(sandbox, set())


class InClusterDriver(_PodsDriver):
    needs_kubelet = True

    @property
    def acts_everywhere(self) -> bool:
        return True

    @property
    def shared_crds(self) -> tuple[Object, ...]:
        return self.subject.crds

    def preview(self) -> list[str]:
        return [f"{self.subject.name} {self.build.label}"]

    def waits_for_pull(self, store: Store) -> bool:
        """Its images are pulled by the cluster's nodes."""
        return False

    def files(self, backend: Backend, spec: ClusterSpec) -> list[Path]:
        return []

    def prefetch(self, store: Store) -> None:
        releases.download(store, self.scenario, self.build)

    def start(self, sandbox: Sandbox, store: Store) -> None:
        key = InClusterDriver, self.subject.name, self.build
        digests, image_ids = sandbox.environment.once.get(key, lambda: self._put_in_place(sandbox, store))
        sandbox.result.digests |= digests
        self._follow(sandbox, image_ids)

    def _put_in_place(self, sandbox: Sandbox, store: Store) -> tuple[dict[str, str], set[str]]:
        """Gives the checksums of what was installed, and the image IDs of which a pod must have one."""
        is_there = self._is_there(sandbox)
        self._check_allowed(sandbox, is_there)
        candidate = _load(sandbox, self.build.image) if self.build.image else None
        release = {} if is_there else releases.install(sandbox, store, self.build, candidate)
        deployments = self._deployments(sandbox)
        if not deployments:
            raise Inconclusive(f"none of the Deployments that the subject {self.subject.name} names is there")
        if is_there and candidate:
            _replace_installed(sandbox, deployments, candidate)
        for each in deployments:
            what = f"Deployment {each.name} to roll out"
            wait_for(what, each.rolled_out, sandbox.health.check_alive, ROLLOUT_SECONDS, 0.3)
        digests = {name: f"sha256:{entry.sha256}" for name, entry in release.items()}
        return digests, candidate.identities if candidate else set()

    def _check_allowed(self, sandbox: Sandbox, is_there: bool) -> None:
        environment, name = sandbox.environment, self.subject.name
        if not environment.cluster.kubelet:
            raise Skip(
                f"{name} {self.build.label} runs in pods, which needs a kubelet; add --pods, or give an executable"
            )
        if is_there and self.build.version:
            raise Skip(f"{name} is installed here already; test --build installed")
        if not is_there and environment.guarded:
            raise Skip(f"installs {name}, which would act on the whole cluster; {HINT}")
        if is_there and not environment.options.replace_installed:
            raise Skip(f"{name} is installed here; swapping its image takes --replace-installed")


def _load(sandbox: Sandbox, image: str) -> Candidate:
    cluster = sandbox.environment.cluster
    if Capability.LOAD_IMAGES in cluster.capabilities:
        name, identities = cluster.load_image(image)
        return Candidate(name, "Never", identities)
    if image.startswith("/") or "@sha256:" not in image:
        raise Skip("this cluster cannot load an image; push it and name it by digest, as image:NAME@sha256:...")
    return Candidate(image, "IfNotPresent", {image.partition("@")[2]})


def _replace_installed(sandbox: Sandbox, deployments: list[Deployment], candidate: Candidate) -> None:
    for each in deployments:
        container = each.api.call("GET", each.path)["spec"]["template"]["spec"]["containers"][0]
        sandbox.environment.stack.callback(each.restore, container["image"], container["imagePullPolicy"])
        each.set_image(candidate.image, candidate.pull_policy)
