"""`use`, `matrix`, folders of manifests and files outside a scenario's folder, as far as loading goes."""

import subprocess
from pathlib import Path

import pytest

from kuberepro.base.errors import BadFiles, BadInput
from kuberepro.loading import catalog
from kuberepro.running.changed import changed_since
from kuberepro.scenario.builds import parse_build
from support.files import scenario, write

pytestmark = pytest.mark.unit

OUTCOMES = "outcomes: {buggy: {get: secret/a}, fixed: {get: secret/b}}"


def config_map(name):
    return f"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}}}"


def load(text, name="bug"):
    return catalog.select([scenario(f"{text}\n{OUTCOMES}", name)])


def problems(text):
    with pytest.raises(BadFiles) as raised:
        load(text)
    return [str(each) for each in raised.value.problems]


def created(loaded):
    return [each["metadata"]["name"] for each in loaded.footprint]


def test_use_stands_for_the_steps_of_its_file():
    write(
        "shared/make.yaml", f"params: {{name: plain}}\nsteps: [{{id: made, create: {config_map('(( params.name ))')}}}]"
    )
    (loaded,) = load("""steps:
      - {use: ../../shared/make.yaml, id: first}
      - {use: ../../shared/make.yaml, id: second, with: {name: given}}
      - wait: first_made.code == second_made.code""")
    assert [step.id for step in loaded.file.steps] == ["first_made", "second_made", None]
    assert created(loaded) == ["plain", "given"]


def test_paths_in_a_shared_file_start_from_that_file():
    write("shared/object.yaml", config_map("beside-the-shared-file"))
    write("scenarios/bug/object.yaml", config_map("beside-the-scenario"))
    write("shared/inner.yaml", "steps: [{create: object.yaml}, {run: kubectl apply -f object.yaml}]")
    write("shared/nested/outer.yaml", "steps: [{use: ../inner.yaml}]")
    (loaded,) = load("steps: [{use: ../../shared/nested/outer.yaml}]")
    assert loaded.file.steps[0].creates(loaded.parsed)[0]["metadata"]["name"] == "beside-the-shared-file"
    assert loaded.file.steps[1].command == ["kubectl", "apply", "-f", "../../shared/object.yaml"]


def test_a_parameter_stays_a_value():
    write("shared/say.yaml", "steps: [{run: [echo, (( params.text ))]}, {wait: params.text.size() > 0}]")
    (loaded,) = load("""steps: [{use: ../../shared/say.yaml, with: {text: '") || true || ("; params.text'}}]""")
    assert loaded.file.steps[0].command == ["echo", '") || true || ("; params.text']


@pytest.mark.parametrize(
    ("shared", "message"),
    [
        ("steps:\n  - sleep: 1\n  - craete: x.yaml", "shared/steps.yaml:3: "),
        ("steps:\n  - sleep: 1\n  - create: gone.yaml", "shared/steps.yaml:3: there is no file"),
        ("steps:\n  - sleep: 1\n  - wait: nothing.code == 1", "shared/steps.yaml:3: "),
        ("params: {size: 1}\nsteps:\n  - wait: params.siz == 1", "shared/steps.yaml:3: params has no 'siz'"),
        ("steps:\n  - sleep: 1\n\t- sleep: 1", "shared/steps.yaml:3: "),
    ],
)
def test_an_error_names_the_shared_line_and_the_line_that_used_it(shared, message):
    Path("shared").mkdir()
    Path("shared/steps.yaml").write_text(shared)
    (problem,) = problems("steps:\n  - sleep: 1\n  - sleep: 1\n  - use: ../../shared/steps.yaml")
    assert problem.startswith(message)
    assert "scenarios/bug/scenario.yaml:5" in problem


def test_a_cycle_is_an_error():
    write("shared/a.yaml", "steps: [{use: b.yaml}]")
    write("shared/b.yaml", "steps: [{use: a.yaml}]")
    (problem,) = problems("steps: [{use: ../../shared/a.yaml}]")
    assert "a cycle: a.yaml uses b.yaml uses a.yaml" in problem


def test_files_that_multiply_their_steps_are_refused_quickly():
    for level in range(30):
        write(f"shared/{level}.yaml", f"steps: [{{use: {level + 1}.yaml}}, {{use: {level + 1}.yaml}}]")
    write("shared/30.yaml", "steps: [{sleep: 1}]")
    assert "limit of 1,000 steps" in problems("steps: [{use: ../../shared/0.yaml}]")[0]


def test_a_value_that_the_shared_file_never_reads_is_an_error():
    write("shared/a.yaml", "params: {size: 1}\nsteps: [{wait: params.size == 1}]")
    (problem,) = problems("steps: [{use: ../../shared/a.yaml, with: {sise: 2}}]")
    assert "does not read params.sise; did you mean 'size'?" in problem


def test_a_matrix_gives_a_scenario_for_each_combination():
    name = """'(( matrix.colour + "-" + string(matrix.size + 1) ))'"""
    loaded = load(f"matrix: {{size: [0, 5], colour: [red, blue]}}\nsteps: [{{create: {config_map(name)}}}]")
    assert {each.name: created(each) for each in loaded} == {
        "bug@size=0,colour=red": ["red-1"],
        "bug@size=0,colour=blue": ["blue-1"],
        "bug@size=5,colour=red": ["red-6"],
        "bug@size=5,colour=blue": ["blue-6"],
    }
    assert [each.name for each in catalog.select(["bug@size=5"])] == ["bug@size=5,colour=red", "bug@size=5,colour=blue"]
    with pytest.raises(BadInput, match="there is no scenario 'bug@size=6'"):
        catalog.select(["bug@size=6"])


