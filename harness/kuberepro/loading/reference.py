"""The JSON Schema and the reference of keys, both made from the models."""

import json
import operator
from collections.abc import Collection
from functools import reduce
from typing import Any

from pydantic import BaseModel, Field, create_model

from kuberepro.loading.problems import keys_of
from kuberepro.scenario.model import ScenarioFile
from kuberepro.scenario.step import Step
from kuberepro.scenario.subject import SubjectFile
from kuberepro.steps import kinds
from kuberepro.steps.exchange import ApiStep
from kuberepro.steps.fallible import FallibleStep

FILES = ("scenario", "subject")

_HEADINGS = {
    "ScenarioFile": "scenario.yaml",
    "SubjectFile": "A subject file",
    "ClusterNeeds": "Cluster",
    "StandIn": "Stand-in",
    "HttpRequest": "Request",
    "ControllerSettings": "Controller",
    "RequestFilter": "Requests",
    "FaultRule": "Fault",
    "GitRepository": "Source",
    "ProcessSpec": "Process",
    "Server": "Serve",
}


def json_schema(file: str) -> dict[str, Any]:
    model = _scenario_with_its_steps() if file == "scenario" else SubjectFile
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}


def _scenario_with_its_steps() -> type[BaseModel]:
    """The scenario's model knows only what all steps share, so the kinds are put in here."""
    any_step: Any = reduce(operator.or_, map(kinds.type_of, kinds.KEYS))
    steps: Any = list[any_step], Field([], description=ScenarioFile.model_fields["steps"].description)
    return create_model("ScenarioFile", __base__=ScenarioFile, __doc__=ScenarioFile.__doc__, steps=steps)


def markdown(file: str) -> str:
    schema = json_schema(file)
    step_titles = [kinds.type_of(key).__name__ for key in kinds.KEYS]
    parts = [part for part in (schema, *schema["$defs"].values()) if part["title"] not in step_titles]
    sections = [f"## {_HEADINGS.get(part['title'], part['title'])}\n\n{_described(part)}" for part in parts]
    if file == "scenario":
        sections.insert(1, _steps_section([schema["$defs"][title] for title in step_titles]))
    return "\n\n".join(sections)


def _steps_section(step_schemas: list[dict[str, Any]]) -> str:
    """One table of the kinds with their own options, and then the options that kinds share."""
    rows = ["| Kind | Key | Default | Meaning |", "|---|---|---|---|"]
    for key, schema in zip(kinds.KEYS, step_schemas, strict=True):
        rows += [f"| `{key}` {row}" for row in _rows(schema, without=keys_of(ApiStep))]
    blocks = ["## Step", "\n".join(rows)]
    earlier: list[str] = []
    for shared in (Step, FallibleStep, ApiStep):
        blocks.append(_described(shared.model_json_schema(), without=earlier))
        earlier = keys_of(shared)
    return "\n\n".join(blocks)


def _described(schema: dict[str, Any], without: Collection[str] = ()) -> str:
    return "\n".join(
        [schema["description"], "", "| Key | Default | Meaning |", "|---|---|---|", *_rows(schema, without)]
    )


def _rows(schema: dict[str, Any], without: Collection[str]) -> list[str]:
    rows = []
    for key, field in schema["properties"].items():
        default = f"`{json.dumps(field['default'])}`" if field.get("default") else ""
        if key in schema.get("required", ()):
            default = "required"
        if key not in without:
            rows.append(f"| `{key}` | {default} | {' '.join(field['description'].split())} |")
    return rows
