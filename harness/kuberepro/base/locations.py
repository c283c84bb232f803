"""Where the shipped data and the user's cache are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the data inside the package; a checkout keeps it at the top.
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1]

CATALOG = _DATA / "scenarios"
CLUSTERS = _DATA / "clusters"
ASSETS = _PACKAGE / "reporting" / "assets"
SCENARIO_FILES = ("scenario.yaml", "scenario.yml", "scenario.json")


def cache() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kuberepro"
    return Path(os.environ.get("KUBEREPRO_CACHE") or default).absolute()