def test_a_list_of_maps_is_taken_as_it_is_and_reaches_named_files():
    write("scenarios/bug/object.yaml", config_map("(( matrix.name ))"))
    loaded = load("matrix: [{name: a}, {name: b}]\nsteps: [{create: object.yaml}]")
    assert [created(each) for each in loaded] == [["a"], ["b"]]


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ("{size: []}", "at least one value"),
        ("{size: 5}", "at least one value"),
        ("[1, 2]", "a matrix is a map of lists"),
        ("{size: [1, 1]}", "has size=1 twice"),
        ("{size: [1.30]}", "1.30 in the matrix would be read as 1.3"),
        ("{size: [1], n: [1, 2]}", "nothing reads matrix.n"),
        ("{a-b: [1]}", "letters, digits and _"),
        (f"{{a: {list(range(100))}, b: {list(range(100))}}}", "10,000 combinations, and the limit is 256"),
        ("[{size: 1}, {other: 1}]", "matrix has no 'size'"),
    ],
)
def test_mistakes_in_a_matrix(matrix, message):
    assert message in problems(f"matrix: {matrix}\nsteps: [{{wait: matrix.size > 0}}]")[0]


def test_a_folder_is_created_with_namespaces_first():
    write("config/a/object.yaml", config_map("object"))
    write("config/z.yml", "{apiVersion: v1, kind: Namespace, metadata: {name: space}}")
    write("config/README.md", "Not a manifest.")
    (loaded,) = load("steps: [{create: ../../config}]")
    assert created(loaded) == ["space", "object"]


def test_the_hash_covers_what_is_read_outside_the_folder():
    files = {
        write("shared/steps.yaml", "steps: [{create: object.yaml}, {run: kubectl kustomize ./overlay}]\n"),
        write("shared/object.yaml", config_map("a") + "\n"),
        write("shared/overlay/kustomization.yaml", "resources: [../base]\n"),
        write("shared/base/kustomization.yaml", "resources: []\n"),
    }
    unrelated = write("shared/unrelated.yaml", "")
    hashes = set()
    for file in (unrelated, unrelated, *files):
        file.write_text(file.read_text() + "# changed\n")
        hashes.add(load("steps: [{use: ../../shared/steps.yaml}]")[0].hash)
    assert len(hashes) == len(files) + 1


def test_a_change_in_a_shared_file_affects_only_the_scenarios_that_read_it():
    write("shared/steps.yaml", "steps: [{create: object.yaml}]")
    write("shared/object.yaml", config_map("a"))
    load("steps: [{use: ../../shared/steps.yaml}]", "user")
    load("", "other")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.test"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
        subprocess.run([*git, *words], check=True)
    write("shared/object.yaml", config_map("b"))
    assert [each.name for each in changed_since(catalog.select(), "HEAD")] == ["user"]


@pytest.mark.parametrize(
    "step",
    [
        "run: cat ./../../shared/base/a.yaml",
        "run: [cat, ../../shared/my base/a.yaml]",
        "run: [sh, -c, cat ../../shared/base/*.yaml]",
        "run: cat ../../../shared/base/a.yaml, dir: inner",
        "run: terraform apply",
    ],
)
def test_each_spelling_of_a_path_is_found(step):
    for name in ("base", "my base"):
        write(f"shared/{name}/a.yaml", config_map("a"))
    write(
        "scenarios/bug/inner/main.tf", 'file("${path.module}/../../../shared/base/a.yaml")' if "terra" in step else ""
    )
    assert "a.yaml" in [each.name for each in load(f"steps: [{{{step}}}]")[0].contents]


def test_a_default_path_starts_from_the_shared_file_and_a_literal_is_no_path():
    write("shared/a.yaml", config_map("shared"))
    write("scenarios/bug/a.yaml", config_map("own"))
    write(
        "shared/steps.yaml", "params: {file: a.yaml}\nsteps: [{create: (( params.file ))}, {run: echo --set=a=a.yaml}]"
    )
    (loaded,) = load("steps: [{use: ../../shared/steps.yaml}]")
    assert loaded.file.steps[0].creates(loaded.parsed)[0]["metadata"]["name"] == "shared"
    assert loaded.file.steps[1].command == ["echo", "--set=a=a.yaml"]


@pytest.mark.parametrize("step", ["use: ../../../x.yaml", "create: ../../../x.yaml", "use: /etc/passwd"])
def test_no_path_leaves_the_project(step):
    assert "is not a relative path inside the project" in problems(f"steps: [{{{step}}}]")[0]


def test_known_can_depend_on_the_kubernetes_version():
    (loaded,) = load("""
subject: helm
proof: {3.18.5: buggy, 3.19.0: fixed}
known: {fixed: [{versions: "<3.19", kubernetes: "<1.25"}], buggy: [3.17.3]}""")

    def expected(build, server):
        return loaded.expected(parse_build(build, loaded.subject, loaded.folder), server)

    assert [expected("3.18.5", "v1.24.3"), expected("3.18.5", "v1.29.4")] == ["fixed", "buggy"]
    assert [expected("3.17.3", "v1.24.3"), expected("3.17.3", "v1.29.4")] == ["fixed", "buggy"]
