"""Builds from PyPI, from commits, and from images in a real registry on loopback."""

import base64
import shutil
import subprocess
from pathlib import Path

import pytest

import kuberepro as api
from kuberepro.downloads.store import Store
from support.commands import K8S, kuberepro, run
from support.files import scenario, write
from support.images import PASSWORD, image
from support.operators import config_map, observed, on_op

SAYS = """
    subject: zzsay
    proof: %s
    steps: [{id: r, run: zzsay}]
    outcomes: {buggy: r.stdout.contains("wrong"), fixed: r.stdout.contains("right")}
"""


@pytest.fixture(autouse=True)
def made_up_builds_leave_the_cache():
    yield
    for entry in Store().entries():
        if "-zz" in entry.name:
            shutil.rmtree(entry)


def test_a_real_operator_from_pypi_with_its_dependencies_held_to_a_date():
    write(
        "subjects/op.yaml",
        """
        kind: controller
        package: pypi:kopf
        dependencies_before: 2025-06-01
        command: [(( build.path )), run, --standalone, -n, (( ns )), (( folder + "/handlers.py" ))]
        ready: Initial authentication has finished
        """,
    )
    write(
        "subjects/handlers.py",
        """
        from importlib.metadata import version
        import kopf

        @kopf.on.create("configmaps")
        def note(patch, **_):
            patch.metadata.labels["by"] = f"{version('kopf')}-{version('aiohttp')}"
        """,
    )
    text = """
        controller: {start: manual}
        steps: [{fault: {verb: watch, resource: configmaps, code: 429, times: 1}}, {start: op}]
        outcomes:
          buggy: ns == ''
          fixed: {get: configmaps, that: 'items.exists(c, c.metadata.?labels.by.orValue("").startsWith("1.36.1-3.12."))'}
    """
    scenario(on_op(text, "{1.36.1: fixed}"))
    assert observed(run()) == ["fixed"]
    with pytest.raises(api.BadInput, match=r"PyPI has no kopf 1\.36\.99; the newest are"):
        run(build="1.36.99")


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", *identity, *arguments], text=True).strip()


@pytest.fixture
def history():
    """Eight commits. The bug is fixed in the sixth, and the fourth does not build. Gives their IDs."""
    git("init", "--quiet", ".")
    build = f"git rev-parse HEAD >> {Path('built').absolute()}; sh make.sh"
    write("subjects/zzsay.yaml", f"kind: tool\nsource: {{git: .., build: '{build}', executable: out/say}}")
    scenario(SAYS % "{'git:HEAD': fixed}")
    commits = []
    for number in range(8):
        write("say.sh", f"#!/bin/sh\necho {'right' if number >= 5 else 'wrong'} {number}")
        write("make.sh", "echo undefined: Foo; exit 2" if number == 3 else "mkdir out && cp say.sh out/say")
        git("add", "say.sh", "make.sh")
        git("commit", "--quiet", "--message", str(number))
        commits.append(git("rev-parse", "HEAD"))
    write("say.sh", "#!/bin/sh\necho wrong, and not committed")
    return commits


def test_bisect_over_commits_builds_each_once_and_leaves_the_working_tree_alone(history, warm):
    def state():
        return git("diff"), {file: file.stat().st_mtime_ns for file in Path(".git").rglob("*") if file.name != "index"}

    before, arguments = state(), ("bisect", "bug", "--from", f"git:{history[0]}", "--k8s", K8S, "--json")
    done = kuberepro(*arguments, env={"GIT_DIR": str(Path(".git").absolute())})  # as in a git hook
    assert [(each["from"], each["to"], each["now"]) for each in done.json["changes"]] == [(*history[4:6], "fixed")]
    assert "undefined: Foo" in done.json["unusable"][history[3]]
    assert (done.status, state()) == (0, before)
    kuberepro(*arguments)
    built = [each for each in Path("built").read_text().split() if each != history[3]]
    assert len(built) == len(set(built)) < 7


def test_a_commit_is_recorded_and_one_that_cannot_be_used_is_bad_input(history, warm):
    (result,) = run()
    assert (result.observed, result.digests["zzsay commit"]) == ("fixed", history[-1])
    for call, message in [
        (lambda: run(build=f"git:{history[3]}"), "failed with status 2:\nundefined: Foo"),
        (lambda: run(build="git:nowhere"), "has no commit 'nowhere'"),
        (lambda: api.verify("bug", build="git:HEAD", baseline=f"git:{history[-1]}"), "identical to the baseline"),
        (lambda: api.bisect("bug", from_="git:HEAD", to="git:HEAD~2"), "'HEAD' is not an ancestor of 'HEAD~2'"),
    ]:
        with pytest.raises(api.BadInput, match=message):
            call()


