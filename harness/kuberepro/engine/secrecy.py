"""Decides which of an attempt's texts may have carried a Secret's value.

A program can print a value in any encoding, so searching for the value is not enough. Of such a text, only the words
that are known to be harmless are stored.
"""

import base64
import gzip
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles
from kuberepro.base.redaction import Redactor
from kuberepro.base.vocabulary import Vocabulary
from kuberepro.engine.tenants import Tenant
from kuberepro.kube.paths import READS, Target
from kuberepro.results.record import StepRecord
from kuberepro.scenario import expressions, manifests
from kuberepro.scenario.scenario import Scenario
from kuberepro.scenario.step import Step

_MAKES_A_SECRET = re.compile(
    rb"""kind\W{1,8}(Secret(List)?\b|\{\{)|secretGenerator|kubernetes_secret|create\W+secret\b""", re.IGNORECASE
)
_VALUE_ARGUMENT = re.compile(r"""(?:--set[\w-]*|--from-literal|-var)[= ]+["']?[\w.\[\]-]+=([^\s"']{4,})""")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{8,4096}={0,2}")
_LARGEST_FILE = 16 * 2**20


@dataclass
class _StepRun:
    step: Step
    record: StepRecord
    first_request: int  # positions in the tenant's list of sensitive requests
    last_request: int | None = None  # None for as long as it may be running


@dataclass(frozen=True)
class SensitiveTexts:
    """What may have carried a value."""

    steps: list[StepRecord]
    names: set[str]  # under which expressions see those steps' results
    logs: set[str]  # by name
    vocabulary: Vocabulary
    skip_may_quote_a_step: bool

    def __bool__(self) -> bool:
        return bool(self.steps or self.logs)


