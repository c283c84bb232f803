"""`run`, `prove` and `verify`: each plans cases, runs them and sums them up."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Unpack

from kuberepro.api.console import Console
from kuberepro.base import versions
from kuberepro.base.errors import INTERRUPTED, BadInput, CleanupFailed
from kuberepro.loading import catalog
from kuberepro.loading.catalog import Words
from kuberepro.options import OptionKeywords, Options, flags
from kuberepro.reporting import junit, proof, verification
from kuberepro.results.record import Result, exit_status
from kuberepro.running import preview, sampling
from kuberepro.running.case import Case
from kuberepro.running.changed import changed_since
from kuberepro.running.plan import Planner
from kuberepro.session import Session


@dataclass
class Summary:
    """What a batch of cases came to. It is true only if the command would exit with 0."""

    status: int = 0  # the command's exit status
    headline: str = ""
    results: list[Result] = field(default_factory=list)
    folder: Path | None = None  # where the results are stored, if anything ran
    troubles: list[str] = field(default_factory=list)  # what went wrong outside any case, such as a clean-up
    plan: list[dict[str, Any]] | None = None  # with `plan=True`: what each case would do

    def __bool__(self) -> bool:
        return self.status == 0


class BatchKeywords(OptionKeywords, total=False):
    subject: Words
    tag: Words
    area: Words
    junitxml: str | Path | None
    console: Console


def run(*scenarios: str | Path, **options: Unpack[BatchKeywords]) -> list[Result]:
    """As `kuberepro run`. The options are the command's, with underscores: `run("my-bug", k8s="1.29")`.

    If the clean-up after the last case fails, it raises Inconclusive, whose `results` has the results.
    """
    summary = run_and_sum_up(*scenarios, **options)
    if summary.troubles:
        raise CleanupFailed("\n".join(summary.troubles), summary.results)
    return summary.results


def run_and_sum_up(*scenarios: str | Path, plan: bool = False, **options: Unpack[BatchKeywords]) -> Summary:
    batch = _Batch(scenarios, options)
    return batch.execute(lambda planner: planner.run(batch.scenarios), only_plan=plan, strict=False)


def prove(
    *scenarios: str | Path, changed: str | None = None, plan: bool = False, **options: Unpack[BatchKeywords]
) -> Summary:
    """As `kuberepro prove`: every proof build must show its outcome, and doing nothing must not be a fix."""
    if options.get("build"):
        raise BadInput("prove runs the builds under 'proof', and takes no other; for your own, use verify")
    batch = _Batch(scenarios, options)
    selected = changed_since(batch.scenarios, changed) if changed else batch.scenarios
    if changed and not selected:
        return Summary(headline=f"No scenario has changed since {changed}.")
    summary = batch.execute(lambda planner: planner.prove(selected), only_plan=plan, strict=True)
    if plan:
        return summary
    if why := _cut_short(summary.results):
        summary.headline, summary.status = f"Not proved: {why}", summary.status or 3
        return summary
    found = proof.conclude(summary.results, {each.name: each.file.open for each in selected})
    summary.headline = found.headline
    if found.not_proved:
        summary.status = summary.status or 3
    return summary


def verify(
    *scenarios: str | Path,
    baseline: str | Path | None = None,
    out: str | Path | None = None,
    plan: bool = False,
    **options: Unpack[BatchKeywords],
) -> Summary:
    """As `kuberepro verify`: the baseline must show the bug, and `build` the fix. `out` gets the papers."""
    if not scenarios:
        raise BadInput("verify needs a scenario")
    batch, old, folder = _Batch(scenarios, options), str(baseline) if baseline else None, Path(out) if out else None
    if folder and (folder.is_file() or any((folder / name).exists() for name in verification.FILES)):
        raise BadInput(f"{folder} is a file, or holds an earlier verification; choose another folder")
    summary = batch.execute(
        lambda planner: planner.verify(batch.scenarios, old), only_plan=plan, strict=True, out=folder
    )
    if plan:
        return summary
    if why := _cut_short(summary.results):
        summary.headline, summary.status = f"NOT VERIFIED: {why}", summary.status or 3
    else:
        summary.headline = verification.headline(summary.results, bool(summary), sampling.ONE_IN)
    if folder:
        command = _verify_command(scenarios, {**options, "baseline": old}, summary.results)
        verification.write(folder, summary.results, bool(summary), summary.headline, command)
    return summary


class _Batch:
    def __init__(self, scenarios: Sequence[str | Path], keywords: BatchKeywords) -> None:
        rest: dict[str, Any] = dict(keywords)
        self.scenarios = catalog.select(scenarios, **{name: rest.pop(name, ()) for name in ("subject", "tag", "area")})
        self._console: Console = rest.pop("console", None) or Console()
        junitxml = rest.pop("junitxml", None)
        self._junitxml = Path(junitxml) if junitxml else None
        self._options = Options.of(rest)

    def execute(
        self, plan: Callable[[Planner], Sequence[Case]], *, only_plan: bool, strict: bool, out: Path | None = None
    ) -> Summary:
        """With `strict`, a skipped case counts as inconclusive."""
        console = self._console
        with Session(self._options, console.display) as session:
            cases = plan(session.planner)
            if only_plan:
                return Summary(plan=[preview.describe(case, self._options.namespace) for case in cases])
            self._make_folders(out)
            with console.attending(session):
                results = session.run(cases)
                console.before_clusters_stop(session, results)
        troubles, status = session.runner.troubles, exit_status(results, strict=strict)
        if console.was_interrupted:
            status = INTERRUPTED
        elif troubles:
            status = status or 3
        if self._junitxml:
            junit.write(results, self._junitxml)
        return Summary(status, "", results, session.folder.path, troubles)

    def _make_folders(self, out: Path | None) -> None:
        """Makes the folders for the output now, so that a verdict is not lost at the end."""
        if self._junitxml and self._junitxml.is_dir():
            raise BadInput(f"--junitxml needs a file, and {self._junitxml} is a folder")
        for folder in filter(None, (self._junitxml and self._junitxml.parent, out)):
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise BadInput(f"cannot write in {folder}: {error.strerror}") from error


def _cut_short(results: Sequence[Result]) -> str:
    """For a headline: how many cases a signal or --fail-fast kept from finishing. Empty if there are none."""
    count = sum(each.cause == "interrupted" for each in results)
    return f"the run was cut short, with {count} of {len(results)} cases not run to their end." if count else ""


def _verify_command(scenarios: Sequence[str | Path], keywords: dict[str, Any], results: list[Result]) -> str:
    """The command line that makes the same verification, with the Kubernetes version that it had."""
    defaults = {name: flag["default"] for name, flag in flags().items() if name != "reports"}
    settings = {name: keywords[name] for name in defaults if keywords.get(name, defaults[name]) != defaults[name]}
    server, *others = {each.kubernetes for each in results}
    if "k8s" not in settings and not others and results[0].subject != "kubernetes" and versions.is_version(server):
        settings["k8s"] = versions.plain(server)
    settings |= {name: keywords[name] for name in ("baseline", "subject", "tag", "area") if keywords.get(name)}
    words = ["kuberepro", "verify", *map(str, scenarios)]
    for name, value in settings.items():
        for each in value if isinstance(value, list | tuple) else [value]:
            words.append(f"--{name.replace('_', '-')}")
            if each is not True:
                words.append(str(each))
    return shlex.join(words)
