"""The child process that asks `oc` for OpenShift's version, through openshift-client. It reads one job from stdin.

That library keeps its settings per thread, falls back to the user's own cluster without them, and starts processes
that our supervisor would not know of. A child with an environment of its own has none of those troubles.
"""

import json
import sys
from typing import Any

import openshift_client as oc


def _work(job: dict[str, Any]) -> str:
    with oc.client_path(job["oc"]):
        version = oc.selector("clusterversion/version").object().model.status.desired.version
        return str(version or "")  # a missing field is a falsy object, not an error


if __name__ == "__main__":
    try:
        sys.stdout.write(_work(json.load(sys.stdin)))
    except oc.OpenShiftPythonException as error:
        sys.exit(error.result.err() if error.result else error.msg)
