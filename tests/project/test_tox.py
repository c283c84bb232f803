"""tox.ini and toxfile.py, through the real tox."""

import configparser
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kuberepro.base import versions
from kuberepro.downloads import packages
from support.files import ROOT
from support.tox import tox, tox_environments


def settings_of(name, *posargs, **where):
    done = tox("config", "-e", name, "-k", "commands", "extras", "--", *posargs, **where)
    assert done.returncode == 0, done.stdout + done.stderr
    config = configparser.ConfigParser(interpolation=None)
    config.read_string(done.stdout)
    return config[f"testenv:{name}"]["commands"], config[f"testenv:{name}"]["extras"]


@pytest.mark.parametrize("name", ["k8s-1.29-crc", "k8s-1.16", "k8s", "k8s-1.29-kind-k3s", "lint,1.29"])
def test_an_unknown_environment_fails_and_names_those_there_are(name):
    done = tox("run", "--notest", "--skip-pkg-install", "-e", name)
    assert done.returncode != 0
    problem, _, known = done.stdout.partition(". There are: ")
    assert problem.endswith(f"there is no environment {name.removeprefix('lint,')}")
    assert {"k8s-1.17", "k8s-1.29-kind", "crc", "test"} <= set(known.strip().split(", "))


def test_every_minor_from_1_17_has_its_environments():
    newest = {name: versions.parse(list(packages.pins(name)["images"])[-1])[1] for name in ("kind", "k3s")}
    expected = {"crc", "report", "test", "lint", "bench"}
    for suffix, backend in (("", "kind"), ("-kind", "kind"), ("-k3s", "k3s")):
        expected |= {f"k8s-1.{minor}{suffix}" for minor in range(17, newest[backend] + 1)}
    assert set(tox_environments()) == expected


@pytest.mark.parametrize(
    ("machine", "extras"), [(("Linux", "x86_64"), ""), (("Linux", "aarch64"), "kind"), (("Darwin", "x86_64"), "kind")]
)
def test_a_plain_environment_leaves_the_backend_open_and_installs_what_the_default_needs(machine, extras):
    command = "pytest --k8s 1.27 -o testpaths=scenarios -k olm"
    assert settings_of("k8s-1.27", "-k", "olm", machine=machine) == (command, extras)


@pytest.mark.parametrize("backend", ["kind", "k3s"])
def test_an_environment_that_names_a_backend_uses_it(backend):
    command = f"pytest --k8s 1.20 --kuberepro-backend {backend} -o testpaths=scenarios"
    assert settings_of(f"k8s-1.20-{backend}") == (command, backend)


def test_one_new_row_adds_a_minor():
    root = shutil.copytree(ROOT / "clusters", Path("copy/clusters").absolute()).parent
    for name in ("tox.ini", "toxfile.py", "pyproject.toml"):
        shutil.copy(ROOT / name, root)
    with (root / "clusters/kind.yaml").open("a") as pins:
        pins.write('  1.99.1: [0.99.0, "kindest/node:v1.99.1"]\n')
    assert set(tox_environments(root)) - set(tox_environments()) == {"k8s-1.99", "k8s-1.99-kind"}
    assert settings_of("k8s-1.99", root=root)[0].startswith("pytest --k8s 1.99 ")


def test_an_older_tox_installs_a_newer_one_and_finds_the_environment():
    subprocess.run([sys.executable, "-m", "venv", "old"], check=True)
    subprocess.run(["old/bin/pip", "install", "--no-compile", "tox==4.25.0"], check=True, capture_output=True)
    argv = ["old/bin/tox", "config", "-c", ROOT, "--workdir", Path("tox").absolute(), "-e", "k8s-1.27-kind"]
    done = subprocess.run([*argv, "-k", "commands"], capture_output=True, text=True)
    assert "--k8s 1.27 --kuberepro-backend kind" in done.stdout, done.stdout + done.stderr
