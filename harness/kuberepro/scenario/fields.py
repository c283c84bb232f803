"""Field types shared by the scenario and subject models."""

import re
import shlex
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from kuberepro.base import versions
from kuberepro.scenario.expressions import computed

Location = Sequence[str | int]  # the keys and indexes that lead to a part of a file

_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "": 1}
_PART = r"([0-9]+(?:\.[0-9]+)?)(ms|s|m|h|$)"


class FileModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)


def seconds(value: Any) -> float:
    text = str(value)
    if not re.fullmatch(f"(?:{_PART})+", text):
        raise ValueError(f"'{text}' is not a duration such as 500ms, 5s or 2m")
    return sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, text))


def listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _range(text: str) -> str:
    versions.Range.parse(text)
    return text


def _version(text: str) -> str:
    versions.parse(text)
    return text


def _argv(value: Any) -> Any:
    if not isinstance(value, str) or computed(value):
        return listed(value)
    if "((" in re.sub(r"'[^']*'|\"[^\"]*\"", "", value):
        raise ValueError("only a whole value is computed: write the command as a list, with (( )) as one item")
    if operators := {"|", "||", "&&", ";", ">", ">>", "<", "2>&1"} & set(shlex.split(value, posix=False)):
        raise ValueError(f"there is no shell, so '{min(operators)}' would be an argument; use stdin, or [sh, -c, ...]")
    return shlex.split(value)


Text = Annotated[str, BeforeValidator(lambda value: value, json_schema_input_type=str | float | bool)]
Duration = Annotated[float, BeforeValidator(seconds, json_schema_input_type=str | float)]
VersionText = Annotated[Text, AfterValidator(_version)]
RangeText = Annotated[Text, AfterValidator(_range)]
Ranges = Annotated[list[RangeText], BeforeValidator(listed, json_schema_input_type=Text | list[Text])]
Texts = Annotated[list[Text], BeforeValidator(listed, json_schema_input_type=Text | list[Text])]
Argv = Annotated[list[Text], Field(min_length=1), BeforeValidator(_argv, json_schema_input_type=str | list[Text])]
