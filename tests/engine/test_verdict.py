"""Attempts to trick the engine into `fixed`, rule by rule, on a real control plane."""

import sys
import time

import pytest

from kuberepro.engine.observer import Observer
from kuberepro.kube.api import Api, ApiError, Response
from support.commands import eventually, run
from support.files import scenario, write

pytestmark = pytest.mark.usefixtures("warm")

MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {v: good}}"
GOOD = "{get: configmap/a, like: {data: {v: good}}}"
BAD = "{get: configmap/a, like: {data: {v: bad}}}"
NEVER = "{get: configmap/never}"


def verdict(fixed, buggy=NEVER, steps="", top="timeout: 1s", **options):
    scenario(f"{top}\nsteps: [{{create: {MAP}, timeout: 30s}}, {steps}]\noutcomes: {{buggy: {buggy}, fixed: {fixed}}}")
    (result,) = run(**options)
    return result


def later(*actions):
    """A background step that waits until the verdict is being watched, then sends requests in quick succession."""
    lines = "\n".join(f"api.call({action})" for action in actions)
    write(
        "scenarios/bug/later.py",
        f"""import json, os, pathlib, time
from kuberepro.kube import kubeconfig
from kuberepro.kube.api import Api
home = pathlib.Path.home()
api = Api(kubeconfig.direct(kubeconfig.first_access(json.loads((home / "kubeconfig").read_text())), home))
maps = f"/api/v1/namespaces/{{os.environ['NAMESPACE']}}/configmaps"
print("ready", flush=True)
time.sleep(2)
{lines}
""",
    )
    return f"{{id: bg, run: [{sys.executable}, later.py], background: true}}, {{wait: bg.stdout != '', timeout: 30s}}"


def set_to(value):
    return f"'PATCH', maps + '/a', {{'data': {{'v': '{value}'}}}}"


def test_an_honest_fix_is_fixed_after_settling():
    result = verdict(GOOD)
    assert (result.observed, result.steps[-1].seconds >= 1) == ("fixed", True)


def test_rule_1_a_failed_step_is_inconclusive_although_fixed_holds():
    result = verdict(GOOD, steps=f"{{create: {MAP}, timeout: 30s}}")
    assert (result.status, result.observed) == ("inconclusive", None)
    assert "step 2" in result.reason and "already exists" in result.reason


@pytest.mark.parametrize(("proof", "status"), [("", "skipped"), ("proof: {1.29.4: fixed}", "inconclusive")])
def test_rule_1_otherwise_skip_does_not_excuse_a_proof_build(proof, status):
    assert verdict(GOOD, steps="{wait: ns == 'x', otherwise: skip}", top=proof).status == status


@pytest.mark.parametrize("command", ["no-such-program", "[sleep, 60]", "[sh, -c, 'kill -9 $$']", "[yes]"])
def test_rule_1_may_fail_does_not_cover_a_tool_that_never_gave_its_answer(command):
    result = verdict("tool.exit != 1", steps=f"{{id: tool, run: {command}, may_fail: true, otherwise: skip}}")
    assert result.status == "inconclusive"


def test_rule_2_two_outcomes_at_once():
    result = verdict(GOOD, buggy="{get: configmap/a}")
    assert (result.status, "at once" in result.reason) == ("inconclusive", True)


def test_rule_2_none_by_the_timeout_shows_each_nearest_miss():
    result = verdict("{get: configmap/a, like: {data: {v: better}}}", buggy=BAD)
    assert result.status == "inconclusive"
    assert [(miss.outcome, miss.path, miss.expected, miss.actual) for miss in result.misses] == [
        ("buggy", "data.v", '"bad"', '"good"'),
        ("fixed", "data.v", '"better"', '"good"'),
    ]


def test_rule_3_a_bug_that_shows_during_the_settle_wins():
    assert verdict(GOOD, buggy=BAD, steps=later(set_to("bad")), settle=20).observed == "buggy"


@pytest.mark.usefixtures("slow_reader")
@pytest.mark.parametrize("buggy", [BAD, f"[{BAD}, {{get: serviceaccount/default}}]"])
def test_rule_3_so_does_one_that_is_gone_again_before_the_next_read(buggy):
    steps = later(set_to("bad"), set_to("good"))
    assert verdict(GOOD, buggy=buggy, steps=steps, settle=20).observed == "buggy"


