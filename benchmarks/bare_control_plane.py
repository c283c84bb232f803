"""The floor: the same binaries, started by as little as will do.  bare_control_plane.py ETCD BIN_DIR COMMAND..."""

import base64
import http.client
import json
import os
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from pathlib import Path

etcd, binaries, *command = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder, socket.socket() as free:
    children = []

    def start(program: str, flags: str) -> None:
        env = {"GOGC": "400", "GODEBUG": "memprofilerate=0"} | ({"GOMAXPROCS": "1"} if program == etcd else {})
        children.append(subprocess.Popen([program, *flags.split()], cwd=folder, env=env, stderr=subprocess.DEVNULL))

    def wait_for(path: str, text: bytes = b"") -> None:
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            try:
                connection.request("GET", path)
                response = connection.getresponse()
                if text in response.read() and response.status == 200:
                    return
            except OSError:
                connection.close()
            time.sleep(0.02)
        sys.exit(f"{path} never answered")

    try:
        start(
            etcd,
            "--listen-client-urls=unix://e:0 --advertise-client-urls=unix://e:0 --listen-peer-urls=unix://p:0 "
            "--initial-advertise-peer-urls=unix://p:0 --initial-cluster=default=unix://p:0 "
            "--unsafe-no-fsync --heartbeat-interval=40 --election-timeout=200",
        )
        request = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out crt "
            "-subj /O=system:masters/CN=admin -addext subjectAltName=IP:127.0.0.1"
        )
        subprocess.run(request.split(), cwd=folder, check=True, stderr=subprocess.DEVNULL)
        free.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
        start(
            f"{binaries}/kube-apiserver",
            f"--etcd-servers=unix://e:0 --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port} "
            "--endpoint-reconciler-type=none --tls-cert-file=crt --tls-private-key-file=key --client-ca-file=crt "
            "--service-account-key-file=crt --service-account-signing-key-file=key --service-account-issuer=https://k "
            "--authorization-mode=Node,RBAC --service-cluster-ip-range=10.96.0.0/16 --allow-privileged",
        )
        crt, key = (base64.b64encode(Path(folder, name).read_bytes()).decode() for name in ("crt", "key"))
        config = {
            "current-context": "c",
            "clusters": [
                {"name": "c", "cluster": {"server": f"https://127.0.0.1:{port}", "certificate-authority-data": crt}}
            ],
            "users": [{"name": "c", "user": {"client-certificate-data": crt, "client-key-data": key}}],
            "contexts": [{"name": "c", "context": {"cluster": "c", "user": "c"}}],
        }
        Path(folder, "kubeconfig").write_text(json.dumps(config))
        context = ssl.create_default_context(cafile=f"{folder}/crt")
        context.load_cert_chain(f"{folder}/crt", f"{folder}/key")
        connection = http.client.HTTPSConnection("127.0.0.1", port, context=context)
        wait_for("/readyz")
        shared = "--kubeconfig=kubeconfig --leader-elect=false --secure-port=0 --kube-api-qps=500 --kube-api-burst=1000"
        own = "--service-account-private-key-file=key --root-ca-file=crt --flex-volume-plugin-dir=flex"
        start(f"{binaries}/kube-controller-manager", f"{shared} {own}")
        start(f"{binaries}/kube-scheduler", shared)
        wait_for("/apis/rbac.authorization.k8s.io/v1/clusterroles/admin", b"pods/log")
        wait_for("/api/v1/namespaces/default/services/kubernetes")
        wait_for("/api/v1/namespaces/default/serviceaccounts/default")
        sys.exit(
            subprocess.run(command, env=os.environ | {"KUBECONFIG": f"{folder}/kubeconfig", "HOME": folder}).returncode
        )
    finally:
        for child in children:
            child.kill()
            child.wait()
