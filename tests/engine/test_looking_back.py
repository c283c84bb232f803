"""The checks `ever`, `always` and `since`."""

import pytest

from support.commands import kuberepro, run
from support.files import crd, scenario, write

pytestmark = pytest.mark.usefixtures("warm")

FLICKER = """
steps:
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {v: good}}
  - {id: before, patch: configmap/a, with: {data: {v: bad}}}
  - {patch: configmap/a, with: {data: {v: good}}}
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}}
  - delete: configmap/b
  - {id: after, sleep: 10ms}
"""


@pytest.mark.parametrize(
    ("buggy", "fixed"),
    [
        (
            "{get: configmap/a, like: {data: {v: bad}}, ever: ID}",
            "{get: configmap/a, like: {data: {v: good}}, always: ID}",
        ),
        ("{get: configmap/b, ever: ID}", "[{get: configmap/a}, {get: configmap/b, absent: true, always: ID}]"),
    ],
)
def test_a_state_that_showed_only_during_the_steps_counts_from_the_named_step_on(buggy, fixed):
    for name in ("after", "before"):
        scenario(f"{FLICKER}outcomes: {{buggy: {buggy}, fixed: {fixed}}}".replace("ID", name), name)
    assert [each.observed for each in run()] == ["fixed", "buggy"]


def test_the_record_has_the_state_that_decided():
    scenario(
        f"{FLICKER}outcomes: {{buggy: {{get: configmap/a, like: {{data: {{v: bad}}}}, ever: before}}, fixed: ns == ''}}"
    )
    assert run()[0].checks[0].values == {"configmap/a.data.v": '"bad"'}


def test_a_kind_that_is_served_only_later_is_followed_from_then_on():
    gadget = "{apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}}"
    steps = f"steps: [{{id: start, create: {crd('Gadget')}}}, {{apply: {gadget}}}, {{delete: gadget/g}}]"
    scenario(f"{steps}\noutcomes: {{buggy: {{get: gadget/g, ever: start}}, fixed: ns == ''}}")
    assert run()[0].observed == "buggy"


def test_since_leaves_out_what_was_logged_before_the_step():
    write("subjects/mine.yaml", "kind: controller\nready: early")
    write("controller", "#!/bin/sh\necho early; until [ -e go ]; do sleep 0.05; done; echo late; exec sleep 600")
    scenario("""
        subject: mine
        proof: {../../controller: fixed}
        steps: [{id: go, run: touch go}]
        outcomes:
          buggy: {log: mine, since: go, that: self.contains("early")}
          fixed: {log: mine, since: go, that: self.contains("late")}
    """)
    assert run()[0].observed == "fixed"


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ("{get: pods, ever: befor}", "did you mean 'before'"),
        ("{get: pods, since: before}", "'since' goes with log"),
        ("{that: ns == '', always: before}", "go with get"),
        ("{get: pods, ever: before, always: before}", "either"),
        ("{get: (( 'configmap/' + before.object.metadata.name )), ever: before}", "must be known before"),
    ],
)
def test_a_look_back_that_cannot_work_is_refused(check, message):
    scenario(f"{FLICKER}outcomes:\n  fixed: ns == ''\n  buggy: {check}")
    done = kuberepro("check")
    assert (done.status, message in done.stderr) == (2, True), done.stderr
