"""Writing small operators, and their subject files."""

import json
import sys
import textwrap
from pathlib import Path

from support.files import write


def program(path, code):
    """An executable that has the names of operator_kit.py."""
    head = f"#!{sys.executable} -S\nimport sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\nfrom operator_kit import *\n"
    return write(path, head + textwrap.dedent(code))


def operator(versions, keys=""):
    """The subject `op`, from the code of each version. Code alone is that of 1.0.0."""
    versions = {"1.0.0": versions} if isinstance(versions, str) else versions
    for version, code in versions.items():
        program(f"subjects/op-{version}", code)
    paths = json.dumps({version: f"op-{version}" for version in versions})
    write("subjects/op.yaml", f"kind: controller\nready: ready\nversions: {paths}\n{textwrap.dedent(keys)}")


def config_map(name):
    return f"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}}}"


def rbac(path, verbs):
    """The ServiceAccount `op`, with these verbs on ConfigMaps."""
    return write(
        path,
        f"""
        {{apiVersion: v1, kind: ServiceAccount, metadata: {{name: op}}}}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {{name: op}}
        rules: [{{apiGroups: [""], resources: [configmaps], verbs: [{verbs}]}}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {{name: op}}
        roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: Role, name: op}}
        subjects: [{{kind: ServiceAccount, name: op}}]
        """,
    )


def on_op(text, proof="{1.0.0: fixed}"):
    """A scenario's text for the subject `op`, with a short settle."""
    return f"subject: op\nproof: {proof}\nsettle: 0.2\n{textwrap.dedent(text).lstrip()}"


def observed(results):
    """Each result's outcome, or else its reason."""
    return [each.observed or each.reason for each in results]
