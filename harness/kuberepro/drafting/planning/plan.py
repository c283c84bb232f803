"""The steps and the files of a draft."""

import posixpath
import re
import shlex
from collections import Counter
from dataclasses import dataclass
from typing import Any

from kuberepro.base.locations import SCENARIO_FILES
from kuberepro.drafting import output
from kuberepro.drafting.findings import Found, Manifest, Note, ShownFile
from kuberepro.drafting.planning import inputs, namespaces, needs, objects
from kuberepro.drafting.planning.calls import Argument, Call, tool_of
from kuberepro.drafting.planning.folder import REVISIONS
from kuberepro.drafting.planning.replay import Replay, Replayed
from kuberepro.drafting.planning.selection import Held, Pause
from kuberepro.drafting.reading.file_texts import trees_of
from kuberepro.drafting.report import Report
from kuberepro.scenario.expressions import inert, reserved
from kuberepro.scenario.manifests import SENT_FIRST

_OWN_NAMESPACE = "(( ns ))"
_PAUSE = "1s"  # a person types slowly enough for the controllers to act between two commands


@dataclass
class Step:
    keys: dict[str, Any]
    id: str = ""  # empty for one that only prepares, whose result tells nothing
    writes: bool = False


@dataclass(frozen=True)
class Plan:
    subject: str
    namespace: str | None
    apis: list[str]  # those that neither Kubernetes nor the report defines
    runs_pods: bool
    uses_cluster: bool
    items: list[Step | Held]
    files: dict[str, str]
    repairs: list[Note]
    left_out: list[Note]

    @property
    def steps(self) -> list[Step]:
        """Those whose results can be compared."""
        return [each for each in self.items if isinstance(each, Step) and each.id]

    @property
    def runs_its_subject(self) -> bool:
        """Whether there are steps and, if the subject is a tool that we ship, commands among them."""
        has_commands = any("create" not in step.keys for step in self.steps)
        return has_commands if tool_of(self.subject.partition("-")[0]) else bool(self.steps)


def plan(report: Report, subject: str | None = None) -> Plan:
    return _Planner(report, subject).plan()


