"""A check bound to what it reads: objects, their past, a log, requests, metrics, or only the results of steps."""

from collections.abc import Callable, Mapping
from typing import Any

from kuberepro.base.errors import Inconclusive
from kuberepro.engine import checks, metric_names
from kuberepro.engine.bookmarks import Recording
from kuberepro.engine.checks import Input, Unseen, Words
from kuberepro.engine.client import Client
from kuberepro.engine.like import Mismatch
from kuberepro.engine.logs import Logs
from kuberepro.engine.readers import Reader, Reading
from kuberepro.engine.traffic import RequestMatcher
from kuberepro.engine.variables import Variables
from kuberepro.judge.conditions import Truth
from kuberepro.kube import metrics
from kuberepro.scenario import expressions
from kuberepro.scenario.check import Check
from kuberepro.scenario.request_filter import RequestFilter

Values = Mapping[str, Any]


class BoundCheck:
    """A check of step results. The subclasses add something to read."""

    reader: Reader | None = None  # set if the states that a watch reports decide it

    def __init__(self, check: Check, variables: Variables) -> None:
        self.check = check
        self.input: Input = None  # what it read on the last pass
        self.differences: list[Mismatch] = []
        self.truth = self.previous_truth = Truth.FALSE
        self._variables = variables
        computed = (source for _, source in expressions.find_computed(check.like))
        mentioned = {word for source in (check.that or "", *computed) for word in expressions.words(source)}
        if not check.reads_items and isinstance(check.like, dict):
            mentioned |= set(check.like)
        self._background = mentioned & variables.background_ids

    @property
    def polled(self) -> bool:
        """Whether it reads something that changes and has no watch, such as a log or a command in the background."""
        return bool(self._background or self.check.log or self.check.requests or self.check.metrics)

    @property
    def can_change(self) -> bool:
        return bool(self.polled or self.check.get)

    def update(self, values: Values) -> None:
        self.input = self._read(values)
        self.differences = self._differences(self.input, values)
        self.previous_truth, self.truth = self.truth, checks.truth_of(self.differences)

    def truth_for(self, read: Input, values: Values) -> Truth:
        return checks.truth_of(self._differences(read, values))

    def is_absence(self, values: Values) -> bool:
        """Whether it is true, and would also be with no objects, an empty log and no output in the background."""
        if self.truth is not Truth.TRUE or not self.can_change:
            return False
        silent = {name: self._variables.silent_results[name] for name in self._background}
        nothing: Input = None
        if self.check.reads_items:
            nothing = Reading([])
        elif self.check.log:
            nothing = ""
        return self.truth_for(nothing, {**values, **silent}) is Truth.TRUE

    def _read(self, values: Values) -> Input:
        return None

    def _differences(self, read: Input, values: Values) -> list[Mismatch]:
        return checks.differences(self.check, read, values, self._variables)


class BrokenCheck(BoundCheck):
    """One whose target could not be computed. It is never true."""

    def __init__(self, check: Check, variables: Variables, error: str) -> None:
        super().__init__(check, variables)
        self._error = error

    def _differences(self, read: Input, values: Values) -> list[Mismatch]:
        return [Mismatch("", Words("something to get"), Words(self._error))]


class ObjectCheck(BoundCheck):
    reader: Reader

    def __init__(self, check: Check, variables: Variables, reader: Reader) -> None:
        super().__init__(check, variables)
        self.reader = reader

    def _read(self, values: Values) -> Input:
        return self.reader.reading


class LogCheck(BoundCheck):
    def __init__(self, check: Check, variables: Variables, logs: Logs) -> None:
        super().__init__(check, variables)
        self._logs = logs

    def _read(self, values: Values) -> Input:
        try:
            return self._logs.read(self.check.log or "", self.check.since)
        except (Inconclusive, OSError) as error:
            return Unseen(error)


class RequestsCheck(BoundCheck):
    def __init__(self, check: Check, variables: Variables, client: Client, since: float) -> None:
        super().__init__(check, variables)
        self._client = client
        self._since = since
        self._matcher: RequestMatcher | None = None

    def _read(self, values: Values) -> Input:
        assert self.check.requests
        try:
            self._matcher = self._matcher or self._new_matcher(self.check.requests)
        except Inconclusive as error:  # also for a misspelt resource, which must not rule an outcome out
            return Reading([], str(error), blind=True)
        return Reading(self._client.subject_requests.items(self._matcher, self._since))

    def _new_matcher(self, wanted: RequestFilter) -> RequestMatcher:
        """Raises Inconclusive for a name that no request can have."""
        matcher, like = self._client.matcher(wanted, self._variables), self._variables.fill(self.check.like)
        resource = like.get("resource") if isinstance(like, dict) else None
        if resource and (plural := self._client.resource(resource).plural) != resource:
            raise Inconclusive(f"in 'like', a request's resource is the plural, '{plural}'")
        if matcher.namespace and self._client.unchecked_api.read(f"/api/v1/namespaces/{matcher.namespace}").code == 404:
            raise Inconclusive(f"there is no namespace {matcher.namespace}")
        return matcher


class MetricsCheck(BoundCheck):
    def __init__(self, check: Check, variables: Variables, read_metrics: Callable[[str], str]) -> None:
        super().__init__(check, variables)
        self._read_metrics = read_metrics
        self._prefixes = metric_names.needed_by(check)

    def _read(self, values: Values) -> Input:
        try:
            return Reading(metrics.samples(self._read_metrics(self.check.metrics or ""), self._prefixes))
        except Inconclusive as error:
            return Reading([], str(error), blind=True)


class PastCheck(BoundCheck):
    """`ever` or `always`. It reads as the first state that settles the question, or else as the current one."""

    def __init__(self, check: Check, variables: Variables, recording: Recording) -> None:
        super().__init__(check, variables)
        self._recording = recording
        self._searched = 0
        self._found: Reading | None = None

    def _read(self, values: Values) -> Input:
        recording = self._recording
        recording.update()
        settles = Truth.TRUE if self.check.ever else Truth.FALSE
        if self.polled:  # the same state may give another answer now
            self._searched, self._found = 0, None
        if not self._found:
            states = [*recording.states[self._searched :], recording.reader.reading]
            self._searched = len(recording.states)
            self._found = next((each for each in states if self.truth_for(each, values) is settles), None)
        if self._found or recording.complete:
            return self._found or recording.reader.reading
        return Reading([], f"not every state since step '{self.check.looks_back_to}' is known", blind=True)
