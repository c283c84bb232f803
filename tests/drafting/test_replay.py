"""The commands and files of a report become steps and files, and what is not known to be safe does not."""

import textwrap
from pathlib import Path

import pytest

from kuberepro.base import documents
from kuberepro.drafting import composing, report
from kuberepro.drafting.planning.plan import plan

pytestmark = pytest.mark.unit

MISREAD = Path(__file__).with_name("misread")
MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
CHART = "# chart/Chart.yaml\napiVersion: v2\nname: shop\nversion: 1.0.0\n"


class Drafted:
    def __init__(self, text, subject=None):
        self.report = report.read(text.encode(), "report")
        planned = plan(self.report, subject)
        self.files = composing.files(self.report, planned, None)
        self.text = self.files.pop("scenario.yaml")
        self.scenario = documents.parse(self.text.encode(), Path("scenario.yaml"))[0]
        self.steps = self.scenario["steps"]
        self.commands = [step["run"] for step in self.steps if "run" in step]
        self.notes = "\n".join(note.text for note in (*planned.repairs, *planned.left_out))


def fenced(*lines, subject=None):
    return Drafted("It does not do it\n\n```\n" + "\n".join(lines).rstrip("\n") + "\n```\n", subject)


def misread(name):
    return Drafted((MISREAD / f"{name}.txt").read_text())


def test_an_edited_file_is_applied_again_with_the_real_kubectl():
    draft = misread("both-refused-is-proposed-as-fix")
    assert draft.commands == ["kubectl apply -f till.yaml", "kubectl apply -f till.2.yaml"]
    assert ["NodePort" in draft.files[name] for name in ("till.yaml", "till.2.yaml")] == [True, False]
    assert draft.scenario["subject"] == "kubernetes"


def test_a_command_after_a_heredoc_is_a_step_and_names_the_subject():
    draft = misread("command-after-heredoc-not-mentioned")
    assert draft.commands == ["kubectl apply -f ingress-assets.yaml", "kubectl describe ingress assets"]
    assert draft.scenario["subject"] == "kubectl"


def test_heredocs_are_written_at_their_paths():
    draft = misread("kustomization-heredoc-called-unindented")
    assert draft.files["shop/base/kustomization.yaml"] == "resources:\n- things.yaml\n"
    assert "name: prices" in draft.files["shop/base/things.yaml"]
    assert (draft.scenario["subject"], draft.commands) == ("kustomize", ["kustomize build ./shop/base"])
    assert "indentation" not in draft.notes


def test_a_report_about_running_pods_asks_for_them():
    assert misread("kubelet-report-gets-no-pods-requirement").scenario["requires"] == {"pods": True}
    pod = (MISREAD / "kubelet-report-gets-no-pods-requirement.txt").read_text().partition("```")[2]
    assert "requires" not in Drafted(f"A valid restart policy is refused\n```{pod}").scenario


def test_a_template_is_processed():
    draft = misread("legacy-template-is-posted")
    assert draft.steps == [{"id": "process", "process": "kiosk.yaml", "may_fail": True}]
    assert "did not map the namespace myProject, as Kubernetes allows only lower-case" in draft.notes


def test_a_template_with_no_command_is_processed_and_its_objects_are_created():
    draft = fenced("apiVersion: template.openshift.io/v1\nkind: Template\nmetadata:\n  name: t\nobjects: []")
    assert [step.get("process") or step["stdin"] for step in draft.steps] == ["template-t.yaml", "(( process.stdout ))"]


def test_cut_text_is_said_to_be_cut():
    draft = misread("paste-cut-inside-open-fence")
    assert (draft.steps, draft.files, draft.notes) == ([], {}, "Pod: the text seems cut here")
    assert "seems cut" in Drafted(f"It fails\n$ kubectl apply -f - <<EOF\n{MAP}").notes


def test_a_numeric_api_version_is_called_a_number():
    assert "its apiVersion is the number 2" in misread("numeric-apiversion-called-missing").notes


@pytest.mark.parametrize("line", ["name: **a**", "**name: a**", "name: *a*", "**name**: a"])
def test_emphasis_is_no_part_of_a_value(line):
    text = MAP.replace("name: a", line) + 'data:\n  glob: "**a**"\n  path: a/**/b/**\n'
    (found,) = fenced(text).report.objects
    assert (found.name, found.manifest["data"]) == ("a", {"glob": "**a**", "path": "a/**/b/**"})


