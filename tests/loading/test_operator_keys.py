"""Mistakes in the keys for operators are found with no cluster."""

import pytest

from kuberepro.base.errors import BadFiles
from kuberepro.engine import metric_names
from kuberepro.loading import catalog
from kuberepro.scenario.check import Check
from support.files import scenario, write
from support.operators import on_op, operator

pytestmark = pytest.mark.unit

HOLDS = "outcomes: {buggy: ns == '', fixed: ns != ''}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steps: [{stop: opp}]", "there is no process 'opp'; did you mean 'op'?"),
        ("steps: [{restart: kube-apiserve}]", "did you mean 'kube-apiserver'?"),
        ("steps: [{stop: op, signal: HUP}]", "'TERM', 'INT' or 'KILL'"),
        ("steps: [{stop: op, build: 1.0.0}]", "'build' goes with start, restart, not with stop"),
        ("steps: [{start: op, build: testd}]", "neither a version nor a file; did you mean 'tested'?"),
        ("steps: [{start: op, build: 'git:main'}]", "needs a 'source'"),
        ("steps: [{start: op, build: external}]", "has no executable that we could start"),
        ("steps: [{start: kube-apiserver, build: ./x}]", "is a version, or 'tested'"),
        ("controller: {start: manual}", "no step starts op"),
        ("controller: {start: 1.0.0}\nsteps: [{restart: op}]", "the tested build would never run"),
        ("steps: [{fault: {verb: post, code: 500}}]", "'verb': should be 'get', 'list', 'watch', 'create'"),
        ("steps: [{fault: {verb: get}}]", "needs one of code, delay, hold and kill"),
        ("steps: [{fault: {code: 500, kill: true}}]", "needs one of code, delay, hold and kill"),
        ("steps: [{fault: {code: 200}}]", "200 is not an HTTP error"),
        ("steps: [{fault: {code: 500, time: 1}}]", "unknown key 'time'; did you mean 'times'?"),
        ("steps: [{id: s, sleep: 1}, {heal: s}]", "no earlier fault has the id 's'"),
        ("steps: [{id: f, fault: {hold: true}}, {wait: f.fird == 1}]", "has no 'fird'; did you mean 'fired'?"),
        ("steps: [{wait: {metrics: op}}]", "op must be given (( metrics.port ))"),
        ("steps: [{wait: {metrics: etcd}}]", "there are no metrics of 'etcd'"),
        ("steps: [{wait: {requests: {}, get: pods}}]", "only one of get, log, requests and metrics"),
        ("steps: [{serve: /etc}]", "is not a relative path inside the project"),
    ],
)
def test_in_a_scenario(text, message):
    operator("idle()")
    scenario(on_op(f"{text}\n{HOLDS}"))
    with pytest.raises(BadFiles) as raised:
        catalog.select()
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("manifests: gone.yaml", "op.yaml:4: 'gone.yaml' names no manifest file"),
        ("manifests: chart", "is a Helm chart; write {chart: chart}"),
        ("manifests: {chart: chart, value: {}}", "unknown key 'value'; did you mean 'values'?"),
        ("manifests: (( ns ))", "undeclared reference to 'ns'"),
        ("processes: {a: {}}", "with 'processes', 'ready' goes under each process"),
        ("image: example.org/op:latest", "must be computed from build.version"),
        ("dependencies_before: yesterday", "not a date"),
        ("source: {git: ., executable: ../x}", "outside the checkout"),
        ("scaffolding: [imagestream-state]", "did you mean 'imagestream-status'?"),
    ],
)
def test_in_a_subject_file(keys, message):
    operator("idle()", keys)
    write("subjects/chart/Chart.yaml", "")
    scenario(on_op(HOLDS))
    with pytest.raises(BadFiles) as raised:
        catalog.select()
    assert message in str(raised.value)


@pytest.mark.parametrize(
    "text", ["controller: {args: [a]}", "steps: [{fault: {code: 500}}]", "steps: [{wait: {requests: {}}}]"]
)
def test_only_a_controller_has_these(text):
    scenario(f"{text}\n{HOLDS}")
    with pytest.raises(BadFiles, match=r"kubernetes is no"):
        catalog.select()


def test_a_step_may_still_have_the_id_build():
    scenario("steps: [{id: build, run: 'true'}]\noutcomes: {buggy: build.exit == 1, fixed: build.exit == 0}")
    assert catalog.select()[0].file.steps[0].id == "build"


@pytest.mark.parametrize(
    ("keys", "prefixes"),
    [
        ({"that": 'items.exists(m, m.name == "a" && (m.value > 1 || m.value < 0))'}, ["a"]),
        ({"that": "size(items.filter(m, m.name.startsWith('a'))) == 2 || !items.exists(x, x.name == 'b')"}, ["a", "b"]),
        ({"like": {"name": "a"}}, ["a"]),
        ({"that": 'items.exists(m, m.name == "a" && m.value > 1 || m.name == "b")'}, None),
        ({"that": 'items.exists(m, m.name == "a" ? true : m.value > 1)'}, None),
        ({"that": 'items.exists(m, m.name == "a" + "b")'}, None),
        ({"that": 'items.all(m, m.name == "a")'}, None),
        ({"that": 'items.exists(m, m.name == "a") && size(items) > 5'}, None),
        ({"like": [{"name": "a"}, {"value": 1}]}, None),
        ({}, None),
    ],
)
def test_samples_are_left_out_only_where_that_cannot_change_the_answer(keys, prefixes):
    assert metric_names.needed_by(Check.model_validate({"metrics": "kube-apiserver", **keys})) == prefixes


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ("requests: {}, like: {vreb: update}", "no 'vreb'; did you mean 'verb'"),
        ("requests: {}, like: {verb: put}", "there is no verb 'put'"),
        ("requests: {}, like: {code: '200'}", "'code' is a number"),
        ("metrics: kube-apiserver, like: {label: {a: b}}", "did you mean 'labels'"),
        ("metrics: kube-apiserver, like: {labels: {code: 500}}", "'labels' is a map of texts"),
    ],
)
def test_a_pattern_that_no_item_can_match_is_refused(check, message):
    operator("idle()")
    scenario(on_op(f"outcomes: {{buggy: ns == '', fixed: {{{check}, absent: true, for: 1s}}}}"))
    with pytest.raises(BadFiles, match=message):
        catalog.select()
