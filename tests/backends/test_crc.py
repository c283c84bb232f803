"""The crc backend against a FAKE crc (fake_crc.py). Stand-ins play the controllers that OpenShift has installed."""

import json
from contextlib import ExitStack
from pathlib import Path

import pytest

import kuberepro as api
from kuberepro.subjects.models import deployments, images, olm
from kuberepro.subjects.models.loop import Loop
from support import fake_crc
from support.commands import Running, eventually, kuberepro
from support.crc import CRC, QUICK, install_fake, state
from support.files import ROOT, crd, scenario, write


@pytest.mark.parametrize(
    ("before", "changes"),
    [
        ({"vm": "Running"}, []),
        ({"vm": "Stopped"}, ["start", "stop"]),
        ({"vm": None, "daemon": False}, ["setup", "start", "delete"]),
    ],
)
def test_only_what_we_did_to_the_vm_is_undone_and_no_password_is_kept(warm, before, changes):
    env = install_fake(warm["kubeconfig"], **before)
    scenario(QUICK)
    done = kuberepro("run", *CRC, "--namespace", "default", "--pull-secret", write("pull secret", "{}"), env=env)
    assert (done.status, done.cases[0]["openshift"], done.cases[0]["kubernetes"]) == (0, "4.16.7", "v1.29.4")
    assert ([call for call in state()["calls"] if call != "status"], state()["vm"]) == (changes, before["vm"])
    assert Path("home/.kube/config").read_text() == "the user's own"
    assert fake_crc.PASSWORD not in done.stdout + done.stderr + "".join(
        file.read_text() for file in Path("reports").rglob("*.*") if file.is_file()
    )


def test_a_failure_that_exits_0_is_seen(warm):
    env = install_fake(warm["kubeconfig"], vm=None)
    scenario(QUICK)
    done = kuberepro("run", *CRC, env=env)
    assert (done.status, "crc start: Failed to ask for pull secret" in done.cases[0]["reason"]) == (3, True)
    assert kuberepro("run", *CRC, "--preset", "okd", env=env).status == 0


def test_setup_does_not_wait_for_a_password(warm):
    env = install_fake(warm["kubeconfig"], vm=None, daemon=False, needs_sudo=True)
    write("home/bin/sudo", '#!/bin/sh\n[ "$1" = -n ] || sleep 1h\nexit 1')  # a FAKE that prompts unless told not to
    scenario(QUICK)
    done = kuberepro("run", *CRC, env=env, timeout=60)
    assert (done.status, "run `crc setup` yourself" in done.cases[0]["reason"]) == (3, True)


def test_a_vm_of_our_own_is_deleted_after_kill_9(warm):
    scenario(f"steps: [{{run: sleep 7775}}]\n{QUICK}")
    running = Running("run", *CRC, "--preset", "okd", env=install_fake(warm["kubeconfig"], vm=None))
    running.wait_for("sleep 7775")
    running.process.kill()
    running.finish()
    assert state()["vm"] is None


def test_the_three_bugs_are_tested_as_installed():
    names = ["deploymentconfig-apply", "kubeletconfig-pruning", "operatorgroup-secret"]
    with api.cluster("1.30") as cluster, cluster.namespace() as holder, ExitStack() as controllers:
        env = install_fake(holder.kubeconfig)
        absent = kuberepro("run", names[2], *CRC, env=env).cases
        assert [(case["status"], case["reason"]) for case in absent] == [
            ("skipped", "olm is not installed on this cluster")
        ]
        for file in (
            "clusters/subjects/crds/olm.yaml",
            "clusters/subjects/crds/openshift.yaml",
            f"scenarios/openshift/{names[1]}/crd-preserving.yaml",
        ):
            holder.create(ROOT / file)
        holder.create(json.loads(crd("ClusterVersion", "Cluster").replace("example.com", "config.openshift.io")))
        holder.apply(
            {
                "apiVersion": "config.openshift.io/v1",
                "kind": "ClusterVersion",
                "metadata": {"name": "version"},
                "status": {"desired": {"version": "4.17.3"}},
            }
        )
        running = Running("run", *names, *CRC, "--allow-cluster-writes", env=env)
        models = (
            olm.OperatorGroupStatus,
            olm.InstallPlans,
            images.ImageStreamStatus,
            images.ImageTriggers,
            deployments.DeploymentConfigs,
        )

        def cases():
            found = [each["metadata"]["name"] for each in holder.get("namespaces")["items"]]
            found = [name for name in found if name.startswith(("kr-operator", "kr-deployment"))]
            return found if len(found) == 2 else None

        for namespace in eventually(cases):
            for model in models:
                controllers.enter_context(Loop(model(holder._sandbox.client.api, namespace, "fixed")))
        done = running.finish()
    assert [(case["build"], case["observed"], case["openshift"]) for case in done.cases] == [
        ("installed", "fixed", "4.17.3")
    ] * 3