def twin(method, value):
    """Writes the ConfigMap b, beside a."""
    path = "maps" if method == "POST" else "maps + '/b'"
    return f"'{method}', {path}, {{'metadata': {{'name': 'b'}}, 'data': {{'v': '{value}'}}}}"


@pytest.fixture
def slow_reader(monkeypatch):
    """Passes are so far apart that only watches see what is brief."""
    read = Observer.next_pass
    monkeypatch.setattr(Observer, "next_pass", lambda *given: time.sleep(0.5) or read(*given))


BOTH_BAD = f"[{BAD}, {BAD.replace('/a', '/b')}]"


@pytest.mark.usefixtures("slow_reader")
@pytest.mark.parametrize("buggy", [BOTH_BAD, f"{{any: [{BAD}, {{get: configmap/never, for: 1s}}]}}"])
def test_rule_3_also_when_several_objects_change_together(buggy):
    steps = later(set_to("bad"), twin("POST", "bad"), twin("PATCH", "good"), set_to("good"))
    assert verdict(GOOD, buggy=buggy, steps=steps, settle=20).observed == "buggy"


@pytest.mark.usefixtures("slow_reader")
def test_rule_3_states_from_different_moments_do_not_add_up_to_a_bug():
    steps = later(set_to("bad"), set_to("good"), twin("POST", "bad"))
    assert verdict("{get: configmap/b}", buggy=BOTH_BAD, steps=steps, top="timeout: 20s").observed == "fixed"


@pytest.mark.usefixtures("slow_reader")
def test_rule_3_nor_do_an_old_state_and_a_new_exit_status():
    buggy = "[bg.exit == 0, {get: configmap/b, absent: true}]"
    steps = later(twin("POST", "good"))
    assert verdict("{get: configmap/b}", buggy=buggy, steps=steps, top="timeout: 20s").observed == "fixed"


@pytest.fixture
def late_reader(monkeypatch):
    """Once watches are open, nothing is read until the background step has ended."""
    read = Observer.next_pass

    def after_it_is_all_over(observer, extra=None):
        if any(source.watched for source in observer.readers.values()):
            eventually(lambda: observer._variables.current()["bg"]["exit"] is not None)
        return read(observer, extra)

    monkeypatch.setattr(Observer, "next_pass", after_it_is_all_over)


@pytest.mark.usefixtures("late_reader")
def test_rule_3_a_brief_bug_counts_with_the_output_that_came_beside_it():
    steps = later("*(print('now') or ('GET', maps))", set_to("bad"), set_to("good"))
    assert verdict(GOOD, buggy=f"[bg.stdout.contains('now'), {BAD}]", steps=steps, settle=20).observed == "buggy"


def answer_with(monkeypatch, wanted, code, times=10**6):
    """The server is real, but a FAKE answer takes the place of its own for the requests that `wanted` picks."""
    request, left = Api.request, iter(range(times))

    def sometimes(api, method, path, *body, **options):
        if wanted in path and method == "GET" and next(left, None) is not None:
            return Response(code, retry_after="1")
        return request(api, method, path, *body, **options)

    monkeypatch.setattr(Api, "request", sometimes)


@pytest.mark.parametrize("code", [0, 403, 500])
def test_rule_3_a_bug_that_cannot_be_read_is_not_ruled_out(code, monkeypatch):
    answer_with(monkeypatch, "/limitranges", code)
    result = verdict(GOOD, buggy="{get: limitranges}", settle=0)
    assert (result.status, "what buggy rests on could not be read" in result.reason) == ("inconclusive", True)


def test_rule_3_the_settle_does_not_run_while_a_bug_cannot_be_read(monkeypatch):
    answer_with(monkeypatch, "/limitranges", 500, times=30)  # 1.5 s or more
    result = verdict(GOOD, buggy="{get: limitranges}", top="timeout: 30s", settle=1.5)
    assert (result.observed, result.steps[-1].seconds >= 2.9) == ("fixed", True)


def test_rule_3_nor_does_a_namespace_that_may_not_be_read_rule_out_an_absence(monkeypatch):
    request = Api.request

    def refusing(api, method, path, *body, **options):  # a FAKE refusal of the namespace, and of nothing in it
        return Response(403) if path.endswith("/kube-public") else request(api, method, path, *body, **options)

    monkeypatch.setattr(Api, "request", refusing)
    buggy = "{get: configmap/none, namespace: kube-public, absent: true}"
    assert verdict(GOOD, buggy=buggy, settle=0).status == "inconclusive"


