"""Keeps credentials out of everything that is shown or stored."""

import base64
import binascii
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles
from kuberepro.base.fragments import Fragments

REDACTED = "REDACTED"
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"  # may hold a copy of a Secret

_PUBLIC_TOKEN_KEYS = {"namespace", "ca.crt", "service-ca.crt"}
_SHAPES = re.compile(
    r"""-----BEGIN\ [A-Z\ ]*PRIVATE\ KEY-----[\s\S]*?(?:-----END\ [A-Z\ ]*PRIVATE\ KEY-----|\Z)
      | \beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+                # a JSON web token
      | \bZXlKaGJHY2[\w+/=]{40,}                        # one in base64
      | \b(?:H4sIAAAAAAA|SDRzSUFBQUFBQU)[\w+/=]{40,}     # Helm's record of a release, once or twice in base64
      | \bsha256~[\w-]{20,}                              # an OpenShift token
      | LS0tLS1CRUdJTi[\w+/]{0,24}(?:UFJJVkFURS|BSSVZBVEU|QUklWQVRF)[\w+/=]+   # a private key in base64
    """,
    re.VERBOSE,
)
_LABELLED = re.compile(
    r"""(?ix)( \bBearer\ (?=\S{12}) | --[\w-]*(?:token|password)[=\ ] | --from-literal[=\ ]["']?[^=\s]+=
             | (?:password|passwd|client-key-data|\btoken|\bauth)\\?"?(?::\ +|=|:(?=\\?"))\\?["']? )
        (?!REDACTED|["']|\{|\[|\$[({])[^\s"',\\]+"""
)


class Redactor:
    """Learns the values of the Secrets that it is shown, and hides them and whatever looks like a key."""

    def __init__(self) -> None:
        self.has_values = False  # it has seen a Secret with something in it
        self.has_tokens = False  # it has seen the Secret of a ServiceAccount
        self._values: set[str] = set()
        self._fragments = Fragments()

    def learn_secret_value(self, value: str) -> None:
        """As `learn_value`, and also finds pieces of the value."""
        if value.strip() and value.strip() not in self._values:
            self._fragments.add(value)
            self.learn_value(value)

    def learn_value(self, value: str) -> None:
        encoded = base64.b64encode(value.encode(errors="replace")).decode()
        bare = value.strip()
        escaped = [json.dumps(bare, ensure_ascii=choice)[1:-1] for choice in (True, False)]
        quoted = bare.replace("'", "'\"'\"'")  # as shlex writes it
        forms = {bare, *escaped, quoted, encoded, encoded.rstrip("=")}
        # A tool that prints a value of several lines may indent them.
        lines = {line.strip() for line in value.splitlines() if len(line.strip()) >= 8}
        self._values |= (forms | lines) - {""}

    def learn(self, tree: Any) -> None:
        if isinstance(tree, list):
            for item in tree:
                self.learn(item)
        elif isinstance(tree, dict) and tree.get("kind") == "Secret":
            self._learn_secret(tree)
        elif isinstance(tree, dict):
            items = tree.get("items") if tree.get("kind") == "SecretList" else None
            for item in items if isinstance(items, list) else []:
                self._learn_secret(item)
            self.learn(list(tree.values()))

    def learn_sent(self, body: Any) -> None:
        """The body of a write to a Secret, which need not say its kind, and which the server may never echo."""
        if isinstance(body, bytes):
            with suppress(BadFiles):
                for document in documents.parse(body, Path("body")):
                    self.learn_sent(document)
        elif isinstance(body, dict):
            self._learn_secret(body)
        for change in body if isinstance(body, list) else []:  # a JSON patch
            if isinstance(change, dict):
                field, _, key = str(change.get("path")).strip("/").partition("/")
                self._learn_secret({field: {key: change.get("value")} if key else change.get("value")})

    def _learn_secret(self, secret: dict[str, Any]) -> None:
        if secret.get("type") == "helm.sh/release.v1":  # bulky, and it holds only what the chart and its values do
            return
        with suppress(KeyError, TypeError, AttributeError):  # it may hold earlier values
            self.learn_sent(secret["metadata"]["annotations"][LAST_APPLIED].encode(errors="replace"))
        is_token = secret.get("type") == "kubernetes.io/service-account-token"
        for field in ("data", "stringData"):
            values = secret.get(field)
            for key, value in values.items() if isinstance(values, dict) else ():
                if (is_token and key in _PUBLIC_TOKEN_KEYS) or value is None:
                    continue
                self.has_tokens |= is_token
                self.has_values |= not is_token
                if field == "data":
                    with suppress(binascii.Error, ValueError):
                        self.learn_secret_value(base64.b64decode(str(value)).decode())
                self.learn_secret_value(str(value))

    def text(self, text: str) -> str:
        text = self._fragments.hide(_SHAPES.sub(REDACTED, text), REDACTED)
        for value in sorted((value for value in self._values.copy() if value in text), key=len, reverse=True):
            # A value as short as "a" occurs inside most words, so it is hidden only where it stands alone.
            alone = rf"(?<![\w./-]){re.escape(value)}(?![\w/-]|\.\w)"
            text = text.replace(value, REDACTED) if len(value) >= 6 else re.sub(alone, REDACTED, text)
        return _LABELLED.sub(rf"\1{REDACTED}", text)


def without_secret_data(tree: Any) -> Any:
    """A copy in which each Secret keeps its keys and loses its values."""
    if isinstance(tree, list):
        return [without_secret_data(item) for item in tree]
    if not isinstance(tree, dict):
        return tree
    copy = {key: without_secret_data(value) for key, value in tree.items()}
    if copy.get("kind") == "SecretList" and isinstance(copy.get("items"), list):  # its items do not say their kind
        copy["items"] = [without_secret_data({"kind": "Secret", **item}) for item in copy["items"]]
    if copy.get("kind") == "Secret":
        for field in ("data", "stringData"):
            if isinstance(copy.get(field), dict):
                copy[field] = dict.fromkeys(copy[field], REDACTED)
        with suppress(KeyError, TypeError, AttributeError):  # tools keep copies of the whole object there
            annotations = copy["metadata"]["annotations"]
            annotations |= {key: REDACTED for key, value in annotations.items() if "{" in str(value)}
    return copy
