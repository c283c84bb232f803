"""A pinned Node.js and Allure 3, installed into our cache."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from kuberepro.base import processes
from kuberepro.base.errors import Inconclusive
from kuberepro.base.locations import ASSETS
from kuberepro.downloads import packages
from kuberepro.downloads.store import Download, Store

_OLDEST_NODE = 20


def command(store: Store, notify: Callable[[str], None]) -> list[Path]:
    """The start of a command line that runs Allure."""
    node, npm = _node(store)

    def install(target: Path) -> None:
        notify("installing Allure")
        for name in ("package.json", "package-lock.json"):
            shutil.copy(ASSETS / name, target)
        # `npm ci` checks each package against the lock file. The user's own npm settings choose the registry.
        flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--no-bin-links"]
        argv: processes.Argv = [npm, "ci", "--prefix", target, "--cache", target.parent / "npm", *flags]
        path = f"{node.parent}{os.pathsep}{os.environ.get('PATH', '')}"
        processes.run("npm", argv, 900, env={"PATH": path})

    lock = hashlib.sha256((ASSETS / "package-lock.json").read_bytes()).hexdigest()
    return [node, store.make(f"allure-{lock[:8]}", install) / "node_modules/allure/cli.js"]


def _node(store: Store) -> tuple[Path, Path]:
    """node and npm."""
    if pinned := packages.pins("report").get(packages.PLATFORM):
        sources = [Download(conda=f"{packages.PLATFORM}/{file}", sha256=sha256) for file, sha256 in pinned.items()]
        programs = store.get(next(iter(pinned)).rpartition("-")[0], sources).path / "bin"
        return programs / "node", programs / "npm"
    node, npm = processes.on_path("node"), processes.on_path("npm")
    if node and npm and int(processes.run("node", [node, "-p", "parseInt(process.versions.node)"], 30)) >= _OLDEST_NODE:
        return node, npm
    raise Inconclusive(
        f"no Node.js is pinned for {packages.PLATFORM}: put Node.js {_OLDEST_NODE} or newer and npm on PATH, "
        "or pass --no-allure"
    )