def test_a_manifest_that_the_commit_lacks_is_not_taken_from_the_working_tree(history):
    write("config/role.yaml", config_map("role"))
    write(
        "subjects/zzsay.yaml", "kind: controller\nsource: {git: .., executable: say.sh}\nmanifests: ../config/role.yaml"
    )
    Path("say.sh").chmod(0o755)
    git("commit", "--quiet", "--message", "executable", "say.sh")
    with pytest.raises(api.BadInput, match=r"in git:HEAD, .*role\.yaml' names no manifest file"):
        run()


def test_a_commit_is_built_again_for_other_build_variables(history, warm, monkeypatch):
    build = "sed s/right/$WORD$GOFLAGS/ say.sh > out && chmod +x out"
    write("subjects/zzsay.yaml", f"kind: tool\nsource: {{git: .., build: '{build}', executable: out}}")
    for word, flags, outcome in (
        ("right", "", "fixed"),
        ("wrong", "", "buggy"),
        ("", "right", "fixed"),
        ("", "wrong", "buggy"),
    ):
        monkeypatch.setenv("WORD", word)
        monkeypatch.setenv("GOFLAGS", flags)
        assert observed(run()) == [outcome]


def test_a_repository_by_url(history, warm, tmp_path):
    subject = Path("subjects/zzsay.yaml")
    subject.write_text(subject.read_text().replace("git: ..", f"git: 'file://{tmp_path}'"))
    mirrors = set(Store().entries())
    try:
        assert observed(run(build=["git:HEAD", "git:HEAD~7"])) == ["fixed", "buggy"]
    finally:
        for entry in set(Store().root.glob("git-mirror-*")) - mirrors:
            shutil.rmtree(entry)


def test_a_versions_image_is_pulled_only_when_asked_and_a_moved_tag_is_noticed(registry, warm, monkeypatch):
    address, push = registry
    pushed = push(image("old.tar", "wrong"), "say:v1.0.0")
    write("subjects/zzsay.yaml", f'kind: tool\nimage: (( "{address}/say:v" + build.version ))')
    scenario(SAYS % "{1.0.0: buggy}")
    assert observed(run()) == ["needs an image of zzsay, which is downloaded only with --pull"]
    (pulled,) = run(pull=True)
    assert (pulled.observed, pulled.digests["zzsay image"]) == ("buggy", pushed.partition("@")[2])
    push(image("new.tar", "right"), "say:v1.0.0")
    assert observed([*run(), *run(offline=True), *run(build=f"image:{address}/say:v1.0.0")]) == [
        "buggy",
        "buggy",
        "fixed",
    ]

    login = base64.b64encode(f"me:{PASSWORD}".encode())
    stored = [*Path("reports").rglob("*"), *Store().root.glob("image-zz*/**/*"), *Store().root.glob(".tags/*")]
    assert not [
        file
        for file in stored
        if file.is_file() and (login in file.read_bytes() or PASSWORD.encode() in file.read_bytes())
    ]
    monkeypatch.setenv("DOCKER_CONFIG", "/nowhere")
    assert "UNAUTHORIZED" in observed(run(pull=True))[0]


def test_a_layer_that_is_not_what_its_digest_says_is_refused(registry, warm):
    address, push = registry
    push(image("a.tar", "right"), "say:1")
    layer = max((each for each in Path("registry").rglob("data") if each.read_bytes()[:2] == b"\x1f\x8b"), key=str)
    content = bytearray(layer.read_bytes())
    content[4] ^= 1  # the time in its gzip header, so that it still unpacks
    layer.write_bytes(content)
    write("subjects/zzsay.yaml", "kind: tool")
    scenario(SAYS % f"{{'image:{address}/say:1': fixed}}")
    assert "error verifying sha256 checksum" in observed(run())[0]


def test_a_controller_gets_the_variables_of_its_image():
    image("a.tar", "mode $MODE; exec sleep 60")
    write("subjects/zzsay.yaml", "kind: controller\nready: mode")
    outcomes = "{buggy: {log: zzsay, that: self.contains('mode wrong')}, fixed: {log: zzsay, that: self == 'mode\\n'}}"
    scenario(f"subject: zzsay\nproof: {{../../a.tar: buggy}}\noutcomes: {outcomes}")
    assert observed(run()) == ["buggy"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: image("a.tar", "right", "s390x"), "is an image for linux/s390x, and its executable would have to run"),
        (
            lambda: image("a.tar", "right", more={"../../evil": b""}),
            r"has a path that leaves its folder: \.\./\.\./evil",
        ),
        (lambda: image("a.tar", "right", more={"usr/bin/say": "/usr/bin/env"}), "has no file /bin/say"),
        (lambda: write("a.tar", "text"), "must hold one image"),
    ],
)
def test_an_image_that_cannot_be_used_is_bad_input(make, message):
    make()
    write("subjects/zzsay.yaml", "kind: tool")
    scenario(SAYS % "{../../a.tar: fixed}")
    with pytest.raises(api.BadInput, match=message):
        run()
