"""Every download here comes from a mirror that the test starts."""

import hashlib
import io
import json
import re
import ssl
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from kuberepro.backends import choice
from kuberepro.base.errors import Inconclusive
from kuberepro.downloads import packages
from kuberepro.downloads.store import Download, Store
from kuberepro.kube.certificates import Authority
from kuberepro.kube.components import PROGRAMS
from kuberepro.options import Options
from support.commands import Running, kuberepro, pytest_, run
from support.files import scenario, write

QUICK = "outcomes: {buggy: ns == '', fixed: ns != ''}"


@pytest.fixture
def real_server():
    return packages.conda(Store(), "kubernetes-server", "1.29.4").path / "bin"


@pytest.fixture
def cold(monkeypatch, tmp_path, real_server):
    """An empty cache, but for etcd."""
    etcd = packages.conda(Store(), "etcd", "3.4.16").path
    (tmp_path / "cache/downloads").mkdir(parents=True)
    (tmp_path / "cache/downloads" / etcd.name).symlink_to(etcd)
    monkeypatch.setenv("KUBEREPRO_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/downloads"


def publish_tool(mirror, version):
    """A conda package of a tool that prints its version, in the mirror's index."""
    archive = io.BytesIO()
    record = {
        "name": "hello",
        "version": version,
        "build": "0",
        "build_number": 0,
        "depends": [],
        "subdir": packages.PLATFORM,
    }
    with tarfile.open(fileobj=archive, mode="w:bz2") as tar:
        for name, text in (("bin/hello", f"#!/bin/sh\necho {version}"), ("info/index.json", json.dumps(record))):
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(text), 0o755
            tar.addfile(member, io.BytesIO(text.encode()))
    file = mirror.folder / packages.PLATFORM / f"hello-{version}-0.tar.bz2"
    record["sha256"] = hashlib.sha256(archive.getvalue()).hexdigest()
    write(file.with_name("repodata.json"), json.dumps({"packages": {file.name: record}}))
    file.write_bytes(archive.getvalue())
    return file, Download(conda=f"{packages.PLATFORM}/{file.name}", sha256=record["sha256"])


@pytest.fixture
def channel(mirror, cold, monkeypatch):
    monkeypatch.setenv("KUBEREPRO_CONDA_MIRROR", mirror.url)
    return publish_tool(mirror, "1.2.3")


def bodies_sent_by(mirror, pause=0):
    """The path of each file that the mirror sends from now on. It sends half, waits, and sends the rest."""
    sent = []

    def copyfile(handler, source, output):
        sent.append(handler.path)
        content = source.read()
        output.write(content[: len(content) // 2])
        time.sleep(pause)
        output.write(content[len(content) // 2 :])

    mirror.server.RequestHandlerClass.copyfile = copyfile
    return sent


def test_an_unavailable_version_lists_those_there_are():
    done = kuberepro("run", "kubeletconfig-pruning", "--k8s", "1.99")
    assert done.status == 2
    assert all(word in done.stderr for word in ("no Kubernetes 1.99", "1.25, 1.26, 1.27", "1.99.0"))


def test_a_named_version_is_pinned_or_upstreams_and_all_and_latest_are_only_pinned():
    local = choice.create("local", Options(), Store(offline=True))
    assert choice.resolve_versions(local, "1.29,1.27,1.29.9,v1.19") == ["1.29.4", "1.27.16", "1.29.9", "1.19.16"]
    assert choice.resolve_versions(local, "latest") == local.pinned()[-1:]
    assert set(choice.resolve_versions(local, "all")) <= set(local.pinned())


def test_a_tool_from_the_index_of_a_mirror_then_offline(channel, mirror):
    write("subjects/hello.yaml", "{kind: tool, package: hello}")
    scenario(
        "subject: hello\nproof: {1.2: fixed}\nsteps: [{id: it, run: hello}]\noutcomes: {buggy: it.exit == 1, fixed: it.stdout.startsWith('1.2.3')}"
    )
    assert "it has 1.2.3" in kuberepro("run", "--build", "9.9").stderr
    entry = packages.conda(Store(), "hello", "1.2")
    mirror.requests.clear()
    assert packages.conda(Store(offline=True), "hello", "1.2") == entry
    assert (entry.sha256, mirror.requests) == (channel[1].sha256, [])
    assert entry.path.name in kuberepro("cache", "list").stdout
    assert (kuberepro("cache", "clean", "hello*").status, entry.path.exists()) == (0, False)
    with pytest.raises(Inconclusive, match="--offline"):
        packages.conda(Store(offline=True), "hello", "1.2")


@pytest.mark.parametrize("fault", ["cut", "corrupt", "missing"])
def test_a_bad_download_installs_nothing_and_the_next_one_works(channel, mirror, cold, fault):
    file, source = channel
    whole = file.read_bytes()
    if fault == "cut":
        mirror.cut.add(file.name)
    elif fault == "corrupt":
        file.write_bytes(whole[:-1] + b"x")
    else:
        file.unlink()
    with pytest.raises(Inconclusive, match="checksum" if fault == "corrupt" else "cannot download hello"):
        Store().get("hello", [source])
    assert not list(cold.glob("*hello*"))
    mirror.cut.clear()
    file.write_bytes(whole)
    assert (Store().get("hello", [source]).path / "bin/hello").is_file()


def test_downloads_go_through_a_proxy(channel, mirror, monkeypatch):
    monkeypatch.setenv("KUBEREPRO_CONDA_MIRROR", "http://mirror.invalid")
    monkeypatch.setenv("HTTP_PROXY", mirror.url)
    Store().get("hello", [channel[1]])
    assert mirror.requests == [f"http://mirror.invalid/{channel[1].conda}"]


def test_a_private_authority_is_trusted_only_when_named(channel, mirror, monkeypatch):
    authority, context = Authority(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*authority.issue("mirror").save(Path("mirror-key")))
    accept = mirror.server.get_request
    mirror.server.get_request = lambda: (context.wrap_socket((pair := accept())[0], server_side=True), pair[1])
    monkeypatch.setenv("KUBEREPRO_CONDA_MIRROR", mirror.url.replace("http", "https"))
    with pytest.raises(Inconclusive, match="cannot download"):
        Store().get("hello", [channel[1]])
    monkeypatch.setenv("SSL_CERT_FILE", str(write("ca.pem", authority.certificate)))
    assert Store().get("hello", [channel[1]]).path.is_dir()


def test_two_runs_share_one_cold_cache_of_upstream_binaries(real_server, cold, mirror):
    """The binaries are 1.29.4's, published under a version that is not pinned, which the server's answer gives away."""
    folder = mirror.folder / f"v1.27.3/bin/linux/{packages.ARCHITECTURE}"
    for name in PROGRAMS:
        write(folder / f"{name}.sha256", hashlib.sha256((real_server / name).read_bytes()).hexdigest())
        (folder / name).symlink_to(real_server / name)
    scenario(QUICK)
    fetched = bodies_sent_by(mirror)
    runs = [Running("run", "--k8s", "1.27.3", "--json", env={"KUBEREPRO_RELEASE_MIRROR": mirror.url}) for _ in "ab"]
    with ThreadPoolExecutor() as threads:
        reasons = [done.cases[0]["reason"] for done in threads.map(Running.finish, runs)]
    assert reasons == ["Kubernetes 1.27.3 was asked for, but the server is v1.29.4"] * 2
    assert len(fetched) == len(set(fetched)) == 6


def test_a_minor_that_conda_forge_lacks_runs_from_upstream_if_its_checksum_is_right(
    real_server, cold, mirror, monkeypatch
):
    pinned = packages.pinned
    monkeypatch.setattr(packages, "pinned", lambda name: {} if name == "kubernetes-server" else pinned(name))
    monkeypatch.setenv("KUBEREPRO_RELEASE_MIRROR", mirror.url)
    monkeypatch.setitem(packages.pins("kind"), "images", {"1.29.4": []})  # the binaries that we have
    folder = mirror.folder / f"v1.29.4/bin/linux/{packages.ARCHITECTURE}"
    for name in PROGRAMS:
        write(folder / f"{name}.sha256", "0" * 64)
        (folder / name).symlink_to(real_server / name)
    scenario(QUICK)
    assert "not the expected 0000" in run(k8s="1.29", backend="local")[0].reason
    for name in PROGRAMS:
        write(folder / f"{name}.sha256", hashlib.sha256((real_server / name).read_bytes()).hexdigest())
    (result,) = run(k8s="1.29", backend="local")
    assert (result.kubernetes, result.observed) == ("v1.29.4", "fixed")


def test_a_folder_of_the_users_own_binaries(real_server):
    scenario(f"known: {{buggy: '1.29'}}\n{QUICK}")
    (case,) = kuberepro("run", "--build", real_server, "--json").cases
    assert (case["kubernetes"], case["expected"], case["status"]) == ("v1.29.4", "fixed", "passed")
    assert set(case["digests"]) == set(PROGRAMS)
    assert "has no executable kube-apiserver" in kuberepro("run", "--build", "scenarios").stderr


def test_prefetch_makes_offline_work():
    assert kuberepro("cache", "prefetch", "deploymentconfig-apply", "--k8s", "1.29").status == 0
    assert (
        kuberepro("run", "deploymentconfig-apply", "--k8s", "1.29", "--build", "stand-in:buggy", "--offline").status
        == 0
    )


@pytest.mark.unit
def test_where_local_cannot_run_the_default_is_kind_and_the_run_says_so(monkeypatch):
    monkeypatch.setattr(packages, "SYSTEM", "darwin")
    monkeypatch.setattr("kuberepro.backends.kind.Kind.lacks", lambda _: [])
    said = []
    assert choice.choose(Options(), said.append, print).name == "kind"
    assert "backend is kind" in said[0]


def test_doctor_says_what_each_backend_lacks():
    report = {
        each["name"]: each for each in kuberepro("doctor", "--json", env={"PATH": "/nowhere:/bin"}).json["backends"]
    }
    assert (report["local"]["usable"], report["crc"]["lacks"]) == (True, ["crc on PATH"])


@pytest.fixture
def release(mirror, cold, real_server, monkeypatch):
    """Two scenarios that run kubectl, and 1.27.16 on the mirror: files of 2 MiB that cannot start."""
    monkeypatch.setenv("KUBEREPRO_RELEASE_MIRROR", mirror.url)
    folder = mirror.folder / f"v1.27.16/bin/linux/{packages.ARCHITECTURE}"
    for name in (*PROGRAMS, "kubectl"):
        file = write(folder / name, "#!/bin/sh\nexit 1\n".ljust(2 << 20, "#"))
        write(folder / f"{name}.sha256", hashlib.sha256(file.read_bytes()).hexdigest())
    for name in "ab":
        scenario(f"steps: [{{run: kubectl version}}]\n{QUICK}", name)
    return folder


@pytest.mark.parametrize("command", ["run", "cache prefetch"])
def test_the_total_of_what_the_cache_lacks_is_said_before_any_download(release, cold, command):
    said = kuberepro(*command.split(), "--k8s", "1.27").stderr.splitlines()
    assert said[0] == f"Downloading 4 files, 8.0 MiB, into {cold}."
    assert said[1].startswith("downloading upstream-")


def test_no_total_is_said_when_nothing_will_be_downloaded(release, mirror):
    assert "Downloading" not in kuberepro("run", "--k8s", "1.27", "--offline").stderr
    assert kuberepro("run", "--k8s", "1.27", "--plan").status == 0
    assert mirror.requests == []
    assert kuberepro("cache", "prefetch", "--k8s", "1.27").status == 0
    mirror.requests.clear()
    assert "Downloading" not in kuberepro("run", "--k8s", "1.27").stderr
    assert mirror.requests == []


def test_a_file_whose_size_is_not_told_is_counted_apart(release):
    (release / "kubectl").unlink()
    assert "4 files, 6.0 MiB and 1 of unknown size" in kuberepro("run", "--k8s", "1.27").stderr


def test_pytest_shows_the_total_and_the_progress_past_its_capture(release, mirror):
    bodies_sent_by(mirror, pause=0.8)
    said = pytest_("--k8s", "1.27").stderr
    assert said.startswith("Downloading 4 files, 8.0 MiB")
    assert re.search(r"downloading upstream-kube-apiserver-1.27.16: [1-6] MiB on disk", said)