@pytest.mark.parametrize("version", ["1.29", "1.34"])  # discovery by group, and aggregated
def test_rule_3_nor_is_a_kind_whose_server_is_down(version):
    spec = "group: down.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 1, insecureSkipTLSVerify: true"
    steps = f"""
      {{create: {{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {{name: v1.down.example.com}},
                  spec: {{{spec}, service: {{name: none, namespace: default}}}}}}, timeout: 30s}},
      {{request: /apis, until: body.contains('down.example.com'), timeout: 30s}},
      {{request: /apis/down.example.com/v1, until: code == 503, timeout: 30s}}"""
    top = "timeout: 1s\ncluster: {exclusive: true}"
    result = verdict(GOOD, buggy="{get: gadgets}", steps=" ".join(steps.split()), top=top, settle=0, k8s=version)
    assert (result.status, "what buggy rests on could not be read" in result.reason) == ("inconclusive", True)


def test_rule_3_unless_another_of_its_checks_does_that(monkeypatch):
    answer_with(monkeypatch, "/limitranges", 403)
    assert verdict(GOOD, buggy=f"[{{get: limitranges}}, {BAD}]", settle=0).observed == "fixed"


def test_rule_3_nor_is_one_whose_log_is_missing():
    result = verdict(GOOD, buggy="""{log: kubernetes, that: 'self.contains("panic")'}""", settle=0)
    assert (result.status, result.misses[0].actual) == ("inconclusive", "this build or backend gives none")


def test_a_busy_server_is_waited_for_as_long_as_it_asks(monkeypatch):
    answer_with(monkeypatch, "/limitranges", 429, times=2)
    result = verdict("{get: limitranges, absent: true, for: 100ms}", top="timeout: 10s", settle=0)
    assert (result.observed, result.steps[-1].seconds >= 2) == ("fixed", True)


def test_where_watches_are_refused_reads_alone_find_the_bug(monkeypatch):
    def refuse(*_, **__):
        raise ApiError("GET", Response(403))

    monkeypatch.setattr(Api, "stream", refuse)
    steps = later(set_to("bad"), "*(time.sleep(1) or ('GET', maps))", set_to("good"))
    assert verdict(GOOD, buggy=BAD, steps=steps, top="timeout: 20s", settle=20).observed == "buggy"


def test_but_they_cannot_rule_it_out(monkeypatch):
    def refuse(*_, **__):
        raise ApiError("GET", Response(403))

    monkeypatch.setattr(Api, "stream", refuse)
    assert verdict(GOOD, buggy=BAD, settle=0.3).cause == "outage"


def test_rule_4_silence_in_the_background_is_an_absence_too():
    steps = "{id: bg, run: [sh, -c, 'echo fine; sleep 9'], background: true}"
    assert verdict("'!bg.stdout.contains(\"bug\")'", steps=steps, settle=0).cause == "no outcome"


def test_a_result_that_is_as_expected_keeps_the_checks_and_values_that_decided_it():
    assert [vars(each) for each in verdict(GOOD, buggy=BAD, settle=0).checks] == [
        {
            "outcome": name,
            "check": f'get configmap/a, like {{"data": {{"v": "{word}"}}}}',
            "true": word == "good",
            "values": {"configmap/a.data.v": '"good"'},
        }
        for name, word in (("buggy", "bad"), ("fixed", "good"))
    ]


def test_rule_2_checks_that_take_turns_do_not_put_off_the_timeout():
    turns = [part for value in ("bad", "good") * 100 for part in (set_to(value), "*(time.sleep(0.3) or ('GET', maps))")]
    either = f"{{any: [{GOOD[:-1]}, for: 3s}}, {BAD[:-1]}, for: 3s}}]}}"
    result = verdict(NEVER, buggy=either, steps=later(*turns), settle=0)
    assert result.reason == "no outcome held within 1 s"


def test_rule_3_a_fix_that_stops_holding_is_none():
    assert verdict(GOOD, steps=later(set_to("other")), settle=20).status == "inconclusive"


