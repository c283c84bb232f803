"""Runs the commands of docs/tutorial.md in an empty folder, and compares what they print with what it shows."""

import os
import re
import subprocess
import sysconfig

from support.commands import kuberepro
from support.files import ROOT


def test_the_tutorial_works_as_written(private_cache, tmp_path_factory):
    # Its `kuberepro down` must not stop the cluster that other tests keep warm.
    cache = tmp_path_factory.mktemp("tutorial")
    (cache / "downloads").symlink_to(private_cache / "downloads")
    env = {"KUBEREPRO_CACHE": str(cache), "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    blocks = re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", (ROOT / "docs" / "tutorial.md").read_text())
    assert {language for language, _ in blocks} == {"sh", "text"}
    printed = ""
    try:
        for language, text in blocks:
            if language == "text":
                # In the tutorial, "..." stands for whatever is left out.
                assert re.search(".*?".join(re.escape(part.strip()) for part in text.split("...")), printed, re.S), (
                    printed
                )
                continue
            done = subprocess.run(
                ["sh", "-ec", text],
                env=os.environ | env,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=600,
            )
            printed = done.stdout
            status = re.search(r"# exit status (\d)", text)
            assert done.returncode == (int(status[1]) if status else 0), f"{text}\n{printed}"
    finally:
        kuberepro("down", env=env)
    assert "Proved 1 of 1" in printed
