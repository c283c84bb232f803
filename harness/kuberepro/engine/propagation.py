"""Waits until the cluster has caught up with what an attempt wrote: its roles and policies, and its custom kinds."""

from kuberepro.base.errors import NeedsOwnCluster
from kuberepro.engine import admission
from kuberepro.engine.environment import Environment
from kuberepro.engine.health import Health
from kuberepro.engine.kinds import survives_restart
from kuberepro.engine.tenants import Tenant
from kuberepro.kube import crds
from kuberepro.kube.capabilities import Capability
from kuberepro.scenario.scenario import Scenario


class Propagation:
    def __init__(self, environment: Environment, scenario: Scenario, tenant: Tenant, health: Health) -> None:
        # Our own steps know the CRDs that they made. Anything else has to look them up.
        self.needs_discovery = scenario.runs_commands or bool(scenario.file.requires.apis)
        self.has_restarted_controllers = False
        self._environment = environment
        self._tests_the_cluster = scenario.subject.is_kubernetes
        self._tenant = tenant
        self._check_alive = health.check_alive

    def wait_for_admission(self) -> None:
        """Returns once the quotas, policies, roles and the like that the case has written are in effect."""
        if "kube-apiserver" in self._environment.cluster.stopped:
            return
        writes, self._tenant.lagging_writes = self._tenant.lagging_writes, {}
        if writes:
            admission.wait_until_in_effect(self._environment.cluster, writes, self._tenant.namespace, self._check_alive)

    def rely_on_controllers(self) -> None:
        """Notes that from now on the controller manager must know the case's custom kinds, and makes it so."""
        self._tenant.relies_on_controllers = True
        self.make_kinds_known()

    def make_kinds_known(self) -> bool:
        """Makes the controller manager know the case's custom kinds, if it relies on that. True if any were new."""
        environment, tenant, cluster = self._environment, self._tenant, self._environment.cluster
        if not tenant.relies_on_controllers or not environment.may_create_cluster_objects:
            return False
        if not cluster.stopped.isdisjoint(("kube-apiserver", "kube-controller-manager")):
            return False
        new = environment.kinds.unknown(tenant.crds if tenant.has_neighbours else None)
        if not new:
            return False
        if environment.tenants.company.mixed:
            raise NeedsOwnCluster("the controller manager must learn its custom kinds, which would disturb the others")
        self._check_alive()
        crds.wait_until_served(cluster.api, environment.discovery, new, 60, self._check_alive)
        # A restart makes controllers look at everything afresh, which could heal a bug of theirs.
        may_restart = not self._tests_the_cluster or all(map(survives_restart, tenant.written))
        environment.kinds.make_known(new, tenant.namespace, self._check_alive, may_restart=may_restart)
        self.has_restarted_controllers |= may_restart and Capability.RESTART_CONTROLLERS in cluster.capabilities
        return True