@pytest.mark.parametrize(
    ("sentence", "versions"),
    [
        ("It fails on 1.29.4 Kubernetes.", {"kubernetes": "1.29.4"}),
        ("I run v1.29.4-gke.100 of Kubernetes.", {"kubernetes": "1.29.4"}),
        ("Seen with kubectl 1.30.1 Kubernetes 1.29.4", {"kubernetes": "1.29.4", "client": "1.30.1"}),
        ("It worked in 1.28.1. Kubernetes then changed.", {}),
    ],
)
def test_a_version_may_stand_before_its_name(sentence, versions):
    assert Drafted(sentence).report.versions == versions


@pytest.mark.parametrize(
    "text",
    [
        f"```\ncat > dir/a.yaml <<'END'\n{MAP}END\n```",
        f"```\nmkdir dir && cd dir\ntee a.yaml <<EOF\n{MAP}EOF\n```",
        f"$ cat <<EOF >dir/a.yaml\n{textwrap.indent(MAP, '> ')}> EOF",
        f"```\necho '{MAP.rstrip()}' > dir/a.yaml\n```",
        f"```console\nme@box:~$ cat dir/a.yaml\n{MAP}me@box:~$ ls\ndir\n```",
        f"**dir/a.yaml**:\n\n```yaml\n{MAP}```",
        f"1. Save this as `dir/a.yaml`:\n{textwrap.indent(f'```{chr(10)}{MAP}```', '   ')}",
        f"```\n# other.yaml\nb: c\n---\n# dir/a.yaml\n{MAP}```",
        f"dir/a.yaml\n\n{MAP}\nThat is all.",
        f"{{code:title=dir/a.yaml}}\n{MAP}{{code}}",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_is_written_at_its_path(text, newline):
    assert Drafted(f"It fails\n\n{text}\n".replace("\n", newline)).files["dir/a.yaml"] == MAP


@pytest.mark.parametrize(
    "path",
    [
        *("../a.yaml", "/tmp/a.yaml", "~/a.yaml", "a/../../b.yaml", "$HOME/a.yaml", "scenario.yaml", "a/Scenario.YML"),
        *("subjects/kubectl.yaml", "clusters/subjects/helm.yaml", "conftest.py", ".git/config.conf", "test_a.txt"),
    ],
)
def test_a_file_that_would_leave_the_folder_or_be_run_is_not_written(path):
    draft = fenced(f"cat <<EOF > {path}", "a: b", "EOF")
    assert draft.files == {}
    assert path in draft.notes


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("$ k get cm a -oyaml -v 8", "kubectl get cm a -o yaml"),
        ("[root@box ~]# ./kubectl-1.29 get cm \\\n  --output json", "kubectl get cm --output=json"),
        ("PS C:\\work> kubectl.exe explain pod.spec  # a remark", "kubectl explain pod.spec"),
        ("""kubectl patch cm a -p '{"data": {"b": "$x;"}}'""", """kubectl patch cm a -p '{"data": {"b": "$x;"}}'"""),
        ("kubectl create job a --image=x -- sh -c 'a | b'", "kubectl create job a --image=x -- sh -c 'a | b'"),
        (
            "kubectl label cm a 'b=(( ns ))' '(( ns ))'",
            ["kubectl", "label", "cm", "a", "b=(( ns ))", '(( "(( ns ))" ))'],
        ),
    ],
)
def test_a_plain_call_becomes_a_step(line, command):
    assert fenced(line).commands == [command]


