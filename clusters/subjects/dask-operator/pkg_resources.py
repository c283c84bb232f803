"""The operator finds its plugins through setuptools, which its image has but its package does not depend on."""

from importlib.metadata import entry_points


def iter_entry_points(group):
    return entry_points(group=group)
