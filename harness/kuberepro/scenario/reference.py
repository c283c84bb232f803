"""The JSON Schema and the reference of keys, both made from the models."""

import json
from typing import Any

from kuberepro.scenario.fields import FileModel
from kuberepro.scenario.model import ScenarioFile
from kuberepro.scenario.subject import SubjectFile

MODELS: dict[str, type[FileModel]] = {"scenario": ScenarioFile, "subject": SubjectFile}

_HEADINGS = {
    "ScenarioFile": "scenario.yaml",
    "SubjectFile": "A subject file",
    "ClusterNeeds": "Cluster",
    "StandIn": "Stand-in",
}


def json_schema(file: str) -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **MODELS[file].model_json_schema()}


def markdown(file: str) -> str:
    schema = json_schema(file)
    sections = []
    for part in (schema, *schema["$defs"].values()):
        rows = ["| Key | Default | Meaning |", "|---|---|---|"]
        for key, field in part["properties"].items():
            default = f"`{json.dumps(field['default'])}`" if field.get("default") else ""
            default = "required" if key in part.get("required", ()) else default
            rows.append(f"| `{key}` | {default} | {' '.join(field['description'].split())} |")
        heading = _HEADINGS.get(part["title"], part["title"])
        sections.append("\n".join([f"## {heading}", "", part["description"], "", *rows]))
    return "\n\n".join(sections)