@pytest.mark.parametrize(
    "line",
    [
        *("kubectl get cm | sh", "kubectl get cm; touch a.txt", "kubectl get cm && rm -r x", "kubectl get cm > out"),
        *("kubectl get cm $(whoami)", "kubectl get cm `whoami`", 'kubectl get cm "$NAME"', "kubectl get cm &"),
        *("for a in 1 2; do\nkubectl delete cm a\ndone", "kubectl apply -f <(curl x)", "kubectl apply -f *.yaml"),
        *("kubectl apply -f https://example.test/a.yaml", "kubectl apply -k github.com/a/b", "helm install a repo/a"),
        *("helm install a oci://example.test/a", "helm repo add a b", "helm plugin install a", "helm diff upgrade a ."),
        *("kubectl ns a", "kubectl create thing a", "$ kubectl-thing a", "kubectl proxy", "kubectl cp a b:/c"),
        *("kubectl exec a -- ls", "kubectl config use-context a", "kubectl get --raw /api/v1/nodes/a/proxy/"),
        *("kubectl get cm --kubeconfig=a.yaml", "kubectl --context a get cm", "kubectl -s localhost:1 get cm"),
        *("KUBECONFIG=a kubectl get cm", "sudo kubectl get cm", "helm list --kube-apiserver a", "kubectl get cm -w"),
        *("kubectl apply -f /etc/a.yaml", "kubectl apply -f ../a.yaml", "kubectl apply -f a.yaml,/etc/passwd"),
        *("kubectl create cm a --from-file=b=/etc/passwd", "kubectl get cm -o go-template-file=/etc/passwd"),
        *("helm template a chart --post-renderer sh", "helm template a chart --set-file a=/etc/passwd,b=a.yaml"),
        *("helm template a chart --output-dir /tmp", "helm create ../a", "kustomize build --enable-exec ."),
        *("kubectl delete cm --all -A", "kubectl -n kube-system delete pod a", "kubectl drain a", "$ docker run a"),
        *("kubectl delete ns kube-system", "kubectl delete crd --all", "kubectl label node/a b=c", "helm create a.py"),
        *("ssh a <<EOF\nkubectl delete cm a\nEOF", "tidy() {\nkubectl delete cm a\n}"),
    ],
)
def test_anything_else_is_a_comment_to_review(line):
    draft = Drafted(f"It fails\n```\n# a.yaml\nb: c\n{CHART}```\n```\n{line}\n```\n")
    assert draft.commands == ["helm template release ./chart"]  # which stands for the chart's missing command
    assert f"#   {line.removeprefix('$ ').splitlines()[0]}\n" in draft.text
    assert line.removeprefix("$ ").split()[0] in draft.notes


def test_a_comment_cannot_be_broken_out_of():
    draft = fenced("$ docker run 'a\u2028- run: touch a\x85- run: touch b\n- run: touch c'", "$ kubectl get cm")
    assert draft.commands == ["kubectl get cm"]


def test_sentences_replies_and_values_are_no_commands():
    text = f"""# kubectl get cm is slow
kubectl describe crashes when it is given a name, and `helm lint` does too.
```
{MAP}data:
  script: |
    kubectl delete cm a
```
Then run `kubectl get cm a`. Do not run `kubectl delete cm a`.

### Workaround
`kubectl delete cm a`
"""
    assert Drafted(text).commands == ["kubectl get cm a"]


def test_the_failing_command_goes_after_the_steps_that_lead_to_it():
    text = "Title\n### What happened?\n```\n$ kubectl describe cm a\npanic\n```\n### How to reproduce it\n"
    assert Drafted(f"{text}```\nkubectl create cm a\n```\n").commands == [
        "kubectl create cm a",
        "kubectl describe cm a",
    ]


@pytest.mark.parametrize(
    "kustomization",
    [
        *("resources:\n- https://example.test/a", "resources:\n- github.com/a/b", "Resources:\n- git@a:b"),
        *("resources:\n- ../../outside", "resources: []\npatches:\n- path: /etc/passwd"),
        "configMapGenerator:\n- name: a\n  files: [b=/etc/passwd]",
        "resources: []\ntransformers:\n- |\n  apiVersion: builtin\n  kind: PatchTransformer\n  path: https://a.test/b",
    ],
)
def test_a_kustomization_that_reads_anything_else_is_not_built(kustomization):
    draft = fenced("# kustomization.yaml", kustomization, "$ kustomize build .")
    assert draft.steps == []
    assert "which is not a file that the report shows" in draft.notes


