"""Tests share the user's downloads, and nothing else: warm clusters, results and temporary files are their own."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from hypothesis import settings

from kuberepro.base import locations
from kuberepro.base.waiting import until
from kuberepro.loading import catalog
from kuberepro.options import Options
from kuberepro.reporting.terminal import Display
from kuberepro.session import Session

ROOT = Path(__file__).parents[1]
K8S = "1.29"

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


@dataclass
class Finished:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def cases(self):
        return self.json["cases"]


def command(*arguments):
    return [sys.executable, "-m", "kuberepro", *map(str, arguments)]


def kuberepro(*arguments, env=None, stdin="", timeout=300):
    """Runs the command line as a user would."""
    done = subprocess.run(
        command(*arguments), input=stdin, capture_output=True, text=True, env=os.environ | (env or {}), timeout=timeout
    )
    assert "Traceback" not in done.stderr, done.stderr
    return Finished(done.returncode, done.stdout, done.stderr)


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


def write(path, text):
    """A file below the working directory, executable if it starts with #!."""
    path = Path(path).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text := textwrap.dedent(text).lstrip("\n"))
    if text.startswith("#!"):
        path.chmod(0o755)
    return path


def scenario(text, name="bug"):
    """Writes scenarios/NAME/scenario.yaml, with a title, and gives the folder."""
    return write(f"scenarios/{name}/scenario.yaml", f"title: {name}\n{textwrap.dedent(text).lstrip()}").parent


def crd(kind, scope="Namespaced"):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {"group": "example.com", "scope": scope, "names": {"kind": kind, "plural": f"{kind.lower()}s"}}
    spec["versions"] = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    metadata = {"name": f"{kind.lower()}s.example.com"}
    return json.dumps(
        {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": metadata,
            "spec": spec,
        }
    )


def run(*wanted, command="run", **options):
    """The results of running scenarios in this process. The default is all of ./scenarios, on 1.29."""
    with Session(Options(**{"k8s": K8S, **options}), Display()) as session:
        return session.run(getattr(session.planner, command)(catalog.select([str(each) for each in wanted])))


class Running:
    """The command line in the background, with temporary files of its own, by which its processes can be told."""

    def __init__(self, *arguments, env=None):
        self.temporary = Path(tempfile.mkdtemp(dir=Path.cwd()))
        environment = os.environ | {"TMPDIR": str(self.temporary)} | (env or {})
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command(*arguments), stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, text=True, env=environment
        )

    def others(self):
        """Every process that it started, directly or not."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                # A step's TMPDIR may be a shorter one elsewhere, but its HOME is below ours.
                folders = [process.environ().get(name, "") for name in ("TMPDIR", "HOME")]
                if any(each.startswith(str(self.temporary)) for each in folders) and process.pid != self.process.pid:
                    found.append(process)
        return found

    def wait_for(self, program):
        def find():
            assert self.process.poll() is None, self.process.communicate()
            with suppress(psutil.Error):
                return next((each for each in self.others() if program in " ".join(each.cmdline())), None)

        return eventually(find)

    def finish(self):
        """Also asserts that it left no process and no temporary file."""
        stdout, stderr = self.process.communicate(timeout=200)
        assert "Traceback" not in stderr, stderr
        eventually(lambda: not self.others() and not list(self.temporary.iterdir()), 30)
        return Finished(self.process.returncode, stdout, stderr)


def eventually(probe, timeout=120):
    value = until(probe, timeout, pause=0.05)
    assert value, "it did not happen in time"
    return value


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
