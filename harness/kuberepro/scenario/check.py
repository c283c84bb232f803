"""A check, as outcomes and waiting steps have them."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from kuberepro.scenario.expressions import computed
from kuberepro.scenario.fields import Duration, FileModel, Text, listed
from kuberepro.scenario.request_filter import RequestFilter

TARGET = re.compile(r"[\w.-]+(/[^/\s]+)?")


def _labels(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    pairs = [re.fullmatch(r"\s*([\w./-]+)=([\w.-]*)\s*", part) for part in value.split(",")]
    if not all(pairs):
        raise ValueError("labels are a map, or a=b,c=d; use 'that' for any other selection")
    return {pair[1]: pair[2] for pair in pairs if pair}


class Check(FileModel):
    """Something that holds or does not. An error of any sort means that it does not."""

    get: str | None = None
    """`KIND/NAME` reads one object as `self`; `KIND` reads all as `items`. Alone, it holds if there is one."""
    labels: (
        Annotated[dict[str, Text], BeforeValidator(_labels, json_schema_input_type=dict[str, Text] | str)] | None
    ) = None
    """With `get: KIND`, only objects that have these labels: a map, or `a=b,c=d`."""
    namespace: str | None = None
    """With `get`, the namespace to read instead of the case's own."""
    log: str | None = None
    """Reads as `self` the log of a component, the subject, one of its processes, or `pod/NAME[/CONTAINER]`."""
    requests: RequestFilter | None = None
    """Reads as `items` the subject's API requests that match. Alone, it holds if there is one."""
    metrics: str | None = None
    """Reads as `items` the Prometheus samples of a component, the subject, or one of its processes."""
    like: dict[str, Any] | list[Any] | None = None
    """A pattern for the object, for at least one of `items`, or (without `get`) for the step results by id."""
    that: Text | None = None
    """A CEL expression that must be `true`."""
    absent: bool = False
    """With `get`, `requests` or `metrics`: it can be read, and has no item (or none that matches `like`)."""
    any: "Checks | None" = None
    """Checks of which one must hold."""
    since: str | None = None
    """With `log` or `requests`: a step's `id`. Only what came after that step began is read."""
    ever: str | None = None
    """With `get`: a step's `id`. The check was true at some moment since that step began."""
    always: str | None = None
    """With `get`: a step's `id`. The check has been true at every moment since that step began."""
    for_: Duration = Field(0, alias="for")
    """How long the check must hold without a break."""

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        tests = self.like is not None or self.that is not None
        reads = [each for each in (self.get, self.log, self.requests, self.metrics) if each]
        rules = [
            (not (reads or self.any or tests), "a check needs get, log, requests, metrics, like, that or any"),
            (self.any and (reads or tests), "'any' stands alone; put the other keys in its items"),
            (len(reads) > 1, "a check has only one of get, log, requests and metrics"),
            (self.log and (self.like is not None or not self.that), "'log' goes with 'that', where the text is self"),
            (not self.get and (self.labels or self.namespace), "labels and namespace need get"),
            (self.absent and not self.reads_items, "absent needs get, requests or metrics"),
            (
                self.since and not (self.log or self.requests),
                "'since' goes with log or requests; for objects, use 'ever' or 'always'",
            ),
            ((self.ever or self.always) and not self.get, "'ever' and 'always' go with get; for a log, use 'since'"),
            (self.ever and self.always, "a check has either 'ever' or 'always'"),
            (self.absent and self.that, "'absent' goes with 'like', not with 'that'"),
            (self.labels and self.names_one, "'labels' selects from a kind, so get must not name an object"),
            (self.get and not computed(self.get) and not TARGET.fullmatch(self.get), "get takes KIND or KIND/NAME"),
        ]
        for broken, message in rules:
            if broken:
                raise ValueError(message)
        return self

    @property
    def names_one(self) -> bool:
        return bool(self.get and "/" in self.get)

    @property
    def reads_items(self) -> bool:
        """Whether it reads objects, requests or samples."""
        return bool(self.get or self.requests or self.metrics)

    @property
    def looks_back_to(self) -> str | None:
        """The `id` of the step from whose beginning it reads."""
        return self.since or self.ever or self.always

    @property
    def own_variables(self) -> list[str]:
        """The names by which `that` sees what the check has read."""
        if computed(self.get):
            return ["self", "items"]
        if self.names_one or self.log:
            return ["self"]
        return ["items"] if self.reads_items else []

    def inputs(self) -> dict[str, Any]:
        """The keys whose values may be computed."""
        return self.model_dump(exclude_unset=True, exclude={"any", "that"})

    def walk(self) -> Iterator["Check"]:
        yield self
        for each in self.any or []:
            yield from each.walk()


def _checks(value: Any) -> Any:
    return [{"that": each} if isinstance(each, str) else each for each in listed(value)]


Checks = Annotated[
    list[Check], Field(min_length=1), BeforeValidator(_checks, json_schema_input_type=str | Check | list[Check | str])
]
