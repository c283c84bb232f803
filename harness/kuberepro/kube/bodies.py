"""Looking into the body of a request."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles


def parsed(body: Any) -> dict[str, Any] | list[Any] | None:
    """An object or a patch. None if there is no body, or if it is not JSON or YAML, such as protobuf."""
    if isinstance(body, bytes):
        try:
            found = documents.parse(body, Path("body"))
        except BadFiles:
            return None
        body = found[0] if len(found) == 1 else None
    return body if isinstance(body, dict | list) else None


def fields(tree: Any) -> Iterator[tuple[str, Any]]:
    """Every key at any depth with its value, including those that a JSON patch names in its paths."""
    if isinstance(tree, list):
        for item in tree:
            yield from fields(item)
    elif isinstance(tree, dict):
        if "op" in tree and isinstance(tree.get("path"), str):
            yield from ((key, tree.get("value", tree.get("from"))) for key in tree["path"].split("/"))
        for key, value in tree.items():
            yield key, value
            yield from fields(value)
