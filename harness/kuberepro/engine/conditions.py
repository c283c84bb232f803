"""Checks followed over time. A condition is `true` at a moment, and `holds` once it has been true for long enough."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Self

from kuberepro.engine import checks
from kuberepro.engine.history import Glimpse, History, State
from kuberepro.engine.like import Difference
from kuberepro.engine.sandbox import Sandbox
from kuberepro.engine.sources import Reading, Source
from kuberepro.results.record import Miss
from kuberepro.scenario import expressions
from kuberepro.scenario.check import TARGET, Check

_WATCHED_PAUSE, _POLLED_PAUSE = 0.5, 0.05


class Observer:
    """The reads of several conditions. They share each source, so that one pass shows them all the same thing."""

    def __init__(self, sandbox: Sandbox, extra: dict[str, Any] | None = None) -> None:
        self.sandbox = sandbox
        self._extra = {} if extra is None else extra  # its owner may change it between passes
        self.variables = sandbox.current() | self._extra
        self.now = 0.0  # when the last pass began
        self._sources: dict[tuple[str, str, str], Source] = {}
        self._conditions: list[Condition] = []
        self._history = History()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for source in self._sources.values():
            source.close()

    def follow(self, name: str, wanted: Sequence[Check], *, strict: bool = False) -> "Condition":
        """Under `strict`, a `for` that has begun and is broken gets no second try.

        A `for` runs only while all the checks are true, so that an absence counts from when its twin was seen.
        """
        needs = max(check.for_ for check in wanted)
        self._conditions.append(_Group(self, name, [self._bind(name, check, strict) for check in wanted], needs))
        return self._conditions[-1]

    def _bind(self, name: str, check: Check, strict: bool) -> "Condition":
        if check.any:
            parts = [self._bind(name, each, strict) for each in check.any]
            return _Group(self, name, parts, check.for_, strict, either=True)
        return _Test(self, name, check, strict)

    def source(self, get: str, namespace: str, labels: str) -> Source:
        return self._sources.setdefault((get, namespace, labels), Source(self.sandbox, get, namespace, labels))

    def next_pass(self) -> list[Glimpse]:
        """Reads everything afresh and updates every condition."""
        self.now = time.monotonic()
        self.variables = self.sandbox.current() | self._extra
        for source in self._sources.values():
            source.refresh()
        glimpses = self._history.catch_up(self._sources.values())
        for condition in self._conditions:
            condition.update(glimpses)
        return glimpses

    def pause(self, *deadlines: float) -> float:
        """How long until the next pass, unless a watch wakes us. Watches open here, as most checks never need one."""
        for source in self._sources.values():
            source.watch()
        watched = all(each.watched and each.reliable for each in self._sources.values())
        polled = not watched or any(each.polled for each in self._conditions)
        moments = (*deadlines, *(moment for each in self._conditions for moment in each.deadlines()))
        left = min((moment for moment in moments if moment > self.now), default=math.inf) - time.monotonic()
        return max(min(left, _POLLED_PAUSE if polled else _WATCHED_PAUSE), 0)


class Condition(ABC):
    sources: frozenset[Source]
    polled: bool  # it reads something that changes and has no watch: a log, or a command in the background

    def __init__(self, observer: Observer, name: str, needs: float, strict: bool) -> None:
        self.true = False
        self.possible = False  # true, or false only because something could not be read
        self.needs = needs
        self.since: float | None = None
        self._observer = observer
        self._name = name
        self._strict = strict and needs > 0
        self._spoiled = False
        self._began_at: dict[Source, int] = {}

    @property
    def live(self) -> bool:
        return self.polled or bool(self.sources)

    @property
    def unread(self) -> bool:
        return self.possible and not self.true

    @property
    def holds(self) -> bool:
        return self.since is not None and (not self.needs or self._observer.now >= self.since + self.needs)

    def update(self, glimpses: Sequence[Glimpse]) -> None:
        true, possible = self._evaluate(glimpses)
        if self.since is not None and (not true or any(map(self._lapsed_at, glimpses))):
            self.since, self._began_at, self._spoiled = None, {}, self._strict
        self.true, self.possible = true and not self._spoiled, possible and not self._spoiled
        if self.true and self.since is None:
            self.since = time.monotonic()
            self._began_at = {source: source.reading.revision for source in self.sources}

    def _lapsed_at(self, glimpse: Glimpse) -> bool:
        later = (source for source, revision in self._began_at.items() if revision < glimpse.revision)
        state = {source: glimpse.state[source] for source in later if source in glimpse.state}
        return any(source in state for source in glimpse.changed) and not self.true_in(state)

    def held_at(self, glimpse: Glimpse) -> bool:
        """The state that a watch began with is older than a log or an exit status of now, so those do not join it."""
        news = (source for source in glimpse.changed if glimpse.state[source].from_watch or not self.polled)
        return not self.sources.isdisjoint(news) and self.holds_in(glimpse.state)

    def holds_in(self, state: State) -> bool:
        """One moment cannot make up a `for`."""
        return self.holds if self.needs else self.true_in(state)

    def deadlines(self) -> Iterator[float]:
        if self.since is not None:
            yield self.since + self.needs

    def _too_brief(self, check: str) -> list[Miss]:
        """The miss of a condition that is true, and yet does not hold."""
        actual = "it did not stay true" if self._spoiled else "not yet"
        return [Miss(self._name, check, "", f"true for {self.needs:g} s", actual)]

    @abstractmethod
    def _evaluate(self, glimpses: Sequence[Glimpse]) -> tuple[bool, bool]:
        """Whether it is true, and whether it is possible."""

    @abstractmethod
    def true_in(self, state: State) -> bool:
        """At a moment between the last two passes. A source that the state lacks must be true on both."""

    @abstractmethod
    def found_nothing(self) -> bool:
        """It would be true with no objects and no log at all, and no `for` makes that mean something."""

    @abstractmethod
    def misses(self) -> list[Miss]: ...


class _Group(Condition):
    def __init__(
        self,
        observer: Observer,
        name: str,
        parts: list[Condition],
        needs: float,
        strict: bool = False,
        either: bool = False,
    ) -> None:
        super().__init__(observer, name, needs, strict)
        self._parts = parts
        self._combine = any if either else all
        self.sources = frozenset(source for part in parts for source in part.sources)
        self.polled = any(part.polled for part in parts)

    @property
    def holds(self) -> bool:
        return super().holds and self._combine(part.holds for part in self._parts)

    def deadlines(self) -> Iterator[float]:
        yield from super().deadlines()
        for part in self._parts:
            yield from part.deadlines()

    def _evaluate(self, glimpses: Sequence[Glimpse]) -> tuple[bool, bool]:
        for part in self._parts:
            part.update(glimpses)
        return self._combine(part.true for part in self._parts), self._combine(part.possible for part in self._parts)

    def true_in(self, state: State) -> bool:
        return self._combine(part.true_in(state) for part in self._parts)

    def holds_in(self, state: State) -> bool:
        return self.holds if self.needs else self._combine(part.holds_in(state) for part in self._parts)

    def found_nothing(self) -> bool:
        return not self._strict and all(part.found_nothing() for part in self._parts if part.true)

    def misses(self) -> list[Miss]:
        if self.holds:
            return []
        return [miss for part in self._parts for miss in part.misses()] or self._too_brief("all checks")


class _Test(Condition):
    def __init__(self, observer: Observer, name: str, check: Check, strict: bool) -> None:
        super().__init__(observer, name, check.for_, strict)
        self._check = check
        self._source: Source | None = None
        self._unbound: list[Difference] = []
        self._differences: list[Difference] = []
        self._was_true = False  # on the pass before the last
        sandbox = observer.sandbox
        if check.get:
            try:
                place = {
                    "get": check.get,
                    "namespace": check.namespace or sandbox.namespace,
                    "labels": check.labels or {},
                }
                place = expressions.fill(place, observer.variables, sandbox.scenario.file.namespace)
                if not TARGET.fullmatch(str(place["get"])):
                    raise expressions.ExpressionError(f"'{place['get']}' is not KIND or KIND/NAME")
                labels = ",".join(f"{key}={expressions.as_text(value)}" for key, value in place["labels"].items())
                self._source = observer.source(str(place["get"]), str(place["namespace"]), labels)
                self._check = check.model_copy(update={"get": str(place["get"])})
            except expressions.ExpressionError as error:
                self._unbound = [Difference("", checks.Words("something to get"), checks.Words(error))]
        self.sources = frozenset([self._source] if self._source else [])
        mentioned = {path.partition(".")[0] for path in expressions.field_paths(check.that or "")}
        in_pattern = check.like is not None and (not check.get or any(expressions.find_computed(check.like)))
        self.polled = bool(check.log or mentioned & set(sandbox.running) or (in_pattern and sandbox.running))

    def _differences_in(self, reading: Reading | None) -> list[Difference]:
        return self._unbound or checks.faults_of(self._check, self._observer.sandbox, self._observer.variables, reading)

    def _evaluate(self, glimpses: Sequence[Glimpse]) -> tuple[bool, bool]:
        self._was_true = self.true
        self._differences = self._differences_in(self._source.reading if self._source else None)
        return not self._differences, all(isinstance(each.actual, checks.Unseen) for each in self._differences)

    def true_in(self, state: State) -> bool:
        if not self._source:
            return self.true
        return not self._differences_in(state[self._source]) if self._source in state else self._was_true and self.true

    def found_nothing(self) -> bool:
        if self.needs or not (self._source or self._check.log):
            return False
        if self._source and (self._check.absent or not self._source.reading.items):
            return True
        # `!items.exists(...)` is an absence too. `items.all(...)` says something of the objects that are there.
        return ".all(" not in (self._check.that or "") and not self._differences_in(Reading([]))

    def misses(self) -> list[Miss]:
        label = checks.describe(self._check)
        found = [
            Miss(self._name, label, path, checks.shown(wanted), checks.shown(actual))
            for path, wanted, actual in self._differences
        ]
        return found or ([] if self.holds else self._too_brief(label))
