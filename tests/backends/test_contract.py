"""The contract that every backend meets. kind and k3s need an engine, and images named in the environment."""

from contextlib import contextmanager
from pathlib import Path

import pytest

import kuberepro as api
from support.commands import kuberepro
from support.containers import containers, image_for
from support.crc import install_fake
from support.files import scenario


@contextmanager
def options_for(backend):
    if backend in ("kind", "k3s"):
        yield ["--image", image_for(backend)], {}
        assert containers() == []
    elif backend == "local":
        yield [], {}
    else:
        with api.cluster("1.29") as cluster, cluster.namespace() as holder:
            given = ["--kubeconfig", holder.kubeconfig] if backend == "existing" else []
            yield [*given, "--allow-cluster-writes"], install_fake(holder.kubeconfig)


@pytest.mark.parametrize(
    "backend", ["local", "existing", "crc", *(pytest.param(name, marks=pytest.mark.engine) for name in ("kind", "k3s"))]
)
def test_contract(backend):
    """The version is the one asked for, controllers work, kubectl reaches it, and a skip, a bug and a fix are told apart."""
    steps = """
        steps:
          - {id: version, run: kubectl version -o json}
          - run: kubectl create deployment d --image none.invalid/x
          - create: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: contract}}
        outcomes:
          {0}: [{get: pods}, version.json.clientVersion.minor == "29"]
          {1}: {get: configmap/never}
    """
    scenario(steps.replace("{0}", "buggy").replace("{1}", "fixed"), "a")
    scenario(steps.replace("{0}", "fixed").replace("{1}", "buggy"), "b")
    scenario("requires: {apis: none.example.com}\noutcomes: {buggy: ns == '', fixed: ns != ''}", "c")
    with options_for(backend) as (arguments, env):
        done = kuberepro("run", "--backend", backend, "--k8s", "1.29", "--json", *arguments, env=env)
    assert [(case["observed"], case["status"]) for case in done.cases] == [
        ("buggy", "passed"),
        ("fixed", "passed"),
        (None, "skipped"),
    ], done.stdout
    assert {(case["backend"], case["kubernetes"][:6]) for case in done.cases} == {(backend, "v1.29.")}
    assert not Path(".pytest-kind").exists()
