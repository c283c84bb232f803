"""Made-up result records."""

import itertools
from pathlib import Path

from kuberepro.results.record import Result
from kuberepro.results.store import RunFolder

_clock = itertools.count(1_800_000_000)
FIXED = {}
BUGGY = {"expected": "buggy", "observed": "buggy"}
REGRESSED = {"observed": "buggy", "status": "failed", "reason": "expected fixed, observed buggy"}
INCOMPLETE = {"observed": "rejected", "status": "failed", "reason": "expected fixed, observed rejected"}
BROKEN = {"observed": None, "status": "inconclusive", "reason": "step 1 failed"}
SKIPPED = {"observed": None, "status": "skipped", "reason": "needs pods"}
UNRECORDED_FIXED = {"expected": "unrecorded"}
UNRECORDED_BUGGY = {"expected": "unrecorded", "observed": "buggy"}


def record(scenario="bug", version="1.29.4", **changed):
    tick = next(_clock)
    usual = {"title": scenario, "subject": "kubernetes", "backend": "local", "kubernetes": f"v{version}"}
    usual |= {"build": version, "evidence": "real", "expected": "fixed", "observed": "fixed", "status": "passed"}
    return Result(scenario, **usual | {"id": str(tick), "started": tick, "seconds": 0.5} | changed)


def stored(folder, *results, unfinished=()):
    run = RunFolder(Path(folder))
    run.plan([*results, *unfinished])
    for result in results:
        run.add(result)
    return run.path
