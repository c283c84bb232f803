"""A crash or an outage is never a fix, and never a real "no"."""

import shutil
from pathlib import Path

import pytest

from kuberepro.kube.api import Api, Response
from support.commands import K8S, kuberepro, run
from support.files import scenario, write

pytestmark = pytest.mark.usefixtures("warm")

REJECTS = "steps: [{id: r, run: tool, may_fail: true}]\noutcomes: {buggy: r.stdout == 'accepted', fixed: r.stdout != 'accepted'}"
WEBHOOK = """{create: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: down},
  webhooks: [{name: down.example.com, clientConfig: {url: "https://127.0.0.1:9"}, sideEffects: None, admissionReviewVersions: [v1],
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [limitranges]}]}]}},
  {create: {apiVersion: v1, kind: LimitRange, metadata: {name: l}}, dry_run: true, until: code == 500}""".replace(
    "\n", ""
)
LIMITS = "{apiVersion: v1, kind: LimitRange, metadata: {name: l}}"
CRASHES = {
    "segv": "kill -SEGV $$",
    "term": "kill -TERM $$",
    "kill": "kill -KILL $$",
    "go panic": "printf 'panic: nil map\\n\\ngoroutine 1 [running]:\\n' >&2; exit 2",
    "python": "exec python3 -c 'raise KeyError' ",
    "missing": "./not-there",
    "not on PATH": "no-such-program",
}
WRAPPERS = ['exec "$real"', '"$real" || exit 1', '"$real" | cat', '"$real" & wait']


def builds(bodies, wrappers):
    """Each body behind each wrapper."""
    paths = []
    for number, body in enumerate(bodies):
        real = write(f"bin/real-{number}", f"#!/bin/sh\nulimit -c 0\n{body}")
        paths += [
            write(f"bin/{number}-{index}", f"#!/bin/sh\nreal={real}\n{each}") for index, each in enumerate(wrappers)
        ]
    return paths


def test_a_tool_that_crashed_is_never_fixed_behind_any_wrapper():
    write("subjects/tool.yaml", "kind: tool")
    scenario(f"subject: tool\nproof: {{0.1.0: buggy}}\n{REJECTS}")
    quiet = [
        *builds(CRASHES.values(), WRAPPERS),
        write("bin/quiet", f"#!/bin/sh\nexec 2>/dev/null\n{Path.cwd()}/bin/real-0; exit 1"),
    ]
    results = run(build=quiet)
    assert {each.build: each.cause for each in results} == dict.fromkeys(map(str, quiet), "crash")


def test_an_ordinary_error_is_an_answer_and_a_crash_may_show_the_bug():
    write("subjects/tool.yaml", "kind: tool")
    scenario(f"subject: tool\nproof: {{0.1.0: buggy}}\n{REJECTS}")
    honest = [
        "echo no >&2; exit 2",
        "yes | head -1; timeout 0.1 sleep 9; sleep 9 & kill $!; exit 1",
        "echo 'panic: quoted'",
    ]
    results = run(build=builds([*honest, "printf accepted; kill -SEGV $$"], WRAPPERS[:1]))
    assert [each.observed for each in results] == ["fixed", "fixed", "fixed", "buggy"]


@pytest.mark.parametrize(
    ("ending", "wrapper", "observed"),
    [
        ("exit 1", 'while :; do "$real"; sleep 0.2; done', None),
        ("kill -SEGV $$", '"$real" & sleep 600', None),
        ("kubectl get secret/none; exec sleep 600", '"$real"', "fixed"),
    ],
)
def test_a_controller_that_dies_behind_a_wrapper_is_never_fixed(ending, wrapper, observed):
    write("subjects/mine.yaml", "kind: controller\ntools: {kubectl: 1.29.4}")
    scenario(
        "subject: mine\nproof: {0.1.0: buggy}\nsettle: 2s\noutcomes: {buggy: {get: configmap/no}, fixed: {get: configmap/done}}"
    )
    (result,) = run(build=builds([f"kubectl create configmap done\n{ending}"], [wrapper]))
    assert (result.observed, result.cause) == (observed, None if observed else "crash")


def test_a_server_error_is_no_refusal_unless_a_check_asks_for_that_very_error():
    by_step, by_tool = f"create: {LIMITS}", f"run: kubectl create -f -, stdin: {LIMITS}"
    cases = {
        "a": (by_step, "r.code != 201", "outage"),
        "b": (by_step, "r.code >= 400", "outage"),
        "c": (by_step, "r.code == 500", None),
        "d": (by_tool, "r.exit == 1", "outage"),
        "e": (by_tool, "r.stderr.contains('failed calling webhook')", None),
    }
    for name, (step, fixed, _) in cases.items():
        scenario(
            f"steps: [{WEBHOOK}, {{id: r, {step}, may_fail: true}}]\noutcomes: {{buggy: ns == '', fixed: {fixed}}}",
            name,
        )
    scenario(f"steps: [{WEBHOOK}, {{{by_step}, otherwise: skip}}]\noutcomes: {{buggy: ns == '', fixed: ns != ''}}", "f")
    assert [each.cause for each in run()] == [*(cause for *_, cause in cases.values()), "outage"]


@pytest.fixture
def failing_reads(monkeypatch):
    """The server is real, but a FAKE 500 answers every read of LimitRanges."""
    request = Api.request

    def sometimes(api, method, path, *body, **options):
        return Response(500) if "/limitranges" in path else request(api, method, path, *body, **options)

    monkeypatch.setattr(Api, "request", sometimes)


