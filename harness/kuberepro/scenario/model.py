"""scenario.yaml. The JSON Schema and the reference in the docs are generated from this model and its parts."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator

from kuberepro.base import scalars, versions
from kuberepro.kube.components import Program
from kuberepro.scenario.check import Check, Checks
from kuberepro.scenario.fields import Duration, FileModel, Ranges, Text, Texts, VersionText
from kuberepro.scenario.known import Known
from kuberepro.scenario.step import Step

# Below these keys, scalars are read as kubectl reads them. Everywhere else they stay as written.
PAYLOAD_KEYS = frozenset({"create", "apply", "delete", "with", "like", "body", "stdin"})
STEP_LISTS = ("steps", "cleanup")
TO_FILL_IN = "TODO"  # begins each value that a draft leaves to the user


class Requires(FileModel):
    """What the scenario needs. Where it is unmet, the case is skipped with the reason."""

    kubernetes: Ranges = []
    """A version range for the server, or a list of which one must match."""
    apis: Texts = []
    """APIs that must be served: `GROUP`, `GROUP/VERSION`, `GROUP/VERSION/Kind` or `PLURAL.GROUP`."""
    tools: dict[str, VersionText] = {}
    """Tools to put on PATH, each with its version."""
    pods: bool = False
    """Pods must really run, which needs a kubelet."""
    real_subject: bool = False
    """No stand-in of the subject models this bug, so only real builds may run."""
    no_kubelet: bool = False
    """The scenario writes what a kubelet would, such as a Pod's status, so none may be running."""


def _flags(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return {name: text or "true" for name, _, text in (str(flag).partition("=") for flag in value)}


Flags = Annotated[dict[str, Text], BeforeValidator(_flags, json_schema_input_type=dict[str, Text] | list[str])]


def _by_component(value: Any) -> Any:
    flat = isinstance(value, dict) and not any(isinstance(each, dict | list) for each in value.values())
    return {"kube-apiserver": value} if value and (flat or isinstance(value, list)) else value or {}


FlagsByProgram = Annotated[
    dict[Program, Flags], BeforeValidator(_by_component, json_schema_input_type=dict[Program, Flags] | Flags)
]


class ClusterNeeds(FileModel):
    """How the cluster is set up. Cases with equal needs may share one."""

    nodes: int = Field(default=0, ge=0, le=100)
    """How many nodes. Without a kubelet they are simulated, and only this case's pods land on them."""
    feature_gates: dict[str, Text] = {}
    """Each gate is `true`, `false`, or the range of versions on which to turn it on."""
    flags: FlagsByProgram = {}
    """Flags by component, each as a map or a list of `--name=value`. With no component, they are the API server's."""
    exclusive: bool = False
    """The case gets a cluster to itself, and runs on one that we did not start only under `--throwaway-cluster`."""
    start: Text | None = None
    """Starts at this version, or at the `previous` minor, for an `upgrade: tested` step to leave."""

    @field_validator("feature_gates")
    @classmethod
    def _gates_are_ranges(cls, gates: dict[str, str]) -> dict[str, str]:
        switches = {name: scalars.resolve(value) for name, value in gates.items()}
        for name, value in switches.items():
            if not isinstance(value, bool):
                versions.Range.parse(gates[name])
        return gates | {name: str(value).lower() for name, value in switches.items() if isinstance(value, bool)}

    @field_validator("start")
    @classmethod
    def _start_is_a_version(cls, start: str | None) -> str | None:
        if start not in (None, "previous"):
            versions.parse(start)
        return start


class ControllerSettings(FileModel):
    """How this scenario runs its subject, if that is a controller."""

    start: Text | None = None
    """`manual` leaves the start to a step. A version or another build runs first, until a step starts `tested`."""
    args: Texts = []
    """Arguments to add to the command of each of its processes."""
    env: dict[str, Text] = {}
    """Environment variables to add."""

    @property
    def is_manual(self) -> bool:
        return self.start == "manual"

    @property
    def first_build(self) -> str | None:
        """The build that runs before the one under test, as it is written."""
        return None if self.start in ("manual", "tested") else self.start


class ScenarioFile(FileModel):
    """One bug report: how to reproduce it, and how to recognise each outcome."""

    title: Text
    """The symptom, in one line."""
    description: Text = ""
    """The story, for readers."""
    workaround: Text = ""
    """What to do until there is a fix."""
    links: Texts = []
    """The report, and the fix."""
    tags: Texts = []
    """For selection with `--tag`."""
    subject: str = "kubernetes"
    """What the bug is in: `kubernetes`, `manifest`, or the name of a subject file."""
    proof: dict[str, str] = {}
    """The builds that run by default, and the outcome that each must show."""
    open: bool = False
    """No fix exists yet. `prove` then accepts the buggy side alone, and reports the bug as reproduced."""
    known: dict[str, Known] = {}
    """For each outcome, the ranges of the subject's versions that must show it."""
    requires: Requires = Field(default_factory=Requires)
    """What the scenario needs."""
    cluster: ClusterNeeds = Field(default_factory=ClusterNeeds)
    """How the cluster is set up."""
    controller: ControllerSettings = Field(default_factory=ControllerSettings)
    """How this scenario runs its controller."""
    namespace: str | None = None
    """The namespace's name in the report. `namespace` fields with this value get the case's own."""
    timeout: Duration = Field(30, gt=0)
    """The limit for each step, and for the verdict."""
    settle: Duration = 1
    """How long `fixed` must keep holding. `prove` and `verify` take at least 10 s."""
    repeat: int = Field(1, ge=1, le=1000)
    """The least number of attempts under `prove` and `verify`, which have minimums of their own."""
    matrix: dict[str, list[Any]] | list[dict[str, Any]] = {}
    """One case for each combination of these lists, or for each map in a list. Expressions see `matrix.NAME`."""
    steps: list[Step] = []
    """The reproduction, in order."""
    outcomes: dict[str, Checks]
    """Named sets of checks. `buggy` and `fixed` are required; any other counts as not fixed."""
    cleanup: list[Step] = []
    """Steps that run after the verdict, whatever it was. If one fails, that is reported, and the verdict stands."""

    @property
    def all_steps(self) -> list[Step]:
        return [*self.steps, *self.cleanup]

    def placed_steps(self) -> Iterator[tuple[tuple[str, int], Step]]:
        """Each step, those of `cleanup` too, with its place in the file."""
        for section in STEP_LISTS:
            yield from (((section, index), step) for index, step in enumerate(getattr(self, section)))

    def checks(self) -> Iterator[Check]:
        yield from (each for outcome in self.outcomes.values() for check in outcome for each in check.walk())
        yield from (each for step in self.all_steps for each in step.checks())
