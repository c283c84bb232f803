"""Which of the subject's API requests a fault or a check is about."""

from typing import Annotated

from pydantic import BeforeValidator

from kuberepro.kube.api_request import Verb
from kuberepro.scenario.fields import FileModel, listed

Verbs = Annotated[list[Verb], BeforeValidator(listed, json_schema_input_type=Verb | list[Verb])]


class RequestFilter(FileModel):
    """Chooses among the subject's API requests. A request must match every key that is given."""

    verb: Verbs = []
    """One or several of get, list, watch, create, update, patch, delete and deletecollection."""
    resource: str | None = None
    """A kind, as kubectl takes it. `widgets` includes its subresources, and `widgets/status` is only that one."""
    name: str | None = None
    """The object's name."""
    namespace: str | None = None
    """The object's namespace."""

    def __str__(self) -> str:
        return " ".join(filter(None, (" or ".join(self.verb), self.resource, self.name))) or "of any kind"
