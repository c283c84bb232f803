"""The built wheel, in an environment of its own, far from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from packaging.metadata import Metadata

from support.files import ROOT


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True, capture_output=True)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def metadata(wheel):
    with zipfile.ZipFile(wheel) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
        return Metadata.from_email(archive.read(name))


@pytest.fixture(scope="module")
def installed(wheel):
    folder = wheel.parent
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "--no-compile", wheel], check=True, capture_output=True)

    def run(line):
        env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        program, *arguments = line.split()
        done = subprocess.run([folder / "venv/bin" / program, *arguments], capture_output=True, text=True, env=env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run.wheel = wheel
    return run


def test_the_wheel_has_the_whole_catalog_and_runs_it_in_an_empty_folder(installed):
    tracked = [file for folder in ("scenarios", "clusters") for file in (ROOT / folder).rglob("*") if file.is_file()]
    assert {f"kuberepro/data/{file.relative_to(ROOT)}" for file in tracked} <= set(
        zipfile.ZipFile(installed.wheel).namelist()
    )
    assert "stand-in: 2 passed" in installed("kuberepro run --k8s 1.29 --subject olm")


@pytest.mark.slow
def test_the_example_project_does_what_its_readme_says(installed, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/greeter", "my project"))
    tested, proved, verified = (
        installed(line) for line in Path("README.md").read_text().splitlines() if line.startswith("    ")
    )
    assert "3 passed" in tested
    assert "Proved 1 of 1" in proved
    assert "\nVERIFIED" in verified


def test_the_metadata_names_the_pythons_and_systems_on_which_it_installs(metadata):
    assert list(metadata.requires_python.filter(["3.10.9", "3.11.0", "3.14.2", "3.15.0"])) == ["3.11.0", "3.14.2"]
    assert "Windows needs WSL" in metadata.summary
    assert "Windows needs WSL" in metadata.description


@pytest.mark.parametrize(
    ("system", "machine", "newest"),
    [("darwin", "x86_64", "48.0.1"), ("darwin", "arm64", "49.0.0"), ("linux", "x86_64", "49.0.0")],
)
def test_cryptography_is_held_back_only_on_intel_macs(metadata, system, machine, newest):
    allowed = ["48.0.1", "49.0.0"]
    for each in metadata.requires_dist:
        applies = not each.marker or each.marker.evaluate({"sys_platform": system, "platform_machine": machine})
        if each.name == "cryptography" and applies:
            allowed = list(each.specifier.filter(allowed))
    assert allowed[-1] == newest