NO_ANSWERS = {
    "{wait: {get: limitrange/a}, timeout: 200ms": "outage",
    "{request: limitrange/a, until: code == 200, timeout: 200ms": "outage",
    "{run: sleep 9, timeout: 200ms": "outage",
    "{run: [sh, -c, 'kill -ABRT $$']": "crash",
    "{run: [sh, -c, no-such-helper]": "crash",
    "{run: [sh, -c, 'exit 1']": None,
    "{wait: {get: configmap/a}, timeout: 200ms": None,
    "{request: configmap/a": None,
}


@pytest.mark.usefixtures("failing_reads")
def test_otherwise_skip_takes_only_a_real_no():
    for number, step in enumerate(NO_ANSWERS):
        scenario(f"steps: [{step}, otherwise: skip}}]\noutcomes: {{buggy: ns == '', fixed: ns != ''}}", f"s{number}")
    expected = [("inconclusive", cause) if cause else ("skipped", None) for cause in NO_ANSWERS.values()]
    assert [(each.status, each.cause) for each in run()] == expected


@pytest.mark.usefixtures("failing_reads")
def test_and_so_does_the_build_that_does_nothing():
    write("subjects/tool.yaml", "kind: tool")
    write("bad", "#!/bin/sh\nprintf bad")
    for number, step in enumerate(NO_ANSWERS):
        steps = f"steps: [{{id: r, run: tool}}, {step}, when: r.stdout == ''}}]"
        outcomes = "outcomes: {buggy: r.stdout == 'bad', fixed: r.stdout == 'good'}"
        scenario(f"subject: tool\nproof: {{../../bad: buggy}}\n{steps}\n{outcomes}", f"s{number}")
    controls = [(each.status, each.cause) for each in run(command="prove") if each.role == "idle"]
    assert controls == [("inconclusive", cause) if cause else ("passed", None) for cause in NO_ANSWERS.values()]


def test_a_tool_whose_code_never_ran_is_never_fixed():
    write("subjects/tool.yaml", "kind: tool")
    scenario(f"subject: tool\nproof: {{0.1.0: buggy}}\n{REJECTS}")
    bodies = [
        "exec python3 not-there.py",
        "exec python3 -m not_there",
        "exec python3 -c 'print('",
        "exec sh not-there.sh",
        "if true; then",
        "exec python3 -c 'import not_there' 2>>log",
    ]
    assert [each.cause for each in run(build=builds(bodies, WRAPPERS[:1]))] == ["crash"] * len(bodies)


def test_a_wrapper_finds_its_neighbours_and_may_use_alarming_words():
    write("subjects/tool.yaml", "kind: tool")
    scenario(
        f"subject: tool\nproof: {{../../old/tool: buggy}}\n{REJECTS.replace('stdout !=', 'exit == 1 && r.stdout !=')}"
    )
    write("old/main.py", "print(end='accepted')")
    write("new/main.py", "raise SystemExit('Aborted: too small\\nSIGHUP: will reload')")
    for folder in ("old", "new"):
        write(f"{folder}/tool", '#!/bin/sh\ncd "$(dirname "$0")" && exec python3 main.py')
    done = kuberepro("verify", "scenarios/bug", "--k8s", K8S, "--build", "new/tool")
    assert done.status == 0, done.stdout + done.stderr


def test_a_crash_loop_is_never_fixed_in_the_background_or_by_name():
    write("subjects/tool.yaml", "kind: tool\ntools: {kubectl: 1.29.4}")
    write("subjects/mine.yaml", "kind: controller\ncommand: [sh, -c, 'while :; do mine; sleep 0.2; done']")
    rest = "proof: {0.1.0: buggy}\nsettle: 2s\noutcomes: {buggy: ns == '', fixed: ns != ''}"
    background = scenario(f"subject: tool\nsteps: [{{run: tool, background: true}}]\n{rest}", "background")
    loop = builds([CRASHES["go panic"]], ['while :; do "$real"; sleep 0.2; done'])
    assert [each.cause for each in run(background, build=loop)] == ["crash"]
    failing = shutil.copy("/bin/false", "failing")
    assert [each.cause for each in run(scenario(f"subject: mine\n{rest}"), build=[f"./{failing}"])] == ["crash"]


@pytest.mark.parametrize("odd", [str(10**30), str(10**400), '"\\ud83d"', '{"\\ud83d": 1}', "[" * 600 + "]" * 600])
def test_odd_json_in_the_output_does_not_rule_out_the_bug(odd):
    folder = scenario("steps: [{id: r, run: cat out}]\noutcomes: {buggy: r.stdout.contains('bad'), fixed: ns == ''}")
    write(folder / "out", f'{{"odd": {odd}, "result": "bad"}}')
    assert [each.observed for each in run()] == ["buggy"]


def test_a_background_step_may_give_the_build_that_does_nothing_its_no():
    write("subjects/tool.yaml", "kind: tool")
    write("bad", "#!/bin/sh\nprintf bad")
    steps = "steps: [{id: r, run: [sh, -c, 'tool | grep .'], background: true}]"
    outcomes = "outcomes: {buggy: r.stdout.contains('bad'), fixed: r.stdout.contains('good')}"
    scenario(f"subject: tool\nproof: {{../../bad: buggy}}\n{steps}\n{outcomes}")
    assert [each.status for each in run(command="prove") if each.role == "idle"] == ["passed"]


def test_the_stacks_that_an_old_verbose_kubectl_adds_to_an_error_are_no_crash():
    scenario("""
        requires: {tools: {kubectl: 1.23.6}}
        steps: [{id: r, run: kubectl get configmap none -v=6, may_fail: true}]
        outcomes: {buggy: r.exit == 0, fixed: r.stderr.contains("goroutine 1")}
    """)
    assert [each.observed for each in run()] == ["fixed"]
