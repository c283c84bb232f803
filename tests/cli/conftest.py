import json

import pytest

from support.files import scenario, write
from support.tools import OUTCOMES


@pytest.fixture
def tool(warm):
    """A tool whose fix in 1.0.2 was lost in 1.1, and whose 1.1.1 is broken."""
    says = {
        "1.0.0": "bad",
        "1.0.1": "bad",
        "1.0.2": "good",
        "1.0.3": "good",
        "1.0.4": "good",
        "1.0.5": "good",
        "1.1.0": "bad",
        "1.1.1": "?",
        "1.2.0": "good",
    }
    for version, word in says.items():
        write(f"bin/{version}", f"#!/bin/sh\nprintf '{word}'  # {version}")
    write(
        "subjects/mytool.yaml",
        f"kind: tool\nversions: {json.dumps({version: f'../bin/{version}' for version in says})}",
    )
    return scenario(f"subject: mytool\nproof: {{1.0.1: buggy, 1.0.2: fixed}}\n{OUTCOMES}")
