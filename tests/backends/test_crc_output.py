"""What crc prints beside its JSON, from the FAKE in fake_crc.py."""

import pytest

from support.commands import kuberepro
from support.crc import CRC, QUICK, install_fake, state
from support.files import scenario, write


@pytest.mark.parametrize("daemon", [False, True], ids=["setup pulls", "start pulls"])
def test_the_first_use_of_okd_gets_past_the_download_progress(warm, daemon):
    env = install_fake(warm["kubeconfig"], vm=None, daemon=daemon)
    scenario(QUICK)
    done = kuberepro("run", *CRC, "--preset", "okd", env=env)
    assert (done.status, done.cases[0]["reason"], state()["bundle"], state()["vm"]) == (0, "", True, None)


@pytest.mark.parametrize("output", ["Copying blob", "[]", '{"success": true}\\nCopying blob', '{\\n  "success": true'])
def test_output_that_does_not_end_in_an_answer_is_inconclusive(warm, output):
    env = install_fake(warm["kubeconfig"])
    write("home/bin/crc", f"#!/bin/sh\nprintf '{output}'")
    scenario(QUICK)
    done = kuberepro("run", *CRC, env=env)
    assert (done.status, done.cases[0]["reason"]) == (3, "crc status did not answer in JSON")
