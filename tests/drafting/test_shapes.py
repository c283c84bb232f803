"""Every shape in which people paste a manifest gives the same objects, and what is not one is named."""

import json
import textwrap
from pathlib import Path

import pytest
import yaml

from kuberepro.drafting import report

pytestmark = pytest.mark.unit

MAP = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: notes
  labels:
    tier: "2"
data:
  readme: |
    Note: this line is data
    > so is this

    ```
    ...
    <!-- and this -->
    apiVersion: v1
    kind: Pod
    ```
  sign: "a: b"
"""
ROLE = """\
kind: Role
apiVersion: rbac.authorization.k8s.io/v1
metadata:
  name: reader
rules:
- apiGroups: [""]
  resources: ["pods", "services"]
  verbs:
  - get
- resources:
  - leases
  apiGroups: ["coordination.k8s.io"]
  verbs: ["list"]
"""
SMALL = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: robot\n"
BOTH = f"{MAP}---\n{ROLE}"
OBJECTS = list(yaml.safe_load_all(BOTH))
ROBOT = yaml.safe_load(SMALL)
SERVED = SMALL + '  namespace: pier\n  resourceVersion: "7"\n  uid: 00000000-0000-4000-8000-000000000001\n'


def read(text):
    return report.read(text.encode(), "report")


def objects(text):
    return [each.manifest for each in read(text).objects]


def prefixed(prefix, text):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


def reindented(text, unit):
    lines = [(len(line) - len(line.lstrip(" ")), line.lstrip(" ")) for line in text.splitlines(keepends=True)]
    return "".join(unit * (depth // 2) + rest for depth, rest in lines)


LISTED = {"apiVersion": "v1", "items": OBJECTS, "kind": "List"}
SHAPES = {
    "no fence": f"It fails.\n{BOTH}That is all.\n",
    "fence": f"```yaml\n{BOTH}```\n",
    "two fences": f"```\n{MAP}```\nand then:\n~~~yml\n{ROLE}~~~",
    "fence in a list": "1. Apply this:\n" + prefixed("   ", f"```yaml\n{BOTH}```\n") + "2. Wait.\n",
    "fence on the same lines": f"```{BOTH.rstrip()}```\nthanks",
    "single backticks": f"`{MAP.rstrip()}`\n\n`{ROLE.rstrip()}`\n",
    "jira code": f"h3. Steps\n{{code:yaml}}\n{BOTH}{{code}}\n*Actual:* nothing",
    "jira code on the same lines": f"Apply {{code:title=a.yaml|borderStyle=solid}}{BOTH.rstrip()} {{code}} and wait",
    "jira monospace before": f"{{{{oc apply}}}} this:\n{{code}}\n{BOTH}{{code}}",
    "after a chart": f"apiVersion: v2\nname: shop\nversion: 1.0.0\n\n{ROLE}".replace(ROLE, BOTH),
    "jira noformat": f"{{noformat}}\n{MAP}{{noformat}}\n{{noformat}}{ROLE.rstrip()}{{noformat}}\n",
    "html": "<pre><code>" + BOTH.replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;") + "</code></pre>",
    "details": f"<details>\n<summary>files</summary>\n\n{BOTH}</details>\n",
    "indented": f"Steps:\n{prefixed('    ', BOTH)}\nResult: it fails\n",
    "indented under a word": f"manifest:\n{prefixed('  ', BOTH)}",
    "indented by a tab": f"Steps:\n\n{prefixed(chr(9), BOTH)}",
    "first line not indented": "apiVersion: v1\n" + prefixed("    ", BOTH.partition("\n")[2]),
    "after a sentence": f"This is my file: {BOTH}",
    "quoted email": f"On Monday a reporter wrote:\n{prefixed('> ', BOTH)}> Any idea?\n\nNone.\n-- \nA maintainer",
    "quoted twice": prefixed("> > ", BOTH) + ">\n> Same here.\n",
    "quoted tightly": prefixed(">> ", BOTH).replace(">> \n", ">>\n"),
    "quoted fence": prefixed("> ", f"```yaml\n{BOTH}```\n"),
    "quoted again in a reply": f"{BOTH}\nReply:\n{prefixed('> ', BOTH)}",
    "heredoc": f"$ kubectl apply -f - <<EOF\n{BOTH}EOF\nconfigmap/notes created\n",
    "heredoc with prompts": f"[me@host ~]$ cat <<EOF | oc apply -f -\n{prefixed('> ', BOTH)}> EOF\n",
    "heredoc in zsh": f"% cat <<EOF | kubectl apply -f -\n{prefixed('pipe heredoc> ', BOTH)}pipe heredoc> EOF\n",
    "heredoc in an email": prefixed("> ", f"$ cat <<EOF >a.yaml\n{prefixed('> ', BOTH)}> EOF\n"),
    "echo": f"$ echo '{BOTH.rstrip()}' | kubectl apply -f -\n",
    "transcript": f"$ cat a.yaml\n{MAP}$ cat b.yaml\n{ROLE}$ kubectl apply -f .\nerror: it failed\n",
    "root's transcript": f"# cat a.yaml\n{MAP}# cat b.yaml\n{ROLE}# oc apply -f .\nerror: timeout\n",
    "prompts on the last lines": f"me@box:~$ cat a\n{MAP.rstrip()}me@box:~$ cat b\n{ROLE.rstrip()}[root@box ~]# ls\n",
    "here-string": f"kubectl apply -f - <<< '{BOTH.rstrip()}'",
    "arrows": BOTH.replace('"2"', '"2"   <--- here').replace("rules:", "rules: <=== and here"),
    "colours": BOTH.replace("kind: Role", "\x1b[36mkind\x1b[0m: Role"),
    "helm output": f"$ helm template r .\n---\n# Source: c/templates/a.yaml\n{MAP}---\n# Source: c/b.yaml\n{ROLE}",
    "document marks": f"---\n{MAP}...\n---\n{ROLE}...\n",
    "missing separator": MAP + ROLE,
    "missing separator and a gap": f"{MAP}\n\n{ROLE}",
    "separator as a long dash": f"{MAP}\u2014\n{ROLE}",
    "non-breaking spaces": reindented(BOTH, "\xa0 ").replace("kind: Role", "kind:\xa0Role\xa0"),
    "only non-breaking spaces": reindented(BOTH, "\xa0\xa0").replace("- g", "-\xa0g").replace('", "', '",\xa0"'),
    "tabs": reindented(BOTH, "\t"),
    "bullets": BOTH.replace("- api", "• api").replace("- res", "• res").replace("- get", "• get"),
    "asterisks": BOTH.replace("- api", "* api").replace("- res", "* res").replace("- get", "* get"),
    "en dashes": BOTH.replace("- api", "\u2013 api").replace("- res", "\u2013 res"),
    "smart quotes": BOTH.replace('"2"', "“2”").replace('"pods"', "“pods”").replace('[""]', "[“”]"),
    "smart single quotes": BOTH.replace('"a: b"', "\u2018a: b\u2019"),
    "double spaced": MAP + "\n" + ROLE.replace("\n", "\n\n"),
    "yaml list": yaml.safe_dump(LISTED),
    "json": "\n".join(json.dumps(each, indent=2) for each in OBJECTS),
    "json with tabs": "```json\n" + json.dumps(LISTED, indent="\t") + "\n```",
    "json array": json.dumps(OBJECTS, indent=1),
    "json in commands": "".join(f"curl -d '{json.dumps(each, separators=(',', ':'))}' $URL; " for each in OBJECTS),
    "json in an email": prefixed("> ", json.dumps(LISTED, indent=4)),
    "json with non-breaking spaces": json.dumps(LISTED, indent="\xa0 "),
    "json after a stray brace": 'log {"level": "info\n' + json.dumps(LISTED),
}
ENDINGS = [
    "Note: it only fails the second time",
    "Expected: success",
    "Actual results:\nIt fails.",
    "error: timeout",
    "outcome: nothing",
    "result: the role is refused",
    "status: still broken today",
    "what I see: nothing",
    "\nworkaround:\n  delete it first",
    "\ncluster: production",
    "\n- I tried twice\n- It failed: both times",
    "\n        Assignee: Nobody",
    "\n  Any idea why?",
    "Error from server (Invalid): error when creating it",
    "https://example.test/a",
    "{{oc apply}} then fails",
    "\n## Expected\nstatus:\n  phase: Ready",
]


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")], ids=["plain", "windows"])
def test_shape(name, start, newline):
    assert objects(start + SHAPES[name].replace("\n", newline)) == OBJECTS


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("manifest", [SMALL, ROLE], ids=["after a map", "after a list"])
def test_prose_after_a_manifest_is_no_part_of_it(manifest, ending):
    assert objects(f"{manifest}{ending}\n") == [yaml.safe_load(manifest)]


@pytest.mark.parametrize("file", sorted(Path(__file__).with_name("reports").glob("*.txt")), ids=lambda file: file.stem)
def test_whole_report(file):
    expected = json.loads(file.with_suffix(".expect.json").read_text())
    found = report.read(file.read_bytes(), file.name)
    assert [each.manifest for each in found.objects] == expected["objects"]
    assert found.versions == expected["versions"]
    assert [secret for secret in expected["must_not_contain"] if secret in repr(found)] == []


@pytest.mark.parametrize(
    ("name", "repair"),
    [
        ("missing separator", "'---' that is missing"),
        ("non-breaking spaces", "non-breaking"),
        ("json with non-breaking spaces", "non-breaking"),
        ("tabs", "tab"),
        ("arrows", "arrow"),
        ("bullets", "bullets"),
        ("smart quotes", "typographic"),
        ("heredoc with prompts", "'>'"),
        ("colours", "colour codes"),
    ],
)
def test_each_repair_is_named(name, repair):
    assert {repair in note.text for note in read(SHAPES[name]).repairs} == {True}


def test_a_clean_report_has_no_notes():
    found = read(SHAPES["fence"])
    assert (found.repairs, found.left_out) == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        SMALL + "misspelt: 3\n",
        SMALL + "speck:\n  a: 1\n",
        SMALL + "  # a comment\n\n# another\nsecrets:\n\n- name: a\n\n- name: b\n",
        SMALL + "  annotations:\n    a: one long\n      folded line\n    b: 'two\n\n      parts'\n",
        SMALL + '  annotations:\n    a: he said “no”, twice\n    b: "10\xa0km"\n    c: wait...\n',
        SMALL + '  annotations:\n    alert: "{{ $labels.pod }}"\n    shell: ${X} $(Y) ${{Z}}\n',
        SMALL + "  annotations:\n    make: |\n      all:\n      \techo\n    deep: |2\n         x\n      y\n",
        SMALL + "  labels: &all {a: b}\n  annotations: *all\n",
        SMALL + '  finalizers: [\n    "a/b",\n    "a/c"\n  ]\n',
        SMALL + "  # namespace omitted on purpose\n  creationTimestamp: null\nstatus: {}\n",
        "metadata:\n  name: robot\n  ownerReferences:\n  - apiVersion: v1\n    kind: Pod\nkind: Secret\napiVersion: v1\n",
        "apiVersion: v1\nkind: Service\nmetadata:\n  name: a\nspec:\n  ports:\n    - port: 80\n\n      name: web\n",
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  generateName: a-\ndata:\n  A: b\n\n  Corefile: c\n",
        "apiVersion: authorization.k8s.io/v1\nkind: SelfSubjectAccessReview\nspec:\n  resourceAttributes: {verb: get}\n",
        "{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}",
        '{\n  apiVersion: "v1",\n  kind: "ServiceAccount",\n  metadata: {\n    name: "robot",\n  },\n}',
    ],
)
def test_valid_yaml_is_read_as_it_is(text):
    assert objects(text) == [yaml.safe_load(text)]


def test_an_unknown_field_stays_where_the_end_is_marked():
    for text in (f"```\n{SMALL}misspelt: value\n```", f"cat <<EOF\n{SMALL}misspelt: value\nEOF"):
        assert objects(text) == [ROBOT | {"misspelt": "value"}]


def test_json_keeps_an_emoji_and_braces_in_strings():
    manifest = {**ROBOT, "metadata": {"name": "robot", "annotations": {"a": '🙂 } " {', "b": "\\ud83d\\ude42 ..."}}}
    assert objects(f"Send {json.dumps(manifest)} twice.") == [manifest]


def test_json_with_smart_quotes():
    assert objects("{“apiVersion”: “v1”, “kind”: “ServiceAccount”, “metadata”: {“name”: “robot”}}") == [ROBOT]


LEFT_OUT = [
    (SMALL + "  ...\n", "elided"),
    (SMALL + "...\n", "elided"),
    ("...\n" + SMALL, "elided"),
    (SMALL + "  labels: {...}\n", "elided"),
    (SMALL + "secrets:\n- …\n", "elided"),
    (SMALL + "<snip>\nsecrets: []\n", "elided"),
    (SMALL + "  # ... more labels\n", "elided"),
    (SMALL + "# other fields omitted\n", "elided"),
    ('{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a", ...}}', "elided"),
    ('{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"', "never close"),
    ("spec:\n  replicas: 2\n", "fragment"),
    ("allowHostIPC: false\napiVersion: security.openshift.io/v1\nkind: SecurityContextConstraints\n", "fragment"),
    ("resources:\n  limits:\n    cpu: 1\n", "fragment"),
    ("apiVersion: apps/v1\nkind: Deployment\nspec:\n  replicas: 2\n", "fragment"),
    ("apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: a\n", "fragment"),
    ("kind: Service\nmetadata:\n  name: a\n", "no apiVersion"),
    ("""kubectl patch deploy a -p '{"spec": {"replicas": 2}}'""", "fragment"),
    ('{"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Failure", "code": 422}', "reply"),
    ("apiVersion: v1\nclusters:\n- name: a\ncurrent-context: a\nkind: Config\nusers: []\n", "kubeconfig"),
    ("kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\nnodes:\n- role: worker\n", "configures kind"),
    ("apiVersion: kubeadm.k8s.io/v1beta3\nkind: InitConfiguration\nmetadata:\n  name: a\n", "configuration file"),
    ("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [a]\n", "configuration file"),
    ("apiVersion: v2\nname: shop\ndescription: A chart for the shop\nversion: 0.1.0\n", "Chart.yaml"),
    (SMALL.replace("robot", "{{ .Release.Name }}"), "Go template"),
    (SMALL.replace("robot", '"{{ name }}"'), "Go template"),
    (SMALL + "  labels:\n    a: x-{{ .Values.a }}\n", "Go template"),
    (SMALL + "{{- with .Values.more }}\nsecrets: []\n{{- end }}\n", "Go template"),
    ("{{- if .Values.robot }}\n" + SMALL + "{{- end }}\n", "Go template"),
    ("Name:         robot\nNamespace:    pier\nLabels:       <none>\nAPI Version:  v1\nKind:  Pod\n", "describe"),
    (textwrap.dedent(ROLE).replace("  ", ""), "lost its indentation"),
    ("apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\ncontainers:\n- name: a\n", "lost its indentation"),
    (SMALL + "  finalizers:\n\n- a/b\n", "lost its indentation"),
    (prefixed("  ", SMALL) + "spec:\n  a: 1\n", "indented less"),
    (prefixed("+", SMALL), "diff"),
    ('"apiVersion": "v1"\n"kind": "Pod"', "quoted keys"),
    (" ".join(SMALL.split()), "lost its indentation"),
    (prefixed(" ", SMALL) + "+  labels: {}\n", "diff"),
    (SMALL + "  annotations:\n    a: a line that a mail\nprogram wrapped\n    b: c\n", "line 7 breaks it"),
    (SMALL + "  name: again\n", "already on line 4"),
    (SMALL + "  labels: &a [x, x, x, x]\n" + "".join(f"  {b}: &{b} [{f'*{a}, ' * 9}]\n" for a, b in zip("abcd", "bcde", strict=True)), "aliases"),
    ("kubectl apply -f https://example.test/all.yaml", "URL"),
    ("then kubectl -n pier delete pod a", "command"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "reason"), LEFT_OUT)
def test_left_out_and_named(text, reason):
    found = read(f"{text}\n\nand also\n\n{MAP}")
    assert [each.manifest for each in found.objects] == OBJECTS[:1]
    assert any(reason in note.text for note in found.left_out), found.left_out


def test_a_manifest_in_an_html_comment_is_the_form_s_example():
    assert objects(f"<!-- For example:\n{SMALL}-->\n{MAP}") == OBJECTS[:1]


@pytest.mark.parametrize(
    "before", ["spec:\n  replicas: 2\n\n", "type: bug\n", "apiVersion: v2\nname: shop\n", "description:\n", "data:\n"]
)
def test_what_comes_before_a_manifest_is_no_part_of_it(before):
    assert objects(before + SMALL) == [ROBOT]
    assert objects(before + ROLE) == OBJECTS[1:]


def test_a_nested_list_whose_bullets_are_drawn_at_the_margin():
    head = "apiVersion: v1\nkind: Service\nmetadata:\n  name: a\nspec:\n  ports:\n"
    text = head + "\n• port: 80\n      name: a\n• port: 81\n      name: b\n"
    assert objects(text)[0]["spec"] == {"ports": [{"port": 80, "name": "a"}, {"port": 81, "name": "b"}]}


def test_the_items_of_a_typed_list_get_their_kind():
    items = [{"metadata": {"name": "robot", "uid": "1"}}]
    assert objects(json.dumps({"kind": "ServiceAccountList", "apiVersion": "v1", "items": items})) == [ROBOT]


def test_two_revisions_are_two_objects():
    assert objects(f"{SMALL}\nChange it to:\n\n{SMALL}secrets: []\n") == [ROBOT, ROBOT | {"secrets": []}]


@pytest.mark.parametrize(
    "text",
    [
        f"{SMALL}\nIt comes back as:\n{SERVED}",
        f"The cluster has:\n{SERVED}\nI had sent:\n{SMALL}",
        f"{SMALL}$ kubectl get sa robot -oyaml\n{SMALL}secrets: []\n",
        f"{SMALL}\n`kubectl get sa robot -o yaml` gives\n```\n{SMALL}secrets: []\n```",
        f"{SMALL}\nIt becomes:\n{SMALL}status:\n  phase: Odd\n",
        f"{SMALL}$ oc get sa -o json\n" + json.dumps(LISTED | {"items": [yaml.safe_load(SERVED)]}, indent=4),
        f"{SMALL}---\n" + SERVED.replace("ServiceAccount", "Secret") + "  ownerReferences: [{kind: ServiceAccount}]\n",
    ],
)
def test_server_output_is_left_out_beside_what_was_sent(text):
    found = read(text)
    assert [each.manifest for each in found.objects] == [ROBOT]
    assert len(found.left_out) == 1


def test_server_output_alone_is_used_once_and_without_the_server_s_fields():
    listing = json.dumps(LISTED | {"items": [yaml.safe_load(SERVED + "status: {a: 1}")]}, indent=4)
    later = SERVED + "secrets: []\n"
    assert objects(f"{listing}\nLater:\n{later}") == [ROBOT | {"metadata": {"name": "robot", "namespace": "pier"}}]
