"""What the backends share whose one cluster has a version and settings that are not ours to choose."""

from contextlib import ExitStack
from pathlib import Path

from kuberepro.backends import readiness
from kuberepro.backends.cluster import Backend, Cluster, ClusterSpec
from kuberepro.base.errors import BadInput, Inconclusive
from kuberepro.base.watchdog import scratch
from kuberepro.downloads.store import Store
from kuberepro.kube import kubeconfig
from kuberepro.kube.api import Api
from kuberepro.options import Options


class Unmanaged(Backend):
    def __init__(self, options: Options, store: Store) -> None:
        super().__init__(options, store)
        self.stack = ExitStack()

    def pinned(self) -> list[str]:
        return []

    def refuses(self, spec: ClusterSpec) -> str | None:
        if reason := super().refuses(spec):
            return reason
        if spec.exclusive and not self.options.throwaway_cluster:
            return "needs a cluster to itself, and may harm it"
        return "a build of kubernetes needs a cluster that we start" if spec.build else None

    def __exit__(self, *_: object) -> None:
        self.stack.close()

    def connect(self, file: Path | None, context: str | None) -> Cluster:
        api = Api(kubeconfig.load(file, context, self.stack.enter_context(scratch())))
        self.stack.callback(api.close)
        response = api.read("/api", timeout=15)
        if response.code in (401, 403):
            raise BadInput(f"the server does not accept the kubeconfig's credentials: {response}")
        if not response.ok:
            raise Inconclusive(f"cannot reach {api.endpoint.server}: {response}")
        namespace = self.options.namespace
        if namespace and api.read(f"/api/v1/namespaces/{namespace}").code == 404:
            raise BadInput(f"there is no namespace '{namespace}' on this cluster")
        nodes = readiness.ready_nodes(api)
        release = api.read("/apis/config.openshift.io/v1/clusterversions/version")
        openshift = release.object.get("status", {}).get("desired", {}).get("version") if release.ok else None
        kubelet = nodes is None or bool(nodes)
        return Cluster(
            api=api, version=readiness.server_version(api), access=None, kubelet=kubelet, openshift=openshift
        )
