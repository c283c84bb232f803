"""What every kind of step has, and what the rest of kuberepro may ask of one. The kinds are in `steps`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

from kuberepro.kube.capabilities import Capability
from kuberepro.scenario.ability import Ability
from kuberepro.scenario.check import Check
from kuberepro.scenario.fields import Duration, FileModel, Location, Text
from kuberepro.scenario.subject import Subject

ParsedFiles = Mapping[str, Any]  # the documents in each file that a scenario names


class NamedFile(NamedTuple):
    where: Location  # in the step
    name: str
    holds: Literal["manifests", "a patch", "files", "anything"]


class Patched(NamedTuple):
    target: dict[str, Any] | str  # a manifest, or the name of a kind
    subresource: str


class Step(FileModel):
    """A step has the key of exactly one kind, that kind's options, and any of these."""

    key: ClassVar[str]  # the key that makes a step one of this kind
    result_fields: ClassVar[tuple[str, ...]] = ()  # beside `skipped`
    own_variables: ClassVar[tuple[str, ...]] = ()  # what its computed values see, beside the scenario's variables

    name: str | None = None
    """What to call the step in reports."""
    id: str | None = None
    """The name under which later expressions see the step's result, and by which checks look back to it."""
    when: Text | None = None
    """A CEL expression. If it is `false`, the step is left out."""
    otherwise: Literal["skip"] | None = None
    """If the step fails, the case is skipped instead of inconclusive, except on a `proof` build."""
    timeout: Duration | None = None
    """Replaces the scenario's `timeout` for this step."""

    @property
    def title(self) -> str:
        """What reports call the step if it has no name."""
        return f"{self.key} {getattr(self, self.key)}"

    @property
    def expected_seconds(self) -> float:
        """A guess at how long it takes, so that long cases can start first."""
        return 0

    @property
    def needs(self) -> frozenset[Capability]:
        """What the cluster must be able to do for it. A case whose step needs anything gets a cluster to itself."""
        return frozenset()

    @property
    def subject_needs(self) -> frozenset[Ability]:
        """What the driver of the subject must allow."""
        return frozenset()

    @property
    def other_build(self) -> str | None:
        """A build of the subject that it runs in place of the one under test, as it is written."""
        return None

    def problems(self, subject: Subject, earlier: Mapping[str, "Step"]) -> Iterator[tuple[Location, str]]:
        """How it does not fit the subject, or the earlier steps, which are given by id."""
        return iter(())

    @property
    def check_lists(self) -> dict[str, list[Check]]:
        """Its checks, by the key that they are under."""
        return {}

    def checks(self) -> Iterator[Check]:
        return (each for checks in self.check_lists.values() for check in checks for each in check.walk())

    def inputs(self) -> dict[str, Any]:
        """Its keys and their values, without its checks."""
        return self.model_dump(by_alias=True, exclude_unset=True, exclude=set(self.check_lists))

    def named_files(self, folder: Path) -> Iterator[NamedFile]:
        """The files that it reads, which must exist, as paths from the scenario's folder."""
        return iter(())

    @property
    def paths_upwards(self) -> list[str]:
        """What may be paths to files outside the scenario's folder. Those that exist are copied for the case."""
        return []

    def inline_manifests(self) -> Iterator[tuple[Location, Any]]:
        """The objects that are written out in the step."""
        return iter(())

    def creates(self, files: ParsedFiles) -> list[Any]:
        """The objects that it may create, as far as that can be told before it runs."""
        return []

    def patches(self, files: ParsedFiles) -> list[Patched]:
        """What it needs the right to patch."""
        return []

    @property
    def command(self) -> list[str]:
        """The program that it starts, with its arguments as they are written. Empty if it starts none."""
        return []

    @property
    def tools(self) -> tuple[str, ...]:
        """The programs that must come from a subject file, if there is one of their name."""
        return ()

    @property
    def outlasts_its_turn(self) -> bool:
        """Whether what it starts goes on during later steps."""
        return False

    @property
    def sees_every_kind(self) -> bool:
        """Whether discovery or OpenAPI could show it the CRDs of other cases."""
        return False

    @property
    def may_read_files(self) -> bool:
        """Whether it could show what an earlier command has left in a file."""
        return True

    @property
    def has_free_form_output(self) -> bool:
        """Whether its output may hold a Secret's value in a form in which we would not find it."""
        return bool(self.command)