def test_blocks_with_no_names_find_their_places_in_a_kustomize_tree():
    blocks = ["resources:\n- ../base\nnamePrefix: x-\n", "resources:\n- map.yaml\n", MAP]
    draft = Drafted("It fails\n" + "".join(f"\nThis:\n```\n{each}```\n" for each in blocks))
    assert draft.files == dict(
        zip(["overlay/kustomization.yaml", "base/kustomization.yaml", "base/map.yaml"], blocks, strict=True)
    )
    assert draft.commands == ["kustomize build ./overlay"]
    assert fenced("# kustomization.yaml", "resources: []", subject="kubectl").commands == ["kubectl kustomize ."]


@pytest.mark.parametrize(
    ("more", "command"),
    [
        ("dependencies:\n- {name: a, version: 1.0.0, repository: 'https://example.test'}", "helm dep up chart"),
        ("dependencies:\n- {name: a, version: 1.0.0, repository: 'file://../../a'}", "helm dep up chart"),
        ('# chart/values.schema.json\n{"$ref": "https://example.test/a"}', "helm lint chart"),
    ],
)
def test_a_chart_that_fetches_anything_is_not_run(more, command):
    assert command.replace("chart", "./chart") not in fenced(CHART + more, f"$ {command}").commands


def test_a_chart_s_files_are_put_in_place_when_the_reporter_changed_them():
    draft = fenced(
        *("helm create shop", "cd shop", "cat <<EOF > values.yaml", "size: 1", "EOF", "helm install a ."),
        *("cat <<EOF > values.yaml", "size: 2", "EOF", "helm upgrade a . --set b=c"),
    )
    assert [step.get("run") or step["copy"] for step in draft.steps] == [
        *("helm create shop", "revisions/1", "helm install a ./shop", "revisions/2", "helm upgrade a ./shop --set=b=c")
    ]
    assert draft.files == {"revisions/1/shop/values.yaml": "size: 1\n", "revisions/2/shop/values.yaml": "size: 2\n"}


RESOURCE = 'resource "kubernetes_config_map" "a" {\n  metadata {\n    name = lower("A")\n  }\n}\n'


def test_terraform_gets_the_case_s_own_provider():
    draft = fenced(f'provider "kubernetes" {{\n  config_path = "~/.kube/config"\n}}\n\n{RESOURCE}')
    assert (draft.files, draft.commands) == ({"main.tf": RESOURCE}, ["terraform apply -auto-approve"])
    assert draft.scenario["subject"] == "terraform-provider-kubernetes"


@pytest.mark.parametrize(
    "block",
    [
        'resource "kubernetes_pod" "b" {\n  provisioner "local-exec" {\n    command = "x"\n  }\n}',
        *('data "external" "b" {\n}', 'module "b" {\n  source = "x"\n}', 'output "b" {\n  value = "${file("/a")}"\n}'),
        *('  provider "kubernetes" {\n  host = "x"\n  }', 'resource /* */ "null_resource" "b" {\n}'),
    ],
)
def test_terraform_that_may_reach_anything_else_is_not_run(block):
    assert fenced("# main.tf", RESOURCE + block, "$ terraform apply").steps == []


def test_the_report_s_namespace_becomes_the_case_s_own():
    draft = fenced(
        "kubectl create ns shop", "kubectl apply -f - <<EOF", f"{MAP}  namespace: shop", "EOF", "kubectl -n shop get cm"
    )
    assert draft.scenario["namespace"] == draft.steps[0]["stdin"]["metadata"]["namespace"] == "shop"
    assert draft.commands == ["kubectl apply -f -", ["kubectl", "get", "-n", "(( ns ))", "cm"]]


def test_a_namespace_inside_a_tree_is_made_as_it_is_named():
    draft = fenced(
        "# kustomization.yaml", "namespace: shop\nresources: [a.yaml]", "# a.yaml", MAP, "$ kubectl apply -k ."
    )
    assert ("namespace" in draft.scenario, draft.steps[0]["create"]) == (False, "namespace-shop.yaml")
    assert "did not map the namespace shop" in draft.notes


