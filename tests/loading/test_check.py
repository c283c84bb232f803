import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from kuberepro.base.errors import BadFiles
from kuberepro.loading import catalog, reference
from support.commands import kuberepro
from support.files import ROOT, scenario, write

pytestmark = pytest.mark.unit

OUTCOMES = "outcomes: {buggy: {get: secret/a}, fixed: {get: secret/b}}"


@pytest.mark.parametrize("command", ["check", "run"])
def test_every_problem_is_listed_with_its_line_before_anything_starts(command):
    scenario("""
        timout: 5s
        steps:
          - {id: post, craete: a.yaml}
          - {create: thnig.yaml, may_fial: true}
          - create: thing.yaml
        outcomes:
          buggy:
            - that: pots.code == 1
          fixed:
            - {get: pod/a, absent: true}
        known: {bugy: "1.2 to 1.3"}
    """)
    write("scenarios/bug/thing.yaml", "apiVersion: v1\nkind: Pod\n---\napiVersion: v1\n")
    done = kuberepro(command)
    assert done.status == 2
    for expected in [
        "scenario.yaml:2: unknown key 'timout'; did you mean 'timeout'?",
        "scenario.yaml:4: unknown key 'craete'; did you mean 'create'?",
        "scenario.yaml:5: unknown key 'may_fial'; did you mean 'may_fail'?",
        "scenario.yaml:5: there is no file 'thnig.yaml'; did you mean 'thing.yaml'?",
        "scenario.yaml:9: bad expression: undeclared reference to 'pots.code'; did you mean 'post'?",
        "scenario.yaml:10: 'fixed' is made only of absences",
        "scenario.yaml:12: '1.2 to 1.3' is not a version range",
        "scenario.yaml:12: there is no outcome 'bugy'; did you mean 'buggy'?",
        "thing.yaml:4: the manifest has no kind",
    ]:
        assert f"scenarios/bug/{expected}" in done.stderr
    assert not Path("reports").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("outcomes: {buggy: {get: pod}}", "outcome 'fixed' is missing"),
        ("outcomes: {buggy: {get: pod}, fixed: []}", "'fixed' is empty"),
        ("outcomes: {buggy: {get: pod}, fixed: {for: 1s}}", "a check needs"),
        ("outcomes: {buggy: {get: pod}, fixed: {any: [{get: pod/a, absent: true}, {get: pod/b}]}}", "only of absences"),
        ("outcomes: {buggy: {get: pod}, fixed: {get: pod, that: self.x}}", "undeclared reference to 'self.x'"),
        ("outcomes: {buggy: {get: pod}, fixed: TODO}", "still to be filled in"),
        ("outcomes: {buggy: {log: dns, that: self == ''}, fixed: {get: pod}}", "there is no log 'dns'"),
        (f"steps: [{{id: a, run: ls}}, {{wait: a.code == 0}}]\n{OUTCOMES}", "has no 'code'"),
        (f"steps: [{{run: ls | wc}}]\n{OUTCOMES}", "there is no shell"),
        (f"steps: [{{run: ls, create: x}}]\n{OUTCOMES}", "exactly one of"),
        (f"steps: [{{run: ls, dry_run: true}}]\n{OUTCOMES}", "'dry_run' goes with"),
        (f"steps: [{{id: a, run: ls}}, {{id: a, run: ls}}]\n{OUTCOMES}", "id 'a' is taken"),
        (f"steps: [{{create: ../../../x.yaml}}]\n{OUTCOMES}", "is not a relative path inside the project"),
        (f"steps: [{{sleep: soon}}]\n{OUTCOMES}", "not a duration"),
        (f"subject: hlem\n{OUTCOMES}", "did you mean 'helm'"),
        (f"subject: helm\n{OUTCOMES}", "'proof' must name a build"),
        (f"subject: olm\nproof: {{stand-in:bugy: buggy}}\n{OUTCOMES}", "did you mean 'buggy'"),
        (f"known: {{buggy: '<1.30', fixed: '>=1.29.5'}}\n{OUTCOMES}", "overlaps"),
        (f"proof: {{1.30.3: buggy}}\nknown: {{fixed: '>=1.30'}}\n{OUTCOMES}", "overlaps"),
        (f"cluster: {{start: previous}}\n{OUTCOMES}", "go together"),
    ],
)
def test_mistakes_are_named(text, message):
    scenario(text)
    with pytest.raises(BadFiles, match=message):
        catalog.select()


