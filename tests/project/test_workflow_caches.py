"""The workflows' caches, which must fit in GitHub's 10 GB however large the matrix is."""

import pytest
import yaml

from support.files import ROOT

pytestmark = pytest.mark.unit

SETUP = yaml.safe_load((ROOT / ".github/actions/setup/action.yml").read_bytes())
JOBS = {
    name: job
    for file in ROOT.glob(".github/workflows/*.yml")
    for name, job in yaml.safe_load(file.read_bytes())["jobs"].items()
}


def inputs_of(job):
    [step] = [step for step in job["steps"] if step.get("uses") == "./.github/actions/setup"]
    return {name: each["default"] for name, each in SETUP["inputs"].items()} | step.get("with", {})


def test_each_cache_is_saved_by_one_job_and_never_by_a_matrix():
    savers = {name: inputs_of(job)["downloads"] for name, job in JOBS.items() if inputs_of(job)["save"] == "true"}
    assert savers == {"tools": "tools", "report": "report"}
    assert not any("strategy" in JOBS[name] for name in savers)
    assert not any("actions/cache" in step.get("uses", "") for job in JOBS.values() for step in job["steps"])


def test_the_other_jobs_restore_what_was_saved():
    steps = {step.get("uses", "").partition("@")[0]: step for step in SETUP["runs"]["steps"]}
    saving, restoring = steps["actions/cache"], steps["actions/cache/restore"]
    assert saving["if"] == "inputs.save == 'true'"
    assert saving["with"] == {key: restoring["with"][key] for key in ("path", "key")}
    assert {inputs_of(JOBS[name])["downloads"] for name in ("run", "crc", "test", "prove")} == {"tools"}


def test_the_matrix_waits_for_the_tools_but_runs_without_them():
    assert JOBS["tools"]["steps"][-1]["run"].startswith("kuberepro cache prefetch")
    assert "tools" in JOBS["run"]["needs"]
    assert JOBS["run"]["if"] == "${{ !cancelled() && needs.plan.result == 'success' }}"
