"""The JSON Schema and the reference of keys, both made from the models."""

import json
import operator
from collections.abc import Collection
from functools import reduce
from typing import Any

from pydantic import BaseModel, create_model

from kuberepro.loading.problems import keys_of
from kuberepro.scenario.model import STEP_LISTS, ScenarioFile
from kuberepro.scenario.sharing import SharedFile, Use
from kuberepro.scenario.step import Step
from kuberepro.scenario.subject import SubjectFile
from kuberepro.steps import kinds
from kuberepro.steps.exchange import ApiStep
from kuberepro.steps.fallible import FallibleStep

FILES = ("scenario", "subject", "steps")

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
    "KnownVersions": "Known",
    "SharedFile": "A file of shared steps",
}


def json_schema(file: str) -> dict[str, Any]:
    if file == "subject":
        model: type[BaseModel] = SubjectFile
    else:
        model = _with_its_steps(ScenarioFile if file == "scenario" else SharedFile)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}


def _with_its_steps(model: type[BaseModel]) -> type[BaseModel]:
    """The models of files know only what all steps share, so the kinds are put in here."""
    any_step: Any = reduce(operator.or_, [*map(kinds.type_of, kinds.KEYS), Use])
    lists: dict[str, Any] = {
        name: (list[any_step], field) for name, field in model.model_fields.items() if name in STEP_LISTS
    }
    return create_model(model.__name__, __base__=model, __doc__=model.__doc__, **lists)


def markdown(file: str) -> str:
    schema = json_schema(file)
    if file == "steps":  # the steps themselves are described with the scenario
        return f"## {_HEADINGS['SharedFile']}\n\n{_described(schema)}"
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
