"""Pods and scenarios for tests on real nodes."""

import json
import textwrap

from support.files import scenario

IDLE = "trap exit TERM; sleep 600 & wait"


def pod(name, script=IDLE, container=None, **spec):
    main = {"name": "main", "image": "busybox", "command": ["sh", "-c", script], **(container or {})}
    spec = {"restartPolicy": "Never", "terminationGracePeriodSeconds": 0, "containers": [main], **spec}
    return json.dumps(
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "labels": {"app": name}}, "spec": spec}
    )


def phase(name, value):
    return f"{{get: pod/{name}, like: {{status: {{phase: {value}}}}}}}"


def with_pods(text, name="bug"):
    head = "requires: {pods: true}\nsettle: 0\nknown: {fixed: '>=1.17'}\n"
    return scenario(head + textwrap.dedent(text).lstrip(), name)


def runs(name, manifest, pod_name="p"):
    """A scenario that is fixed if the pod succeeds, and buggy if it stays Pending or fails."""
    pending = phase(pod_name, "Pending")[:-1] + ", for: 25s}"
    outcomes = f"{{buggy: {{any: [{phase(pod_name, 'Failed')}, {pending}]}}, fixed: {phase(pod_name, 'Succeeded')}}}"
    return with_pods(f"steps: [{{create: {manifest}}}]\noutcomes: {outcomes}", name)


def by_name(results):
    """Each scenario's outcome, or else its status and reason."""
    return {each.scenario: each.observed or f"{each.status}: {each.reason}" for each in results}
