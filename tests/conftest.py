"""Tests share the user's downloads, and nothing else: warm clusters, results and temporary files are their own."""

import os
import subprocess
import threading
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from hypothesis import settings

from kuberepro.backends.local import Local
from kuberepro.base import locations
from kuberepro.base.waiting import until
from kuberepro.node import host
from support.commands import K8S, kuberepro
from support.images import running_registry

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    downloads = locations.cache() / "downloads"
    downloads.mkdir(parents=True, exist_ok=True)
    cache = tmp_path_factory.mktemp("cache")
    (cache / "downloads").symlink_to(downloads)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KUBEREPRO_CACHE", str(cache))
        yield cache


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_internal_error(request, tmp_path):
    """A bug of ours also makes a case inconclusive, which is just what many tests expect."""
    yield
    if not request.node.get_closest_marker("internal_error"):
        for file in tmp_path.rglob("results/*.json"):
            assert '"cause": "internal"' not in file.read_text(), file.read_text()


@pytest.fixture(autouse=True)
def nothing_leaks():
    """Fails a test that leaves a thread or a child process running. Fixtures of a wider scope start theirs earlier."""
    threads, children = set(threading.enumerate()), _living_children()
    yield

    def leaked():
        return [*(set(threading.enumerate()) - threads), *(_living_children() - children)]

    until(lambda: not leaked(), 5)  # a thread that reads a closed connection takes a moment to end
    assert not leaked()


def _living_children():
    found = set()
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            if child.status() != psutil.STATUS_ZOMBIE:
                found.add(child)
    return found


@pytest.fixture(autouse=True)
def unit_tests_start_no_cluster(request, monkeypatch):
    if request.node.get_closest_marker("unit"):
        assert "warm" not in request.fixturenames
        monkeypatch.setattr(Local, "start", lambda *_: pytest.fail("a test marked unit started a cluster"))


@pytest.fixture(autouse=True)
def node_tests_need_a_node(request):
    if request.node.get_closest_marker("node") and (lacking := host.lacks()):
        assert not os.environ.get("KUBEREPRO_TEST_NODES"), lacking
        pytest.skip(f"needs {lacking}")


@pytest.fixture(scope="session")
def warm(private_cache):
    """A real control plane that every plain run with `--k8s 1.29` then uses. Gives its kubeconfig and kubectl."""
    up = kuberepro("up", "--k8s", K8S, "--json")
    assert up.status == 0, up.stderr
    yield up.json["clusters"][0]
    kuberepro("down")


@pytest.fixture(scope="session")
def kubectl_for(warm, tmp_path_factory):
    """Gives, for a kubeconfig, a function that runs kubectl as the cluster's owner would."""
    env = {"HOME": str(tmp_path_factory.mktemp("home"))}

    def bind(kubeconfig):
        def kubectl(line, stdin=None):
            argv = [warm["kubectl"], "--kubeconfig", kubeconfig, *line.split()]
            done = subprocess.run(argv, input=stdin, capture_output=True, text=True, env=env)
            assert done.returncode == 0, done.stderr
            return done.stdout

        return kubectl

    return bind


@pytest.fixture
def mirror(tmp_path):
    """A web server on loopback for the files in `mirror.folder`. Files named in `mirror.cut` end half way."""
    state = SimpleNamespace(folder=tmp_path / "mirror", requests=[], cut=set())
    state.folder.mkdir()

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            state.requests.append(path)
            return str(state.folder / urlsplit(path).path.lstrip("/"))

        def copyfile(self, source, output):
            content = source.read()
            output.write(content[: len(content) // 2] if Path(self.path).name in state.cut else content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as state.server:
        state.url = f"http://127.0.0.1:{state.server.server_port}"
        threading.Thread(target=state.server.serve_forever, args=(0.02,), daemon=True).start()
        yield state
        state.server.shutdown()


@pytest.fixture
def registry(tmp_path, monkeypatch):
    with running_registry(tmp_path, monkeypatch) as running:
        yield running
