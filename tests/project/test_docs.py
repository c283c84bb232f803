import re
import runpy
import shlex

import pytest

from kuberepro.cli.main import COMMANDS, parser_for
from kuberepro.loading import catalog
from support.commands import run
from support.files import ROOT, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", ["reference.md", "catalog.md"])
def test_generated_pages_are_current(name):
    make = runpy.run_path(str(ROOT / "docs/generate.py"))["PAGES"][name]
    assert (ROOT / "docs" / name).read_text("utf-8") == make(), "run python docs/generate.py"


@pytest.mark.unit
def test_every_catalog_scenario_has_both_sides_and_its_story():
    for each in catalog.select([str(ROOT / "scenarios")]):
        assert {"buggy", "fixed"} <= set(each.proof.values()), each.name
        assert each.file.description and each.file.tags, each.name


@pytest.mark.unit
def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name}: {target}"
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE) if anchor else []
            assert not anchor or anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ], f"{page.name}: {anchor}"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_flag_is_in_the_manual(command, capsys):
    with pytest.raises(SystemExit):
        parser_for(command).parse_args([command, "--help"])
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [
        word for word in (f"`{command}", *re.findall(r"--[a-z][\w-]+", capsys.readouterr().out)) if word not in manual
    ] == []


def test_the_example_on_the_format_page_runs(warm):
    example = (ROOT / "docs/format.md").read_text("utf-8").split("```yaml\n")[1].partition("```")[0]
    write("scenarios/example/scenario.yaml", example)
    assert [(result.expected, result.observed) for result in run()] == [("buggy", "buggy")]


def test_the_example_on_the_sharing_page_runs(warm):
    shared, example = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/sharing.md").read_text("utf-8"))
    write("shared/settings.yaml", shared)
    write("scenarios/bad-names/scenario.yaml", example)
    assert {result.scenario: result.observed for result in run()} == {
        "bad-names@name=UPPER": "fixed",
        "bad-names@name=under_score": "fixed",
    }


def test_every_recipe_shows_what_it_says():
    recipes = re.findall(r"(?s)```yaml\n(# This shows (\w+)\..*?)```", (ROOT / "docs/recipes.md").read_text("utf-8"))
    for number, (text, _) in enumerate(recipes):
        write(f"scenarios/recipe-{number}/scenario.yaml", text)
    assert len(recipes) == 6
    assert [each.observed or each.status for each in run(k8s="1.34")] == [shown for _, shown in recipes]


@pytest.mark.unit
def test_every_command_line_in_the_manual_is_accepted():
    blocks = [block for page in PAGES for block in re.findall(r"(?s)```sh\n(.*?)```", page.read_text("utf-8"))]
    lines = [line for block in blocks for line in re.findall(r"(?m)(?:^|&& )kuberepro ([^#&<|\n]*)", block)]
    assert len(lines) > 30
    for words in map(shlex.split, lines):
        assert parser_for(words[0]).parse_args(words).command == words[0]


@pytest.mark.node
def test_the_example_on_the_pods_page_runs():
    write(
        "scenarios/example/scenario.yaml",
        (ROOT / "docs/pods.md").read_text("utf-8").split("```yaml\n")[1].partition("```")[0],
    )
    assert [result.observed for result in run()] == ["fixed"]
