"""A step, a source of builds and a backend each take one new file and one entry in a list."""

import importlib
import sys

import pytest

from kuberepro.backends import choice as backend_choice
from kuberepro.loading import reference
from kuberepro.steps import kinds
from kuberepro.subjects.sources import choice as source_choice
from support.commands import run
from support.files import ROOT, scenario, write


@pytest.fixture
def add_module(monkeypatch):
    """Adds a module to one of our packages, from a folder of the test's."""
    added = []

    def add(package, name, text):
        file = write(f"{package}/{name}.py", text)
        module = importlib.import_module(package)
        monkeypatch.setattr(module, "__path__", [*module.__path__, str(file.parent)])
        added.append(f"{package}.{name}")

    yield add
    for name in added:
        sys.modules.pop(name, None)


def test_the_step_in_the_manual(add_module, monkeypatch, warm):
    example = (ROOT / "docs/architecture.md").read_text().split("```python\n")[1].partition("```")[0]
    add_module("kuberepro.steps", "echo", example)
    monkeypatch.setattr(kinds, "KEYS", (*kinds.KEYS, "echo"))
    scenario("steps: [{id: e, echo: (( ns ))}]\noutcomes: {buggy: e.text != ns, fixed: e.text == ns}")
    assert [(each.observed, each.steps[1].name) for each in run()] == [("fixed", "echo (( ns ))")]
    assert "Gives its value back" in reference.markdown("scenario")


def test_a_source(add_module, monkeypatch, warm):
    source = """
        from kuberepro.subjects.sources.source import Executable, Source

        class ShelfSource(Source):
            def has(self, build):
                return bool(build.version) and self.file.package == "shelf:tool"

            def fetch(self, store, build):
                return [Executable(self.subject.folder / "1.0.0", "1.0.0", "sha256:shelf")]
    """
    add_module("kuberepro.subjects.sources", "shelf", source)
    monkeypatch.setattr(source_choice, "NAMES", (*source_choice.NAMES, "shelf"))
    write("subjects/1.0.0", "#!/bin/sh\necho from the shelf")
    write("subjects/tool.yaml", "kind: tool\npackage: shelf:tool")
    outcomes = "{buggy: r.stdout == '', fixed: r.stdout.contains('shelf')}"
    scenario(f"subject: tool\nproof: {{1.0: fixed}}\nsteps: [{{id: r, run: tool}}]\noutcomes: {outcomes}")
    assert [(each.observed, each.digests["tool"]) for each in run()] == [("fixed", "sha256:shelf")]


def test_a_backend_and_a_case_that_needs_what_it_lacks(add_module, monkeypatch, warm):
    backend = """
        from kuberepro.backends.local import Local
        from kuberepro.kube.capabilities import Capability

        class Plain(Local):
            name = "plain"
            capabilities = frozenset({Capability.START_CLUSTERS})
    """
    add_module("kuberepro.backends", "plain", backend)
    monkeypatch.setattr(backend_choice, "BACKENDS", (*backend_choice.BACKENDS, "plain"))
    outcomes = "outcomes: {buggy: ns == '', fixed: cluster.backend == 'plain'}"
    scenario(outcomes, "a")
    scenario(f"cluster: {{flags: [--v=2]}}\n{outcomes}", "b")
    assert [(each.observed, each.reason) for each in run(backend="plain")] == [
        ("fixed", ""),
        (None, "needs to set flags or feature gates, which the plain backend cannot do"),
    ]