@pytest.mark.parametrize(
    "lines",
    [
        ["# kustomization.yaml", "secretGenerator:\n- name: a\n  literals: [b=fakeheron]"],
        ["# kustomization.yaml", "secretGenerator:\n- name: a\n  envs: [b.env]", "# b.env", "B=fakeheron"],
        ["# templates/a.yaml", "kind: Secret\nmetadata:\n  name: {{ .Release.Name }}\ndata:\n  b: fakeheron"],
        ["# values.yaml", "a: b  # password: fakeheron1"],
        ["# main.tf", 'resource "kubernetes_secret" "a" {\n  data = {\n    b = "fakeheron"\n  }\n}'],
        ["kubectl create secret generic a --from-literal=b=fakeheron"],
        ["echo fakeheron > b.txt", "kubectl create secret generic a --from-file=b.txt"],
        ["""kubectl patch secret a -p '{"stringData": {"b": "fakeheron"}}'"""],
        ["helm install a repo/a --set db.password=fakeheron"],
        ["kubectl get cm --token fakeheron"],
        ["oc login -u admin -p fakeheron"],
        ["curl -u admin:fakeheron localhost"],
        ["helm install a repo/a --set password='one fakeheron two'"],
        ["helm install a b/c --set 'env[0].name=DB_PASSWORD' --set 'env[0].value=fakeheron'"],
        ["echo -n fakeheron > password.txt"],
        ["""kubectl patch secret a --type json -p '[{"op": "add", "path": "/data/b", "value": "fakeheron"}]'"""],
        ["# main.tf", 'variable "db_password" {\n  default = "fakeheron"\n}'],
        ["# main.tf", 'resource "kubernetes_secret" "a" {\n  data = { b = "fakeheron" }\n}'],
        [
            "# main.tf",
            'resource "kubernetes_pod" "a" {\n  env {\n    name = "DB_PASSWORD"\n    value = "fakeheron"\n  }\n}',
        ],
        [
            "# kustomization.yaml",
            "resources: []\npatches:\n- target: {kind: Secret}\n  patch: |\n    - path: /data/b\n      value: fakeheron",
        ],
    ],
)
def test_no_secret_is_in_a_file_a_step_or_a_comment(lines):
    draft = fenced(*lines)
    assert "fakeheron" not in draft.text + draft.notes + "".join(draft.files.values())


@pytest.mark.parametrize(
    "lines",
    [
        ["kubectl create cm a --from-literal=colour=yellow"],
        ["helm create a", "helm template a a --set=password=null"],
        ["# templates/a.yaml", "kind: Secret\ndata:\n  password: {{ .Values.password | b64enc }}"],
        ["# main.tf", 'resource "kubernetes_secret" "a" {\n  data = {\n    password = var.db_password\n  }\n}'],
        ["# values.yaml", "imagePullSecret: regcred"],
    ],
)
def test_what_is_no_secret_stays(lines):
    assert "redacted" not in fenced(*lines).notes


@pytest.mark.parametrize(
    "manifest",
    [
        f"{MAP}  namespace: kube-system",
        MAP.replace("ConfigMap", "Hook") + "webhooks:\n- clientConfig: {url: 'https://example.test'}",
        MAP.replace("ConfigMap", "APIService") + "spec: {service: {name: a}, note: ExternalName}",
    ],
)
def test_an_object_that_acts_beyond_the_case_is_a_comment(manifest):
    assert fenced(manifest).steps == fenced("kubectl apply -f - <<EOF", manifest, "EOF").steps == []


def test_text_is_appended_with_its_indentation_and_a_sleep_is_kept():
    commands = [
        "kubectl apply -f a.yaml",
        "sleep 3",
        "cat >> a.yaml <<EOF",
        "  labels: {b: c}",
        "EOF",
        "kubectl apply -f .\\a.yaml",
    ]
    draft = Drafted(f"It fails\n\na.yaml:\n```\n{MAP}```\n```\n" + "\n".join(commands) + "\n```\n")
    assert draft.files == {"a.yaml": MAP, "a.2.yaml": f"{MAP}  labels: {{b: c}}\n"}
    assert [step.get("run") or step["sleep"] for step in draft.steps] == [
        commands[0],
        "3s",
        "kubectl apply -f a.2.yaml",
    ]


def test_a_server_side_apply_that_the_text_names_is_replayed():
    assert Drafted(f"Apply --server-side fails\n{MAP}").commands == ["kubectl apply --server-side -f configmap-a.yaml"]
