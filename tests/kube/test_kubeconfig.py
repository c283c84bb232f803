"""Other people's kubeconfigs: the proxy that is chosen, and how long a token is kept."""

import json
import socketserver
import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from kuberepro.base.errors import BadInput
from kuberepro.kube import kubeconfig
from kuberepro.kube.api import Api
from support.files import write

pytestmark = pytest.mark.unit

PROXY = "http://proxy.example:3128"
VERSION = "client.authentication.k8s.io/v1"


@pytest.fixture(autouse=True)
def no_proxy_variables(monkeypatch):
    for name in ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.lower(), raising=False)


def load(server="https://127.0.0.1:6443", user=None, **cluster):
    """Loading connects to nothing."""
    access = {"cluster": {"server": server, **cluster}, "user": user or {"token": "plain"}}
    return kubeconfig.load(kubeconfig.write(write("kube/config", ""), access), None, Path.cwd())


@pytest.mark.parametrize(
    ("no_proxy", "host", "direct"),
    [
        ("192.0.2.0/24", "192.0.2.7:6443", True),
        ("other.example, 192.0.2.9/24 ", "192.0.2.7", True),
        ("192.0.2.0/24", "198.51.100.7", False),
        ("192.0.2.0/24", "api.example", False),
        ("192.0.2.0/24", "[2001:db8::1]", False),
        ("192.0.2.0/24", "[::ffff:192.0.2.7]", True),
        ("2001:db8::/32", "[2001:db8::1]:6443", True),
        ("192.0.2.0/99,,:443", "192.0.2.7", False),
        ("192.0.2.7", "192.0.2.7:6443", True),
        ("192.0.2.7:6443", "192.0.2.7:6443", True),
        ("192.0.2.7:443", "192.0.2.7:6443", False),
        ("2001:db8:0::1", "[2001:db8::1]", True),
        ("[2001:db8::1]:443", "[2001:db8::1]", True),
        ("[2001:db8::1]:80", "[2001:db8::1]", False),
        ("CORP.example", "corp.example", True),
        ("corp.example:443", "api.corp.example", True),
        ("corp.example", "mycorp.example", False),
        (".corp.example", "corp.example", False),
        (".corp.example", "api.corp.example", True),
        ("*.corp.example", "api.corp.example", True),
        ("other.example,*", "192.0.2.7", True),
        ("", "api.example", False),
        ("", "127.0.0.2", True),
        ("", "[::1]", True),
        ("", "localhost", True),
        ("", "api.crc.testing:6443", True),
    ],
)
def test_no_proxy_is_read_as_kubectl_reads_it(monkeypatch, no_proxy, host, direct):
    monkeypatch.setenv("HTTPS_PROXY", PROXY)
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert load(f"https://{host}").proxy == (None if direct else PROXY)


@pytest.mark.parametrize(
    ("variables", "scheme", "proxy"),
    [
        ({"HTTPS_PROXY": "proxy.example:3128"}, "https", PROXY),
        ({"https_proxy": "me:word@proxy.example"}, "https", "http://me:word@proxy.example"),
        ({"HTTPS_PROXY": PROXY, "https_proxy": "other.example"}, "https", PROXY),
        ({"HTTPS_PROXY": PROXY, "no_proxy": "api.example"}, "https", None),
        ({"HTTP_PROXY": PROXY}, "https", None),
        ({"HTTP_PROXY": PROXY, "HTTPS_PROXY": "other.example"}, "http", PROXY),
    ],
)
def test_the_proxy_is_chosen_as_kubectl_chooses_it(monkeypatch, variables, scheme, proxy):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert load(f"{scheme}://api.example").proxy == proxy


def test_proxy_url_wins_and_socks_is_refused(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "socks5://proxy.example")
    with pytest.raises(BadInput, match="must be an http"):
        load("https://api.example")
    monkeypatch.setenv("NO_PROXY", "*")
    assert load("https://api.example", **{"proxy-url": PROXY}).proxy == PROXY


def test_a_request_goes_to_a_proxy_with_no_scheme(monkeypatch):
    asked = []

    class Refuser(socketserver.StreamRequestHandler):
        def handle(self):
            asked.append(self.rfile.readline().split()[:2])
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\n\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Refuser) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("HTTPS_PROXY", f"127.0.0.1:{proxy.server_address[1]}")
        Api(load("https://api.invalid:6443")).request("GET", "/version")
    assert asked == [[b"CONNECT", b"api.invalid:6443"]]


def issue(token, seconds=None):
    """Sets what the plugin answers from now on, and gives a user who has that plugin."""
    status = {"token": token}
    if seconds is not None:
        status["expirationTimestamp"] = (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()
    answer = write("answer", json.dumps({"apiVersion": VERSION, "kind": "ExecCredential", "status": status}))
    plugin = write("plugin", f"#!/bin/sh\necho >> '{Path('runs').absolute()}'\ncat '{answer}'")
    return {"exec": {"apiVersion": VERSION, "command": str(plugin)}}


def runs():
    return Path("runs").read_text().count("\n")


@pytest.mark.parametrize("seconds", [120, 3600, None])
def test_a_plugin_runs_once_while_its_token_lasts(seconds):
    endpoint = load(user=issue("first", seconds))
    assert ({endpoint.authorization() for _ in range(20)}, runs()) == ({"Bearer first"}, 1)


@pytest.mark.parametrize("seconds", [120, None])
def test_a_plugin_runs_once_more_when_its_token_has_expired(seconds):
    endpoint = load(user=issue("first", 1))
    issue("second", seconds)
    time.sleep(1)
    assert ({endpoint.authorization() for _ in range(20)}, runs()) == ({"Bearer second"}, 2)


def test_a_plugin_that_fails_to_renew_is_reported_and_tried_again():
    endpoint = load(user=issue("first", -1))
    write("plugin", "#!/bin/sh\necho log in again >&2; exit 1")
    with pytest.raises(BadInput, match=r"exec plugin failed.*log in again"):
        endpoint.authorization()
    issue("second", 120)
    assert endpoint.authorization() == "Bearer second"


@pytest.mark.parametrize("beside", [{}, {"token": "inline"}])
def test_a_rotated_token_file_is_read_again(beside):
    file = write("kube/token", "first\n")
    endpoint = load(user={"tokenFile": "token", **beside})
    assert endpoint.authorization() == "Bearer first"
    file.unlink()
    assert endpoint.authorization() == "Bearer first"
    file.write_text("")
    assert endpoint.authorization() == "Bearer first"
    file.write_text("second\n")
    assert endpoint.authorization() == "Bearer second"