@pytest.mark.parametrize(
    "key", ["steps", "outcomes", "proof", "known", "requires", "cluster", "subject", "tags", "timeout"]
)
@pytest.mark.parametrize("value", ["[[1]]", "{a: {b: [c]}}", "[{a: b}, null]", "[{wait: {any: 3}, id: [x]}]"])
def test_a_value_of_the_wrong_shape_is_a_problem_and_not_a_crash(key, value):
    scenario(f"{key}: {value}\n" + (OUTCOMES if key != "outcomes" else ""))
    with pytest.raises(BadFiles):
        catalog.select()


def test_other_ways_to_save_a_scenario():
    plain = {"title": "é", "steps": [{"create": "my list.json"}], **yaml.safe_load(OUTCOMES)}
    listing = {"kind": "List", "items": [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}}]}
    write("scenarios/a b/scenario.yml", yaml.safe_dump(plain))
    write("scenarios/json/scenario.json", json.dumps(plain))
    for name in ("a b", "json"):
        write(f"scenarios/{name}/my list.json", json.dumps(listing))
    first, second = catalog.select()
    assert (first.file, first.footprint) == (second.file, listing["items"])


def test_other_spellings_mean_the_same():
    scenario(
        f"cluster: {{feature_gates: {{A: yes}}, flags: {{v: 1}}}}\nsteps: [{{request: post pods}}, {{wait: {{get: pods, labels: 'a=b, c=d'}}}}]\n{OUTCOMES}",
        "a",
    )
    scenario(
        f"cluster: {{feature_gates: {{A: true}}, flags: {{kube-apiserver: [v=1]}}}}\nsteps: [{{request: {{method: POST, path: pods}}}}, {{wait: {{get: pods, labels: {{a: b, c: d}}}}}}]\n{OUTCOMES}",
        "b",
    )
    first, second = (each.file.model_dump(exclude={"title"}) for each in catalog.select())
    assert first == second


def test_a_folders_contents_leave_out_only_results_and_circular_links():
    folder = scenario(OUTCOMES)
    for name in ("data/runs/x.txt", "reports/runs/one/plan.json"):
        write(folder / name, "")
    (folder / "data/back").symlink_to("..")
    assert [file.name for file in catalog.select([str(folder / "scenario.yaml")])[0].contents] == [
        "x.txt",
        "scenario.yaml",
    ]


def test_a_subject_cannot_write_outside_the_cases_home():
    write("subjects/mine.yaml", "kind: tool\nfiles: {../x: y}")
    scenario(f"subject: mine\nproof: {{1.0.0: buggy}}\n{OUTCOMES}")
    with pytest.raises(BadFiles, match=r"mine\.yaml:2: '\.\./x' is outside"):
        catalog.select()


def test_selection_by_name_subject_and_tag():
    def names(*arguments):
        return [each["name"] for each in kuberepro("list", "--json", *arguments).json["scenarios"]]

    assert names("kubeletconfig-*") == ["kubeletconfig-pruning"]
    assert names("--subject", "olm", "--area", "openshift") == ["operatorgroup-secret"]
    assert names("--tag", "openshift", "--subject", "manifest") == ["kubeletconfig-pruning"]
    missing = kuberepro("list", "operatorgroup-secrt")
    assert (missing.status, "did you mean 'operatorgroup-secret'" in missing.stderr) == (2, True)


@pytest.mark.parametrize(
    ("kind", "pattern"), [("scenario", "scenarios/**/scenario.yaml"), ("subject", "clusters/subjects/*.yaml")]
)
def test_the_json_schema_accepts_what_we_ship_and_refuses_a_typo(kind, pattern):
    validator = jsonschema.Draft202012Validator(reference.json_schema(kind))
    files = list(ROOT.glob(pattern))
    assert files
    for file in files:
        tree = json.loads(json.dumps(yaml.safe_load(file.read_bytes()), default=str))
        assert [error.message for error in validator.iter_errors(tree)] == [], file
    assert not validator.is_valid(tree | {"titel": "x"})
