"""Writing the files that a user would."""

import json
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]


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
