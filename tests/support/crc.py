"""Setting up the FAKE crc."""

import json
import shutil
import sys
from pathlib import Path

from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from support import fake_crc
from support.files import write

CRC = ("--backend", "crc", "--json")
QUICK = "outcomes: {buggy: ns == '', fixed: ns != ''}"


def install_fake(kubeconfig, **state):
    """Gives the environment in which `crc` is the fake."""
    write("home/.crc/fake.json", json.dumps({"daemon": True, "vm": "Running", "calls": [], **state}))
    shutil.copy(kubeconfig, write("home/.crc/machines/crc/kubeconfig", ""))
    write(
        "home/.crc/bin/oc/oc", f'#!/bin/sh\nexec {packages.conda(Store(), "openshift-cli", "4.20.2").path}/bin/oc "$@"'
    )
    write("home/.kube/config", "the user's own")
    crc = write("home/bin/crc", f'#!/bin/sh\nexec {sys.executable} {fake_crc.__file__} "$@"')
    return {"HOME": str(Path("home").absolute()), "PATH": f"{crc.parent}:/usr/bin:/bin"}


def state():
    return json.loads(Path("home/.crc/fake.json").read_text())
