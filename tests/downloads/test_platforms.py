"""Machines unlike ours: a long TMPDIR, as on every Mac, and platforms for which a tool has no build."""

import json
import signal
import tempfile
from pathlib import Path

import pytest

from kuberepro.base.errors import BadInput, Skip
from kuberepro.base.files import digest
from kuberepro.cli.main import parser_for
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from support.commands import Running, eventually, kuberepro, pytest_, run
from support.files import ROOT, scenario, write

QUICK = "outcomes: {buggy: ns == '', fixed: ns != ''}"
PROVIDER = "terraform-provider-kubernetes"
TERRAFORM_BUG = str(next(ROOT.glob("scenarios/*/tfk-2434-missing-secret-data-source")))


def test_terraform_works_under_a_long_tmpdir():
    long = Path("a-temporary-folder-with-a-name-as-long-as-on-a-mac").absolute()
    long.mkdir()
    done = kuberepro("run", TERRAFORM_BUG, "--k8s", "1.29", env={"TMPDIR": str(long)})
    assert done.status == 0, done.stdout


@pytest.mark.parametrize("killed", [False, True])
def test_the_short_temporary_folder_is_private_and_goes_with_the_case(killed):
    told, go = Path("told").absolute(), Path("go").absolute()
    script = f'#!/bin/sh\ntouch "$TMPDIR/left"\necho "$TMPDIR" > {told}\nuntil [ -e {go} ]; do sleep 0.1; done'
    scenario(f"steps: [{{run: {write('step.sh', script)}}}]\n{QUICK}")
    running = Running("run", "--k8s", "1.29")
    folder = Path(eventually(lambda: told.exists() and told.read_text().strip()))
    mode = folder.stat().st_mode & 0o777
    if killed:
        running.process.send_signal(signal.SIGKILL)
    else:
        go.touch()
    running.finish()
    assert (len(str(folder)) <= 64, mode) == (True, 0o700)
    eventually(lambda: not folder.exists(), 10)


def test_a_short_tmpdir_is_used_as_it_is():
    with tempfile.TemporaryDirectory(dir="/tmp") as short:
        outcomes = f"{{buggy: it.stdout == '', fixed: it.stdout.startsWith('{short}/')}}"
        scenario(f"steps: [{{id: it, run: printenv TMPDIR}}]\noutcomes: {outcomes}")
        assert kuberepro("run", "--k8s", "1.29", "--json", env={"TMPDIR": short}).cases[0]["observed"] == "fixed"


@pytest.fixture
def no_provider(mirror, monkeypatch, tmp_path, private_cache):
    """As on Arm: no pin for the provider, and a channel that has no build of it."""
    write(mirror.folder / packages.PLATFORM / "repodata.json", json.dumps({"packages": {}}))
    packages.conda(Store(), "terraform", "1.5.7")
    assert kuberepro("cache", "prefetch", scenario(f"steps: [{{run: kubectl}}]\n{QUICK}"), "--k8s", "1.29").status == 0
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/downloads").symlink_to(private_cache / "downloads")
    monkeypatch.setenv("KUBEREPRO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("KUBEREPRO_CONDA_MIRROR", mirror.url)
    pinned = packages.pinned
    monkeypatch.setattr(packages, "pinned", lambda name: {} if name == PROVIDER else pinned(name))


def test_a_tool_with_no_build_for_the_platform_is_a_skip_and_a_wrong_version_is_not(no_provider):
    results = run(TERRAFORM_BUG)
    assert {result.status for result in results} == {"skipped"}
    assert all(f"no build of {PROVIDER}" in result.reason for result in results)
    with pytest.raises(BadInput, match="has no"):
        packages.resolve(Store(), PROVIDER, "9.9.9")


def test_prefetch_passes_over_a_tool_with_no_build(no_provider, capsys):
    args = parser_for("cache").parse_args(["cache", "prefetch", TERRAFORM_BUG, "--k8s", "1.29"])
    assert args.main(args) == 0
    assert f"will be skipped: conda-forge has no build of {PROVIDER}" in capsys.readouterr().err


def test_pytest_skips_a_named_build_that_the_platform_lacks(no_provider):
    unpin = f"packages.pinned = lambda name, pinned=packages.pinned: {{}} if name == {PROVIDER!r} else pinned(name)"
    write("conftest.py", f"from kuberepro.downloads import packages\n{unpin}")
    scenario(f"subject: {PROVIDER}\nproof: {{2.38.0: fixed}}\nsteps: [{{run: terraform version}}]\n{QUICK}")
    done = pytest_("-rs", "--k8s", "1.29", "--kuberepro-backend", "local", "--kuberepro-build", "2.38.0")
    assert f"no build of {PROVIDER} 2.38.0 for {packages.PLATFORM}" in done.stdout
    assert "1 skipped" in done.stdout, done.stdout


def test_kubectl_before_1_21_is_a_skip_on_apple_silicon(mirror, monkeypatch, tmp_path):
    for name, value in {"SYSTEM": "darwin", "ARCHITECTURE": "arm64", "PLATFORM": "osx-arm64"}.items():
        monkeypatch.setattr(packages, name, value)
    monkeypatch.setenv("KUBEREPRO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("KUBEREPRO_RELEASE_MIRROR", mirror.url)
    file = write(mirror.folder / "v1.21.0/bin/darwin/arm64/kubectl", "#!/bin/sh")
    write(file.with_suffix(".sha256"), digest(file).removeprefix("sha256:"))
    with pytest.raises(Skip, match="no build for Apple silicon"):
        packages.kubectl(Store(), "1.20.15")
    assert (packages.kubectl(Store(), "1.21.0").path / "bin/kubectl").is_file()