def test_rule_3_a_slower_rival_is_waited_for():
    assert verdict(GOOD, buggy="{get: configmap/a, for: 2s}", settle=0.1).observed == "buggy"


def test_rule_3_the_settle_applies_when_only_the_rival_reads_the_cluster():
    assert verdict("ns != ''", buggy=BAD, steps=later(set_to("bad")), settle=20).observed == "buggy"


def test_rule_3_a_background_command_that_failed_spoils_it():
    steps = "{run: [sh, -c, 'sleep 0.3; exit 3'], background: true}"
    result = verdict("ns != ''", buggy="ns == ''", steps=steps, settle=20)
    assert (result.status, "exit 3" in result.reason) == ("inconclusive", True)


@pytest.mark.parametrize(
    "fixed",
    [
        "{get: configmap/a, that: self.data.missing != 'bad'}",
        "{get: configmap/a, that: self.data.v}",
        "{get: configmap/a, that: size(self.data)}",
        "{get: configmap/missing, that: '!has(self.data)'}",
        "{get: configmaps, labels: {a: b}, that: 'items.all(item, item.data.v == \"good\")'}",
        "{get: secrets, that: size(items) == 0}",
        """{get: configmaps, that: '!items.exists(item, item.metadata.name == "bug")'}""",
        """{get: configmaps, that: '!items.exists(item, item.data.all(key, key == "bug"))'}""",
        """{get: configmaps, that: 'items.all(item, item.metadata.name != "bug")'}""",
        "{get: configmaps, like: {items: {data: {v: good}}}, absent: true, for: 100ms}",
        "{get: configmap/a, namespace: misspelt, absent: true, for: 100ms}",
        """{get: '(( "configmap/a/" + "b" ))', absent: true, for: 100ms}""",
        "{get: nosuchkind/a, absent: true, for: 100ms}",
        "{get: tokenreviews, absent: true, for: 100ms}",
        "{get: configmaps, labels: {'not a': label}, absent: true, for: 100ms}",
        "{get: '(( \"configmap/\" + cluster.missing ))', absent: true, for: 100ms}",
        "{get: configmap/a, like: {data: {v: (( cluster.missing ))}}, absent: true, for: 100ms}",
    ],
)
def test_rule_4_errors_and_emptiness_do_not_hold(fixed):
    assert verdict(fixed, top="timeout: 300ms", settle=0).status == "inconclusive"


def test_rule_4_text_after_a_nul_is_still_seen():
    result = verdict("'!tool.stdout.contains(\"panic\")'", steps=r"{id: tool, run: [printf, 'a\0panic'], timeout: 30s}")
    assert result.reason == "no outcome held within 1 s"


@pytest.mark.usefixtures("late_reader")
def test_rule_4_an_absence_must_last_throughout():
    flash = later("'POST', maps, {'metadata': {'name': 'b'}}", "'DELETE', maps + '/b'")
    result = verdict("{get: configmap/b, absent: true, for: 30s}", steps=flash)
    assert (result.status, result.misses[-1].actual) == ("inconclusive", "it did not stay true")


def test_rule_4_a_lasting_absence_is_accepted():
    result = verdict("{get: configmap/b, absent: true, for: 1500ms}")
    assert (result.observed, result.steps[-1].seconds >= 1.5) == ("fixed", True)


@pytest.mark.parametrize(
    ("known", "expected", "status", "category"),
    [
        ("{buggy: '1.29'}", "buggy", "passed", None),
        ("{fixed: 1.25.3}", "fixed", "failed", "regression"),
        ("{fixed: 1.34.3}", "unrecorded", "passed", None),
    ],
)
def test_rule_5_what_is_expected(known, expected, status, category):
    result = verdict(NEVER, buggy=GOOD, top=f"known: {known}")
    assert (result.observed, result.expected, result.status, result.category) == ("buggy", expected, status, category)


def test_of_several_attempts_the_worst_counts(tmp_path):
    scenario(f"""
        known: {{fixed: '1.29'}}
        steps: [{{id: first, run: mkdir {tmp_path}/once, may_fail: true}}]
        outcomes: {{buggy: first.exit == 0, fixed: first.exit == 1}}
    """)
    (result,) = run(repeat=4)
    assert (result.status, result.repeats) == ("failed", {"buggy": 1, "fixed": 3})
