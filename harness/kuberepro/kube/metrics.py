"""Samples from Prometheus' text format."""

from collections.abc import Collection
from typing import Any

from kuberepro.base.errors import Outage


def samples(text: str, prefixes: Collection[str] | None = None) -> list[dict[str, Any]]:
    """Each sample with its `name`, `labels` and `value`. With `prefixes`, only those whose name begins with one."""
    from prometheus_client.parser import text_string_to_metric_families  # slow to import, and seldom needed

    # Without the comments, the library leaves each name as it is written.
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    if prefixes is not None:
        lines = [line for line in lines if line.startswith(tuple(prefixes))]
    try:
        families = list(text_string_to_metric_families("\n".join(lines)))
    except (ValueError, IndexError) as error:
        raise Outage(f"the answer is not in Prometheus' text format: {error}") from error
    found = (sample for family in families for sample in family.samples)
    return [{"name": each.name, "labels": each.labels, "value": float(each.value)} for each in found]
