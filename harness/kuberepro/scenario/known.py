"""The entries of a scenario's `known`."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from kuberepro.base import versions
from kuberepro.scenario.fields import FileModel, Ranges, Text, listed


class KnownVersions(FileModel):
    """An entry of `known`. A range alone is short for one that has only `versions`."""

    versions: Ranges = [">=0"]
    """Ranges of the subject's versions."""
    kubernetes: Ranges = []
    """Ranges of the server's version. On those, the entry goes before `proof` and the entries that have none."""

    def holds_on(self, server: str | None) -> bool:
        """Whether it is about particular Kubernetes versions, and the server's is one."""
        return bool(server and versions.is_version(server)) and any(
            versions.within(server or "", each) for each in self.kubernetes
        )

    def as_written(self) -> list[Any]:
        return [self.model_dump()] if self.kubernetes else list(self.versions)


def _entries(value: Any) -> Any:
    return [each if isinstance(each, dict) else {"versions": each} for each in listed(value)]


Known = Annotated[
    list[KnownVersions],
    BeforeValidator(_entries, json_schema_input_type=Text | KnownVersions | list[Text | KnownVersions]),
]
