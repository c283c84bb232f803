from pathlib import Path
from xml.etree import ElementTree

import pytest

import kuberepro
from kuberepro.results import store
from support.commands import pytest_
from support.files import scenario, write


@pytest.fixture
def four(warm):
    steps = "known: {fixed: '1.29'}\nsteps: [{create: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {v: old}}}]\n"
    scenario(
        steps + "outcomes: {buggy: {get: configmap/a}, fixed: {get: configmap/a, like: {data: {v: new}}}}", "a-wrong"
    )
    scenario(steps + "tags: smoke\noutcomes: {buggy: {get: configmap/b}, fixed: {get: configmap/a}}", "b-right")
    scenario(steps + "outcomes: {buggy: ns == '', fixed: ns == ''}", "c-unclear")
    scenario(steps + "requires: {kubernetes: '>=2'}\noutcomes: {buggy: ns == '', fixed: ns == ''}", "d-skipped")


@pytest.mark.parametrize("workers", [[], ["-n", "2"]])
def test_one_item_for_each_case(four, workers):
    done = pytest_("--k8s", "1.29", "--junitxml", "junit.xml", *workers)
    cases = {
        each.get("name"): [child.tag for child in each][1:] for each in ElementTree.parse("junit.xml").iter("testcase")
    }
    assert cases == {
        "a-wrong[1.29.4]": ["failure"],
        "b-right[1.29.4]": [],
        "c-unclear[1.29.4]": ["failure"],
        "d-skipped[1.29.4]": ["skipped"],
    }
    assert 'data.v: expected "new", actual "old"' in done.stdout
    assert "real: 1 passed, 1 failed, 1 inconclusive, 1 skipped" in done.stdout
    assert sum(len(run.results) for run in store.load([Path("reports")])) == 4


def test_only_selected_cases_run_and_a_run_of_skips_is_no_pass(four):
    assert pytest_("-k", "smoke").returncode == 0
    assert [result.scenario for run in store.load([Path("reports")]) for result in run.results] == ["b-right"]
    write("test_unit.py", "def test_that_is_not_skipped():\n    pass")
    assert pytest_("-k", "skipped").returncode == 5
    write("conftest.py", "def pytest_collection_modifyitems(items):\n    items[1].add_marker('skip')")
    pytest_("-k", "wrong or right", "--kuberepro-reports", "marked")
    assert [result.scenario for result in store.load([Path("marked")])[0].results] == ["a-wrong"]


def test_x_cancels_what_was_submitted_ahead(four):
    scenario("steps: [{sleep: 1h}]\noutcomes: {buggy: ns == '', fixed: ns != ''}", "e-long")
    assert "stopping after 1 failures" in pytest_("-x").stdout
    assert [each.reason for each in store.load([Path("reports")])[0].results if each.scenario == "e-long"] == [
        "interrupted"
    ]


def test_bad_input_is_a_collection_error_without_a_traceback(four, warm):
    assert "--k8s 'soon' is not a version" in pytest_("--k8s", "soon").stdout
    assert "xdist is refused" in pytest_("-n", "2", f"--kuberepro-kubeconfig={warm['kubeconfig']}").stdout
    assert "--kuberepro-kubeconfig" in pytest_("--kubeconfig", "theirs").stdout  # pytest-kind's option
    scenario("outcmes: {}", "typo")
    done = pytest_("--k8s", "1.29")
    assert (done.returncode, "did you mean 'outcomes'" in done.stdout, "Traceback" in done.stdout) == (2, True, False)


def test_the_command_lines_spellings_work_unless_someone_else_has_them(warm):
    scenario("subject: olm\nproof: {0.22.0: buggy}\noutcomes: {buggy: ns == '', fixed: ns != ''}")
    assert (
        "bug[1.29.4-stand-in:latest]"
        in pytest_("--collect-only", "-q", "scenarios", "--build", "stand-in:latest").stdout
    )
    write("conftest.py", "def pytest_addoption(parser):\n    parser.addoption('--build')")
    assert "bug[1.29.4-stand-in:buggy]" in pytest_("--collect-only", "-q", "scenarios", "--build", "theirs").stdout


@pytest.mark.unit
def test_an_unrelated_suite_loads_nothing_heavy():
    write("molecule/scenario.yaml", "name: another tool's")
    write(
        "test_it.py",
        "import sys\ndef test_it():\n    assert not {'pydantic', 'cel_expr_python', 'kuberepro.session'} & set(sys.modules)",
    )
    done = pytest_()
    assert (done.returncode, "1 passed" in done.stdout, "= kuberepro =" in done.stdout) == (0, True, False)


def test_the_python_interface(warm):
    with kuberepro.cluster("1.29") as cluster, cluster.namespace() as one, cluster.namespace() as two:
        made = one.create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"v": "1"}})
        assert (cluster.version, made["metadata"]["namespace"]) == ("v1.29.4", one.name)
        assert one.patch("configmap/a", {"data": {"v": "2"}})["data"] == {"v": "2"}
        assert one.run("kubectl get configmap/a -o name") == "configmap/a\n"
        two.wait("configmap/a", absent=True, for_="100ms")
        with pytest.raises(AssertionError, match=r'data\.v: expected "3", actual "2"'):
            one.wait("configmap/a", like={"data": {"v": "3"}}, timeout=0.1)
        with pytest.raises(kuberepro.BadInput, match="did you mean 'create'"):
            one.step(craete={})
    (result,) = kuberepro.run("kubeletconfig-pruning", k8s="1.29", build="crd-pruning.yaml")
    assert (result.expected, result.observed, result.status) == ("buggy", "buggy", "passed")
