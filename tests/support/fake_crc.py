"""A FAKE `crc` executable, in front of a real control plane. CRC itself needs a hypervisor, so it is never run here.

Its state is ~/.crc/fake.json. Like the real one it exits 0 on failure under `-o json`, prints the kubeadmin password,
says that a start succeeded before the cluster is stable, and adds a context to the kubeconfig in use. Its `setup`
may call sudo, and its VM is a child of `start`, as on macOS. The first `setup` or `start` with the okd preset
pulls the bundle, and prints the progress on stdout before its JSON (PullBundle in crc's pkg/crc/image).
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil

PASSWORD = "aB3dE-fG6hJ-kL9mN-pQ2rS"
FILE = Path.home() / ".crc/fake.json"


def is_running(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


def pull_bundle(state):
    if os.environ.get("CRC_PRESET") == "okd" and not state.get("bundle"):
        print("Getting image source signatures")
        print(f"Copying blob sha256:{'1' * 64}")
        print(f"Copying config sha256:{'2' * 64}")
        print("Writing manifest to image destination")
        state["bundle"] = True


def answer(state, command, arguments):
    if command == "setup":
        if state.get("needs_sudo") and subprocess.run(["sudo", "true"]).returncode:
            return {"error": "unable to set capabilities"}
        pull_bundle(state)
        state["daemon"] = True
        return {}
    if not state["daemon"]:
        return {"error": "crc does not seem to be setup correctly, have you run 'crc setup'?"}
    if command == "start":
        pull_bundle(state)
        state["preset"] = os.environ.get("CRC_PRESET", "openshift")
        if not state["vm"] and state["preset"] != "okd" and "--pull-secret-file" not in arguments:
            return {"error": "Failed to ask for pull secret: cannot ask for secret, crc not launched by a terminal"}
        state |= {"vm": "Running", "unstable": 1, "pid": subprocess.Popen(["sleep", "1h"]).pid}
        Path(os.environ.get("KUBECONFIG", Path.home() / ".kube/config")).write_text("crc-admin")
        return {"clusterConfig": {"adminCredentials": {"username": "kubeadmin", "password": PASSWORD}}}
    if not state["vm"]:
        return {"error": "Machine does not exist. Use 'crc start' to create it"}
    if command == "status" and state["vm"] == "Running" and "pid" in state and not is_running(state["pid"]):
        return {"crcStatus": "Error"}
    if command == "status":
        openshift = "Stopped" if state["vm"] == "Stopped" else "Starting" if state.pop("unstable", 0) else "Running"
        return {
            "crcStatus": state["vm"],
            "openshiftStatus": openshift,
            "openshiftVersion": "4.16.7",
            "preset": state.get("preset", "openshift"),
        }
    if (command, state["vm"]) == ("stop", "Stopped") or (command == "delete" and "--force" not in arguments):
        return {"error": f"cannot {command}"}
    state["vm"] = "Stopped" if command == "stop" else None
    return {}


if __name__ == "__main__":
    state = json.loads(FILE.read_text())
    state["calls"].append(sys.argv[1])
    reply = answer(state, sys.argv[1], sys.argv[2:])
    FILE.write_text(json.dumps(state))
    print(json.dumps({"success": "error" not in reply, **reply}, indent=2))
