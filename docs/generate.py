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


def _row(scenario: Scenario) -> str:
    def builds(fixed: bool) -> str:
        return ", ".join(
            f"`{build.label}`" for build, outcome in scenario.proof.items() if (outcome == "fixed") == fixed
        )

    title = scenario.file.title.replace("|", "\\|").replace("<", "&lt;").replace("$", "\\$")
    links = "".join(f" [[{number}]]({link})" for number, link in enumerate(scenario.file.links, 1))
    folder = scenario.folder.relative_to(locations.CATALOG)
    name = f"[{scenario.name}](../scenarios/{folder}/scenario.yaml)"
    return f"| {name} | {title}{links} | {builds(False)} | {builds(True)} |"


def catalog_page() -> str:
    scenarios = sorted(catalog.select([str(locations.CATALOG)]), key=lambda each: (each.subject.name, each.name))
    parts = [
        NOTE,
        "# The catalog",
        f"{len(scenarios)} scenarios, each with the builds on which `kuberepro prove` shows the bug and the fix. "
        "Each file records further versions under `known`. "
        "Without `--pull`, OLM's versions run as [stand-ins](backends.md#stand-ins).",
    ]
    for subject, group in itertools.groupby(scenarios, lambda each: each.subject.name):
        rows = list(map(_row, group))
        parts += [
            f"## {subject} ({len(rows)})",
            "\n".join(["| Scenario | Symptom | Not fixed | Fixed |", "|---|---|---|---|", *rows]),
        ]
    return "\n\n".join(parts) + "\n"


PAGES = {"reference.md": reference_page, "catalog.md": catalog_page}

if __name__ == "__main__":
    for name, make in PAGES.items():
        Path(__file__).with_name(name).write_text(make(), "utf-8")
