"""Writes the pages that are made from the code and the catalog. A test fails while they are out of date."""

import itertools
from pathlib import Path

from kuberepro.base import locations
from kuberepro.loading import catalog, reference
from kuberepro.scenario.scenario import Scenario

NOTE = "<!-- Made by `python docs/generate.py`. Do not edit. -->"


def reference_page() -> str:
    parts = [NOTE, "# Keys", "[The format](format.md) explains how they work together."]
    return "\n\n".join([*parts, *map(reference.markdown, ("scenario", "steps", "subject"))]) + "\n"


def _proved_on(scenario: Scenario) -> str:
    subject = scenario.subject.file
    if "--pull" in scenario.needs:
        return "builds of the release tags, by hand"
    replaced = {each.replaces for each in subject.stand_ins.values()} if subject else set()
    if any(build.stand_in or (build.version and build.version in replaced) for build in scenario.proof):
        return "stand-ins"
    builds = "its own manifests" if scenario.subject.kind == "manifest" else "releases"
    return f"{builds}, with a real node" if scenario.file.requires.pods else builds


def _row(scenario: Scenario) -> str:
    def builds(fixed: bool) -> str:
        return ", ".join(
            f"`{build.label}`" for build, outcome in scenario.proof.items() if (outcome == "fixed") == fixed
        )

    title = scenario.file.title.replace("|", "\\|").replace("<", "&lt;").replace("$", "\\$")
    links = "".join(f" [[{number}]]({link})" for number, link in enumerate(scenario.file.links, 1))
    folder = scenario.folder.relative_to(locations.CATALOG)
    name = f"[{scenario.name}](../scenarios/{folder}/scenario.yaml)"
    cells = (name, title + links, scenario.subject.name, builds(False), builds(True), _proved_on(scenario))
    return f"| {' | '.join(cells)} |"


def catalog_page() -> str:
    scenarios = sorted(catalog.select([str(locations.CATALOG)]), key=lambda each: (each.area, each.name))
    parts = [
        NOTE,
        "# The catalog",
        "```sh\nkuberepro list --area node\nkuberepro run --area helm --k8s 1.29\n```",
        f"The catalog has {len(scenarios)} scenarios. Each row gives the builds on which the bug and the fix were "
        "proved, and each file records further versions under `known`. Every proof ran on a real control plane.",
        "The scenarios of the area `olm` name releases, whose images need `--pull`. Without it they are skipped. "
        "They were proved on builds of those releases' tags, and have not run on the published images. "
        "[Stand-ins](backends.md#stand-ins) are small models of a controller.",
    ]
    for area, group in itertools.groupby(scenarios, lambda each: each.area):
        rows = list(map(_row, group))
        heading = ["| Scenario | Symptom | Subject | Not fixed | Fixed | Proved on |", "|---|---|---|---|---|---|"]
        parts += [f"## {area} ({len(rows)})", "\n".join([*heading, *rows])]
    return "\n\n".join(parts) + "\n"


PAGES = {"reference.md": reference_page, "catalog.md": catalog_page}

if __name__ == "__main__":
    for name, make in PAGES.items():
        Path(__file__).with_name(name).write_text(make(), "utf-8")
