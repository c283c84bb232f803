"""The stand-ins against what the real controllers were recorded doing."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

import kuberepro
from kuberepro.base.waiting import until
from kuberepro.scenario import manifests
from kuberepro.subjects.models import deployments, images, olm
from kuberepro.subjects.models.loop import Loop
from support.files import ROOT

OLM = ROOT / "scenarios/openshift/operatorgroup-secret"
DC = ROOT / "scenarios/openshift/deploymentconfig-apply"


def recorded(name):
    return [json.loads(line) for line in (Path(__file__).parent / "recorded" / name).read_text().splitlines()]


@contextmanager
def cluster_with(crds, version="1.29"):
    with kuberepro.cluster(version) as cluster, cluster.namespace() as holder:
        holder.create(ROOT / "clusters/subjects/crds" / crds)
        yield cluster


@contextmanager
def modelled(cluster, mode, *models, **settings):
    with cluster.namespace(alias="testx-ns") as namespace, ExitStack() as stack:
        for kind in models:
            model = kind(namespace._sandbox.client.api, namespace.name, mode)
            vars(model).update(settings)
            stack.enter_context(Loop(model))
        yield namespace


def comparable(tree, namespace):
    """Without what differs from run to run."""
    text = json.dumps(tree).replace(namespace, "NS")
    text = re.sub(r'"\d{4}-\d\d-\d\dT[\d:]+Z"', '"TIME"', text)
    return json.loads(re.sub(r'"(uid|resourceVersion)": "[^"]+"', r'"\1": ""', text))


def install(namespace, case, plan_status):
    """Sets up one row of the truth table, and gives the plan once it has an answer."""
    account, token, role, binding, group = manifests.read(OLM / "setup.yaml")
    token["metadata"]["name"] = "zz-token" if case == "z-tokenlast" else token["metadata"]["name"]
    if case == "z-nosa":
        del group["spec"]["serviceAccountName"]
    namespace.create([account, role, binding, group])
    if not case.startswith("notok"):
        namespace.create(token)
        namespace.wait(f"secret/{token['metadata']['name']}", that="has(self.data.token)")
    if namespace._sandbox.variables.cluster["minor"] < 24:
        namespace.wait("serviceaccount/testx-sa", that="has(self.secrets)")
    decoy, plan = manifests.read(OLM / ("zsecret.yaml" if "z-" in case else "asecret.yaml"))
    if case.endswith("plain"):
        del decoy["metadata"]["annotations"]
    namespace.create([plan] if case.endswith("none") else [decoy, plan])
    namespace.wait("operatorgroup/testx-og", that="has(self.status.namespaces)")
    review = {
        "spec": {
            "user": f"system:serviceaccount:{namespace.name}:testx-sa",
            "resourceAttributes": {"namespace": namespace.name, "verb": "create", "resource": "configmaps"},
        }
    }
    namespace.step(
        request={"method": "POST", "path": "subjectaccessreviews", "body": review}, until="self.object.status.allowed"
    )
    target = f"installplan/{plan['metadata']['name']}"
    namespace.patch(target, {"status": plan_status}, "status")
    namespace.wait(target, that="has(self.status.message) || self.status.phase == 'Complete'")
    return namespace.get(target)


PLANS = {row["after"]: row["plan"] for row in recorded("olm-plans.jsonl")}
FRESH_PLAN = {"phase": "Installing", "catalogSources": [], "plan": PLANS["buggy-zsecret"]["status"]["plan"]}


@pytest.mark.parametrize("version", ["1.23", "1.24", "1.29", "1.34"])
def test_olm_truth_table(version):
    rows = [row for row in recorded("olm-truth-table.jsonl") if row["k8s"] == version]

    def replay(row):
        with modelled(cluster, row["build"], olm.OperatorGroupStatus, olm.InstallPlans) as namespace:
            status = install(namespace, row["case"], FRESH_PLAN)["status"]
            message = status.get("message", "").replace(namespace.name, f"{row['build']}-{row['case']}") or None
            conditions = [
                [each.get(key) for key in ("type", "status", "reason", "message")]
                for each in status.get("conditions", [])
            ]
            made = any(each["metadata"]["name"] == "testx-installed" for each in namespace.get("configmaps")["items"])
            return row | {"phase": status["phase"], "message": message, "conds": conditions, "cm": made}

    with cluster_with("olm.yaml", version) as cluster, ThreadPoolExecutor(10) as threads:
        assert len(rows) == 30
        assert list(threads.map(replay, rows)) == rows


def test_olm_plans_match_the_recorded_ones_field_by_field(warm):
    with cluster_with("olm.yaml") as cluster:
        for name, real in PLANS.items():
            mode, _, decoy = name.partition("-")
            impatient = {"retry_seconds": 0} if decoy == "after-60s" else {}
            with modelled(cluster, mode, olm.OperatorGroupStatus, olm.InstallPlans, **impatient) as namespace:
                ours = comparable(
                    install(namespace, "a-ann" if decoy == "asecret" else "z-ann", FRESH_PLAN)["status"], namespace.name
                )
                theirs = comparable(real["status"], real["metadata"]["namespace"])
                keys = ("phase", "message", "conditions") if impatient else theirs.keys() | ours.keys()
                assert {key: ours.get(key) for key in keys} == {key: theirs.get(key) for key in keys}, name


def test_olm_installs_as_the_service_account_and_heals_when_the_decoy_goes(warm):
    with (
        cluster_with("olm.yaml") as cluster,
        modelled(cluster, "buggy", olm.OperatorGroupStatus, olm.InstallPlans) as namespace,
    ):
        install(namespace, "z-ann", FRESH_PLAN)
        namespace.delete("rolebinding/testx-rolebinding")
        namespace.step(
            request="configmaps", as_=f"system:serviceaccount:{namespace.name}:testx-sa", until="self.code == 403"
        )
        namespace.delete("secret/zsecret")
        namespace.wait(
            "installplan/decider",
            that="""self.status.message.contains('testx-sa" cannot create resource "configmaps"')""",
        )


def summary(objects, namespace):
    (config,) = objects["dc"]
    status = config["status"] | {
        "conditions": sorted(config["status"].get("conditions", []), key=lambda each: each["type"])
    }
    told = {
        "generation": config["metadata"]["generation"],
        "images": [each["image"] for each in config["spec"]["template"]["spec"]["containers"]],
        "triggers": config["spec"]["triggers"],
        "status": status,
        "events": sorted(
            {(each["type"], each["reason"], each["message"], each["source"]["component"]) for each in objects["events"]}
        ),
        "controllers": [
            (
                each["metadata"]["name"],
                each["metadata"]["labels"],
                each["spec"]["selector"],
                each["spec"]["template"]["spec"],
                each["metadata"]["annotations"]["openshift.io/deployment.phase"],
            )
            for each in objects["rc"]
        ],
    }
    return comparable(told, namespace)


@pytest.mark.parametrize("second", ["unchanged", "changed"])
def test_openshift_controllers_match_the_recorded_ones(warm, second):
    real = {
        row["after"]: summary(row, row["dc"][0]["metadata"]["namespace"])
        for row in recorded("openshift-controllers.jsonl")
    }
    template = json.dumps(manifests.read(DC / "template.yaml")[0]["objects"][0])

    def replay(mode):
        with modelled(
            cluster, mode, images.ImageStreamStatus, images.ImageTriggers, deployments.DeploymentConfigs
        ) as namespace:

            def settles_as(name):
                def now():
                    return summary(
                        {kind: namespace.get(kind)["items"] for kind in ("dc", "rc", "events")}, namespace.name
                    )

                until(lambda: now() == real[name], 20, pause=0.1)
                assert now() == real[name], name

            namespace.create(DC / "imagestream.yaml")
            namespace.wait("imagestream/app", that="has(self.status)")
            namespace.run("kubectl apply --validate=false -f -", template.replace("${MEMORY_LIMIT}", "512Mi"))
            namespace.wait("rc/app-1")
            namespace.patch("rc/app-1", {"metadata": {"annotations": {"openshift.io/deployment.phase": "Complete"}}})
            settles_as(f"{mode} first")
            namespace.run(
                "kubectl apply --validate=false -f -",
                template.replace("${MEMORY_LIMIT}", "1Gi" if second == "changed" else "512Mi"),
            )
            settles_as(f"{mode} {second}")
            namespace.patch("imagestream/app", {"metadata": {"annotations": {"any": "write"}}})
            namespace.wait("dc/app", that="self.spec.template.spec.containers[0].image != ' '")

    with cluster_with("openshift.yaml") as cluster, ThreadPoolExecutor() as threads:
        list(threads.map(replay, ["buggy", "stalled", "fixed"]))