class Secrecy:
    def __init__(self, scenario: Scenario, tenant: Tenant, redactor: Redactor) -> None:
        self.knows_own_secrets = True  # false if some in its namespace may have come and gone unseen
        self.subject_is_unseen = False  # a controller in the cluster, whose requests we do not see
        self._scenario = scenario
        self._tenant = tenant
        self._redactor = redactor
        self._runs: list[_StepRun] = []

    def step_begins(self, step: Step, record: StepRecord) -> None:
        self._runs.append(_StepRun(step, record, len(self._tenant.sensitive_requests)))

    def step_ends(self) -> None:
        if not self._runs[-1].step.outlasts_its_turn:
            self._runs[-1].last_request = len(self._tenant.sensitive_requests)

    def learn_from_text(self, text: str) -> None:
        """Learns the values of the Secrets in a command's input or output, which may never reach the cluster."""
        for part in re.split(r"^---.*$", text, flags=re.MULTILINE) if "Secret" in text else ():
            with suppress(BadFiles):
                self._redactor.learn(documents.parse(part.encode(errors="replace"), Path("output")))

    def learn_from_arguments(self, argv: list[str]) -> None:
        """Learns the values in a command line about a Secret, also one that a shell is given."""
        if not any("secret" in word.lower() for word in argv):
            return
        for before, word in pairwise(argv):
            if before == "--from-literal" or word.startswith("--from-literal="):
                self._redactor.learn_secret_value(word.removeprefix("--from-literal=").partition("=")[2])
            elif before == "-c":
                with suppress(ValueError):
                    self.learn_from_arguments(shlex.split(word))
            elif "data" in word.lower():
                self._redactor.learn_sent(re.sub(r"^(-p|--patch)=?", "", word).encode(errors="replace"))

    def sensitive_texts(self, subject_log: str | None) -> SensitiveTexts:
        """Works out what to withhold, once the attempt is over. `subject_log` is that of a real controller."""
        scenario = self._scenario
        self._redactor.learn([scenario.footprint, list(scenario.parsed.values())])
        commands = [run for run in self._runs if run.step.command]
        # A command that has had a value can leave it in a file, for any other to print.
        in_files = bool(commands) and (self._files_define_a_secret or any(map(self._handled_a_secret, commands)))
        sources: set[str] = set()  # the results that hold a value
        exposed: list[_StepRun] = []
        for run in self._runs:
            given = run.step.inputs()
            was_given = any(sources & expressions.words(source) for _, source in expressions.find_computed(given))
            is_command = run in commands
            in_files |= was_given and is_command
            reads_a_pod = any(
                each.resource != "secrets" and each.subresource != "token" for _, each in self._requests(run)
            )
            if was_given or (
                (reads_a_pod or run.step.has_free_form_output)
                and (self._handled_a_secret(run) or (in_files and run.step.may_read_files))
            ):
                exposed.append(run)
            if run.step.id and (run in exposed or self._requests(run)):
                sources.add(run.step.id)
        for run in exposed:
            self._learn_likely_values(run.record)
        log_is_exposed = subject_log is not None and (
            (self.subject_is_unseen and self._redactor.has_values)
            or any(map(self._may_carry_a_value, self._tenant.sensitive_requests))
            or _mentions_a_secret(subject_log)
        )
        names = {run.step.id for run in exposed if run.step.id}
        logs = {scenario.subject.name} if log_is_exposed else set()
        if any(map(self._may_carry_a_value, self._tenant.sensitive_requests)):
            logs |= scenario.pod_logs
        may_quote = any(run.step.otherwise for run in self._runs)
        return SensitiveTexts([run.record for run in exposed], names, logs, self._vocabulary(), may_quote)

    def _requests(self, run: _StepRun) -> list[tuple[str, Target]]:
        return self._tenant.sensitive_requests[run.first_request : run.last_request]

    def _handled_a_secret(self, run: _StepRun) -> bool:
        stdin = str(run.step.inputs().get("stdin", ""))
        return any(map(self._may_carry_a_value, self._requests(run))) or _mentions_a_secret(run.record.detail + stdin)

    def _may_carry_a_value(self, request: tuple[str, Target]) -> bool:
        """We know the Secrets of the case's own namespace, so a request there carries nothing if it has none."""
        method, target = request
        if target.namespace != self._tenant.namespace or target.subresource == "token" or not self.knows_own_secrets:
            return True
        if self._redactor.has_values or (method in READS and self._redactor.has_tokens):
            return True
        return self._files_define_a_secret  # Helm's record of a release holds even what the server has refused

    @cached_property
    def _files_define_a_secret(self) -> bool:
        for file in (each for each in self._scenario.contents if each != self._scenario.path):
            try:
                with gzip.open(file) if file.suffix in (".tgz", ".gz") else file.open("rb") as stream:
                    content = stream.read(_LARGEST_FILE)
            except (OSError, EOFError):
                return True
            if len(content) == _LARGEST_FILE or _MAKES_A_SECRET.search(content):
                return True
        return False

    def _learn_likely_values(self, record: StepRecord) -> None:
        """A value that was only rendered may also stand elsewhere in the result, as in the step's arguments."""
        for argument in _VALUE_ARGUMENT.findall(record.detail.partition("\n")[0]):
            self._redactor.learn_value(argument)
        for token in list(dict.fromkeys(_BASE64.findall(record.detail[:100_000])))[:200]:
            with suppress(ValueError):
                if (decoded := base64.b64decode(token, validate=True).decode("ascii")).isprintable():
                    self._redactor.learn_value(decoded)

    def _vocabulary(self) -> Vocabulary:
        scenario = self._scenario
        texts = [self._tenant.namespace, scenario.subject.name, *(file.name for file in scenario.contents)]
        texts += [f"{run.record.name} {run.step.id} {run.step.command}" for run in self._runs]
        texts += [f"{each['kind']} {manifests.name_of(each)}" for each in scenario.footprint]
        texts += [f"{check.get} {check.that}" for check in scenario.file.checks()]
        return Vocabulary(map(self._redactor.text, texts))


def _mentions_a_secret(text: str) -> bool:
    return bool(_MAKES_A_SECRET.search(text.encode(errors="replace")))
