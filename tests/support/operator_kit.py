"""What the tests' small operators are made of. It needs only the standard library, so that they start quickly."""

import base64
import json
import os
import ssl
import tempfile
import threading
import time
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

_config = json.loads(Path(os.environ["KUBECONFIG"]).read_text())
_cluster, _user = _config["clusters"][0]["cluster"], _config["users"][0]["user"]
_tls = ssl.create_default_context(cadata=base64.b64decode(_cluster["certificate-authority-data"]).decode())
if "client-key-data" in _user:
    with tempfile.NamedTemporaryFile() as pem:
        pem.write(base64.b64decode(_user["client-certificate-data"]) + base64.b64decode(_user["client-key-data"]))
        pem.flush()
        _tls.load_cert_chain(pem.name)

CORE = f"/api/v1/namespaces/{os.environ['NAMESPACE']}"


def say(*words):
    print(*words, flush=True)


def _open(method, path, body=None):
    headers = {"Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json"}
    if "token" in _user:
        headers["Authorization"] = f"Bearer {_user['token']}"
    request = urllib.request.Request(
        _cluster["server"] + path, body and json.dumps(body).encode(), headers, method=method
    )
    return urllib.request.urlopen(request, context=_tls)


def call(method, path, body=None):
    """The status code, and the answer."""
    try:
        with _open(method, path, body) as response:
            return response.status, json.load(response)
    except urllib.error.HTTPError as error:
        return error.code, json.load(error)
    except OSError:
        return 0, {}


def put(name, **data):
    """Creates a ConfigMap, and gives the status code."""
    return call("POST", f"{CORE}/configmaps", {"metadata": {"name": name}, "data": data})[0]


def exists(name):
    return call("GET", f"{CORE}/configmaps/{name}")[0] == 200


def added():
    """The names of the ConfigMaps that are there, and of those that come later."""
    with _open("GET", f"{CORE}/configmaps?watch=true") as events:
        say("ready")
        for event in map(json.loads, events):
            if event["type"] == "ADDED":
                yield event["object"]["metadata"]["name"]


def serve(port, answer, certs=None):
    """Serves in the background. `answer` is given a request's JSON, or None, and gives JSON or text."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null"))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        do_POST = do_GET

    server = ThreadingHTTPServer(("127.0.0.1", int(port)), Handler)
    if certs:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(f"{certs}/tls.crt", f"{certs}/tls.key")
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()


def idle():
    say("ready")
    time.sleep(600)
