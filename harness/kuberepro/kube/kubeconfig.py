"""Kubeconfigs: the small ones that we write, and other people's, which the Kubernetes client reads."""

import base64
import json
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from yaml.parser import ParserError
from yaml.scanner import ScannerError

from kuberepro.base.errors import BadInput
from kuberepro.base.files import write_whole
from kuberepro.kube import proxies
from kuberepro.kube.api import Endpoint, Headers
from kuberepro.kube.certificates import Identity

Access = dict[str, Any]  # the `cluster` and the `user` of a kubeconfig


def encode(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def access_to(server: str, ca: str, user: dict[str, str]) -> Access:
    return {"cluster": {"server": server, "certificate-authority-data": encode(ca)}, "user": user}


def user_of(identity: Identity) -> dict[str, str]:
    return {"client-certificate-data": encode(identity.certificate), "client-key-data": encode(identity.key)}


def write(file: Path, access: Access, namespace: str = "default") -> Path:
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "kuberepro",
        "clusters": [{"name": "kuberepro", "cluster": access["cluster"]}],
        "users": [{"name": "kuberepro", "user": access["user"]}],
        "contexts": [
            {"name": "kuberepro", "context": {"cluster": "kuberepro", "user": "kuberepro", "namespace": namespace}}
        ],
    }
    file.touch(0o600)
    file.write_text(json.dumps(config, indent=1))
    return file


def first_access(config: dict[str, Any]) -> Access:
    return {"cluster": config["clusters"][0]["cluster"], "user": config["users"][0]["user"]}


def without_credentials(access: Access) -> Endpoint:
    """The server alone, for requests that bring their own Authorization header."""
    ca = base64.b64decode(access["cluster"]["certificate-authority-data"]).decode()
    # Some builds of OpenSSL offer P-384 first, which costs an older API server a tenth of its time.
    return Endpoint(access["cluster"]["server"], ca, curve="prime256v1")


def direct(access: Access, folder: Path) -> Endpoint:
    """For a cluster that we started: a client certificate, and never a proxy. The folder must be private."""
    parts = (base64.b64decode(access["user"][f"client-{part}-data"]) for part in ("certificate", "key"))
    pem = str(write_whole(folder / "client.pem", b"\n".join(parts)))
    return replace(without_credentials(access), certificate=(pem, pem))


class _Complaints(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


@contextmanager
def _failing_loudly(what: str) -> Iterator[None]:
    """The client only logs a failing exec plugin, and would go on without credentials."""
    complaints = _Complaints()
    logging.root.addHandler(complaints)
    try:
        yield
    except (ScannerError, ParserError) as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(f"{what}: line {line} is not valid YAML: {error.problem}") from error
    except Exception as error:  # it raises whatever its parsers do, and their messages may quote credentials
        kind = type(error).__name__
        raise BadInput(f"{what}: {error if kind == 'ConfigException' else f'not a kubeconfig ({kind})'}") from error
    finally:
        logging.root.removeHandler(complaints)
    if complaints.messages:
        raise BadInput(f"{what}: its exec plugin failed: {complaints.messages[0]}")


def _impersonation(user: dict[str, Any]) -> Headers:
    """The client ignores these keys, and would act with the rights of whoever may impersonate."""
    names = {"as": "Impersonate-User", "as-uid": "Impersonate-Uid", "as-groups": "Impersonate-Group"}
    extra = (user.get("as-user-extra") or {}).items()
    headers = {header: user[key] for key, header in names.items() if user.get(key)}
    return headers | {f"Impersonate-Extra-{quote(key, safe='')}": values for key, values in extra}


def _ambient_proxy(server: str) -> str | None:
    """CRC's VM is on this machine, where no proxy could find it."""
    return None if (urlsplit(server).hostname or "").endswith(".crc.testing") else proxies.from_environment(server)


def _token_from_file(file: Path, first: str | None) -> Callable[[], str | None]:
    """Reads the file for every request. While it is missing or empty, as during a rotation, the last token stands."""
    last = first

    def header() -> str | None:
        nonlocal last
        with suppress(OSError):
            if token := file.read_text("utf-8", "replace").strip():
                last = f"Bearer {token}"
        return last

    return header


def _token_from_plugin(loader: Any, settings: Any) -> Callable[[], str | None]:
    """Keeps a token until it expires, as kubectl does.

    The client's own refresh runs the plugin for every request in a token's last five minutes.
    """

    def header() -> str | None:
        token: str | None = settings.api_key.get("BearerToken")
        expiry = getattr(loader, "expiry", None)
        if expiry and expiry <= datetime.now(UTC):
            loader.load_and_set(settings)
            expired, token = token, settings.api_key.get("BearerToken")
            if token != expired and loader.expiry is expiry:
                del loader.expiry  # the new token has none, and the client leaves the old one's in place
        return token

    return header


def _token_source(user: Any, loader: Any, settings: Any) -> Callable[[], str | None]:
    """What gives the Authorization header. `user` is the client's node for the context's entry in `users`, if any."""
    keys = user["user"].value if user else {}
    if keys.get("tokenFile"):
        return _token_from_file(
            Path(user.path).absolute().parent / keys["tokenFile"], settings.api_key.get("BearerToken")
        )
    if keys.get("exec"):
        return _token_from_plugin(loader, settings)
    return lambda: settings.get_api_key_with_prefix("BearerToken")


def load(file: Path | None, context: str | None, folder: Path) -> Endpoint:
    """Without a file, the context is looked up as kubectl would. Nothing is written back; keys go to `folder`."""
    from kubernetes import client  # takes 0.3 s, which clusters of our own do not need
    from kubernetes.config import kube_config

    what = f"cannot use {file or 'the default kubeconfig'}"
    if file and not file.is_file():
        raise BadInput(f"{what}: there is no such file")
    settings = client.Configuration()
    settings.proxy = None
    with _failing_loudly(what):
        merged = kube_config.KubeConfigMerger(str(file or kube_config.KUBE_CONFIG_DEFAULT_LOCATION)).config
        if merged is None:
            raise kube_config.ConfigException("it is missing or empty")
        loader = kube_config.KubeConfigLoader(merged, context, config_base_path=None, temp_file_path=str(folder))
        loader.load_and_set(settings)
        user = merged["users"].get_with_name(loader.current_context["context"].get("user"), safe=True)
        impersonation = _impersonation(user["user"].value if user else {})
        token = _token_source(user, loader, settings)
        proxy = settings.proxy or _ambient_proxy(settings.host)
    refreshing = threading.Lock()

    def authorization() -> str | None:
        with refreshing, _failing_loudly(what):
            header = token()
            return header and header.strip()

    if proxy and not proxy.startswith(("http://", "https://")):
        raise BadInput(f"{what}: the proxy for its server must be an http:// or https:// URL")
    return Endpoint(
        server=settings.host.rstrip("/"),
        ca=settings.ssl_ca_cert and Path(settings.ssl_ca_cert).read_text("ascii", "ignore"),
        certificate=settings.cert_file and (settings.cert_file, settings.key_file),
        authorization=authorization,
        impersonation=impersonation,
        verify=settings.verify_ssl,
        server_name=settings.tls_server_name,
        proxy=proxy,
    )