class _Planner:
    def __init__(self, report: Report, subject: str | None) -> None:
        self._report = report
        self._replay = replay = Replay(report, subject)
        self._namespaces = namespaces.plan(replay)
        self._calls = [each.call for each in replay.calls]
        self._subject = subject or needs.subject(report, self._calls)
        self._repairs = [*replay.repairs, *self._namespaces.notes]
        self._items: list[Step | Held] = []
        self._ids: Counter[str] = Counter()
        self._names: Counter[str] = Counter()  # how often each file name has been taken again
        self._revisions = 0
        self._needs_pause = False
        # `helm create` would overwrite the files of its chart, so those are put in place after it.
        made = tuple(f"{chart}/" for chart in replay.inputs.made)
        self._in_place = {
            path: versions[0] for path, versions in replay.folder.versions.items() if not path.startswith(made)
        }
        self._files = {path: file.text for path, file in self._in_place.items()}
        online = [each for each in replay.calls if each.call.reaches_cluster]
        self._sent = [each.manifest for each in replay.objects]
        self._sent += [one for each in online for file in replay.files_of(each) for one in inputs.manifests_in(file)]
        self._sent = [each for each in self._sent if not each["apiVersion"].startswith("kustomize.config")]
        self._has_controllers = needs.makes_pods(self._calls, self._sent) or bool(objects.foreign_apis(self._sent))

    def plan(self) -> Plan:
        if name := self._namespaces.works_in:
            self._items.append(Step({"run": f"kubectl config set-context --current --namespace={name}"}))
        for action in self._in_order():
            if isinstance(action, Found):
                self._add_object(action)
            elif isinstance(action, Replayed):
                self._add_call(action)
            elif isinstance(action, Pause):
                self._items.append(Step({"sleep": f"{action.seconds}s"}))
                self._needs_pause = False
            else:
                self._items.append(action)
        self._number_ids()
        replay, used = self._replay, self._replay.used_lines
        return Plan(
            subject=self._subject,
            namespace=self._namespaces.alias,
            apis=objects.foreign_apis(self._sent),
            runs_pods=needs.runs_pods(self._report, self._calls, self._sent),
            uses_cluster=bool(replay.objects) or any(each.reaches_cluster for each in self._calls),
            items=self._items,
            files=self._files,
            repairs=sorted({*self._report.repairs, *self._repairs}),
            left_out=sorted(
                {
                    *(each for each in self._report.left_out if each.line not in used or "seems cut" in each.text),
                    *replay.left_out,
                    *(each.note for each in replay.held),
                    *self._unread_files(used),
                }
            ),
        )

    def _unread_files(self, used: set[int]) -> list[Note]:
        folder = self._replay.folder
        told = used | {each.line for each in self._report.objects} | {each.line for each in self._report.left_out}
        unread = [(path, file) for path, versions in folder.versions.items() for file in versions]
        unread += [("a block with no name", file) for file in folder.unnamed]
        return [
            Note(file.line, f"{path}: no step reads it")
            for path, file in unread
            if file.line and told.isdisjoint(file.lines)
        ]

    def _in_order(self) -> list[Found | Replayed | Pause | Held]:
        """The report's order. But what other objects need goes first, and so does what is shown after the fact."""
        replay = self._replay
        last_call = max((each.line for each in self._calls if not each.writes), default=None)
        last_call = last_call if last_call and last_call >= self._calls[-1].line else None
        timed: list[tuple[int, Found | Replayed | Pause | Held]] = [(-1, each) for each in self._namespaces.added]
        for found in replay.objects:
            is_afterthought = found.line in self._report.printed_lines or (last_call and found.line > last_call)
            timed.append((-1 if found.kind in SENT_FIRST else 0 if is_afterthought else found.line, found))
        timed += [(each.call.line, each) for each in replay.calls]
        timed += [(each.line, each) for each in replay.held]
        timed += [(each.line, each) for each in replay.pauses]
        return [action for _, action in sorted(timed, key=lambda pair: pair[0])]

    def _new_file(self, stem: str, text: str, suffix: str = ".yaml") -> str:
        name = f"{stem}{suffix}"
        while name in self._files or name in self._replay.folder.versions or name in SCENARIO_FILES:
            self._names[stem] += 1
            name = f"{stem}.{self._names[stem] + 1}{suffix}"
        self._files[name] = text
        return name

    def _add_step(self, word: str, keys: dict[str, Any], *, writes: bool = False) -> None:
        self._items.append(Step(keys, word, writes))
        self._ids[word] += 1

    def _add_object(self, found: Found) -> None:
        manifest = inert(found.manifest)
        if manifest != found.manifest:
            self._repairs.append(
                Note(found.line, f"wrote a (( ... )) value in {found.label} as a constant, so it stays text")
            )
        if self._namespaces.works_in and not found.namespace and found.kind not in SENT_FIRST:
            manifest["metadata"] = (
                found.metadata | manifest.get("metadata", {}) | {"namespace": self._namespaces.works_in}
            )
        shown = (path for path, file in self._in_place.items() if found.line in file.lines)
        name = next((path for path in shown if trees_of(self._files[path]) == [manifest]), None)
        name = name or self._new_file(objects.file_stem(found.manifest), output.dump(manifest))
        self._add_step(objects.word_for(found.kind), {"create": name}, writes=True)
        self._needs_pause = self._has_controllers

    def _add_call(self, replayed: Replayed) -> None:
        call, alias = replayed.call, self._namespaces.alias
        if alias and namespaces.created_by(call) == alias:
            self._repairs.append(
                Note(call.line, f"left out the creation of {alias}, which is the case's own namespace")
            )
            return
        if call.verb == ("new-project",):  # only OpenShift has projects
            call = Call(call.line, "kubectl", ("create", "namespace"), call.positional[:1])
        if self._needs_pause and call.reaches_cluster:
            self._items.append(Step({"sleep": _PAUSE}))
        self._needs_pause = call.writes and self._has_controllers
        keys = self._hand_over_files(replayed, call)
        if call.verb == ("process",):
            self._add_step("process", _process_keys(call))
            return
        words = inert(call.words)
        if call.needs_namespace and alias:
            words = _in_own_namespace(words, alias)
        is_plain = not any("((" in word or "\n" in word for word in words)
        keys = {"run": shlex.join(words) if is_plain else output.OnOneLine(words)} | keys
        if call.runs_in_folder and call.folder != ".":
            keys["dir"] = call.folder
        if call.tool == "terraform":
            keys["timeout"] = "2m"
        self._add_step(call.verb[0].replace("-", "_"), keys, writes=call.writes)

    def _hand_over_files(self, replayed: Replayed, call: Call) -> dict[str, Any]:
        """Makes sure that the call finds the right version of each file. Gives the step's `stdin`, if it needs one."""
        alias, folder = self._namespaces.alias, self._replay.folder
        if call.takes_earlier_output:
            return {"stdin": "(( process.stdout ))"}
        sent = [one for file in self._replay.files_of(replayed) for one in inputs.manifests_in(file)]
        if alias and call.needs_namespace and namespaces.reads_manifests(call) and _has_namespace(sent, alias):
            # Only what stands in a step can have its namespace replaced.
            at = call.arguments.index(call.flagged("-f", "--filename")[0])
            call.arguments = [each for each in call.arguments if each.flag not in ("-f", "--filename")]
            call.arguments.insert(at, Argument("-f", "-"))
            sent = [each if not _is_namespace(each, alias) else _renamed(each) for each in map(inert, sent)]
            return {"stdin": sent[0] if len(sent) == 1 else {"apiVersion": "v1", "kind": "List", "items": sent}}
        stale = {path for path in replayed.reads if self._in_place.get(path) is not folder.at(path, call.line)}
        for argument in (
            each for each in call.arguments if each.is_path and each.flag in ("-f", "--filename", "--values")
        ):
            if argument.value == "-" and call.stdin:
                argument.value = self._new_file(objects.file_stem(sent[0]) if sent else "input", call.stdin.text)
            elif argument.value in stale and call.tool != "helm":
                stale.remove(argument.value)
                stem, suffix = posixpath.splitext(argument.value)
                argument.value = self._new_file(stem, folder.at(argument.value, call.line).text, suffix)
        if stale:
            self._copy_into_place({path: folder.at(path, call.line) for path in sorted(stale)})
        return {}

    def _copy_into_place(self, files: dict[str, ShownFile]) -> None:
        self._revisions += 1
        source = f"{REVISIONS}/{self._revisions}"
        self._files |= {f"{source}/{path}": file.text for path, file in files.items()}
        self._in_place |= files
        self._items.append(Step({"copy": source}))

    def _number_ids(self) -> None:
        seen: Counter[str] = Counter()
        last_process = ""
        for step in (each for each in self._items if isinstance(each, Step) and each.id):
            word = step.id
            seen[word] += 1
            step.id = f"{word}_{seen[word]}" if self._ids[word] > 1 or reserved(word) else word
            last_process = step.id if word == "process" else last_process
            if step.keys.get("stdin") == "(( process.stdout ))":
                step.keys["stdin"] = f"(( {last_process}.stdout ))"


def _process_keys(call: Call) -> dict[str, Any]:
    pairs = [(each.value or "").partition("=") for each in (*call.flagged("-p", "--param"), *call.positional)]
    parameters = {name: inert(value) for name, equals, value in pairs if equals and re.fullmatch(r"\w+", name)}
    return {"process": call.flagged("-f", "--filename")[0].value} | ({"parameters": parameters} if parameters else {})


def _in_own_namespace(words: list[str], alias: str) -> list[str]:
    changed = []
    for before, word in zip(["", *words], words, strict=False):
        if word == f"--namespace={alias}":
            changed += ["--namespace", _OWN_NAMESPACE]
        else:
            changed.append(_OWN_NAMESPACE if (before, word) == ("-n", alias) else word)
    return changed


def _is_namespace(manifest: Manifest, name: str) -> bool:
    return (manifest["kind"], Found(0, manifest).name) == ("Namespace", name)


def _has_namespace(sent: list[Manifest], name: str) -> bool:
    return namespaces.mentions(sent, name) or any(_is_namespace(each, name) for each in sent)


def _renamed(namespace: Manifest) -> Manifest:
    return namespace | {"metadata": namespace["metadata"] | {"name": _OWN_NAMESPACE}}
