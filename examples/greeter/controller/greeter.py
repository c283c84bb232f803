"""A small operator. Its webhook gives each Greeting a default `repeat`, and its controller makes a ConfigMap of it."""

import argparse
import base64
import json
import os
import ssl
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from kubernetes import client, config, watch

NeedsDefault = Callable[[dict[str, Any]], bool]


def main(needs_default: NeedsDefault) -> None:
    """A release supplies the function that decides whether a spec has no `repeat`."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--listen", required=True, metavar="HOST:PORT")
    parser.add_argument("--certs", required=True, metavar="DIR")
    args = parser.parse_args()
    serve_webhook(args.listen, args.certs, needs_default)
    reconcile_greetings(os.environ["WATCH_NAMESPACE"])


def serve_webhook(address: str, certs: str, needs_default: NeedsDefault) -> None:
    class Defaults(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request = review.pop("request")
            review["response"] = {"uid": request["uid"], "allowed": True}
            if needs_default(request["object"]["spec"]):
                patch = json.dumps([{"op": "add", "path": "/spec/repeat", "value": 1}])
                review["response"] |= {"patchType": "JSONPatch", "patch": base64.b64encode(patch.encode()).decode()}
            body = json.dumps(review).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    host, _, port = address.rpartition(":")
    server = ThreadingHTTPServer((host, int(port)), Defaults)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(f"{certs}/tls.crt", f"{certs}/tls.key")
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()


def reconcile_greetings(namespace: str) -> None:
    config.load_config()
    core, greetings = client.CoreV1Api(), client.CustomObjectsApi().list_namespaced_custom_object
    print("watching greetings", flush=True)
    for event in watch.Watch().stream(greetings, "example.com", "v1", namespace, "greetings"):
        if event["type"] == "ADDED":
            name, spec = event["object"]["metadata"]["name"], event["object"]["spec"]
            data = {"text": " ".join([spec["word"]] * spec["repeat"])}
            core.create_namespaced_config_map(namespace, {"metadata": {"name": name}, "data": data})
