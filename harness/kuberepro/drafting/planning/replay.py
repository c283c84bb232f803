"""What the reporter did, in order: the calls that can be replayed, the files that each reads, and other objects."""

import posixpath
import re
from dataclasses import dataclass, replace

from kuberepro.drafting import output
from kuberepro.drafting.findings import Found, Note, Section, ShownFile
from kuberepro.drafting.planning import charts, inputs, kustomize, objects, selection, terraform
from kuberepro.drafting.planning.calls import KUBECTL_LIKE, Argument, Call, NotLive
from kuberepro.drafting.planning.folder import Folder, inside, why_not_written
from kuberepro.drafting.planning.reach import Reach
from kuberepro.drafting.report import Report
from kuberepro.scenario.manifests import SENT_FIRST


@dataclass
class Replayed:
    call: Call
    reads: list[str]


class Replay:
    """`subject` is the one that the user has named, if any."""

    def __init__(self, report: Report, subject: str | None) -> None:
        self.folder = Folder()
        self.calls: list[Replayed] = []
        self.repairs: list[Note] = []
        self._report = report
        self._subject = subject
        self._selection = selection.select(report)
        self.held, self.left_out = self._selection.held, self._selection.unused
        self.pauses = self._selection.pauses
        self._ignored = selection.ignored_sections(report)

        self._gather_files()
        modules = terraform.arrange(self.folder, self.repairs)
        kustomize.arrange(self.folder, self.repairs)
        typed = [call for _, call in self._selection.calls]
        is_about_helm = subject == "helm" or (
            not subject and not typed and bool(re.search(r"(?i)\bhelm\b", report.title))
        )
        chart = charts.arrange(self.folder, typed, self.repairs, is_about_helm=is_about_helm)
        self._reach = Reach(report, typed)
        self.inputs = inputs.Inputs(self.folder, chart, self._reach, self.repairs)
        self._put_reproduction_first()
        for command, call in self._selection.calls:
            try:
                self._add(call)
            except NotLive as why:
                selection.hold(self._selection, command, str(why))
        self._add_implied_calls(chart, modules)
        self._find_revisions()
        self.objects = self._loose_objects()
        self._add_calls_for_objects()
        self._repeat_after_revisions()

    def files_of(self, replayed: Replayed) -> list[ShownFile]:
        """The versions of the files that the call reads, and its standard input."""
        call = replayed.call
        return [*(self.folder.at(path, call.line) for path in replayed.reads), *filter(None, [call.stdin])]

    @property
    def used_lines(self) -> set[int]:
        """The lines of the calls, and of the files that they read."""
        files = {id(file): file for each in self.calls for file in self.files_of(each)}
        typed = {command.line: command for command, _ in self._selection.calls}
        commands = [typed[each.call.line] for each in self.calls if each.call.line in typed]
        lines = {line for each in commands for line in range(each.line, max(each.output.start, each.line + 1))}
        return lines | {line for file in files.values() for line in file.lines}

    def _is_ignored(self, line: int) -> bool:
        return self._report.section_at(line) in self._ignored

    def _gather_files(self) -> None:
        for shown in self._report.files:
            file = replace(shown)
            path = inside(".", file.path) if file.path else None
            reason = "it is in a reply or a workaround" if self._is_ignored(file.line) else file.flaw
            if "kind: Config\n" in file.text:
                reason = "it is a kubeconfig"
            if file.path and (reason := reason or why_not_written(path)):
                self.left_out.append(Note(file.named_at, f"{file.path:.100}: {reason}"))
            elif path:
                self.folder.add(path, file)
            elif not reason:
                self.folder.unnamed.append(file)
        # What a server has printed is of use only as the objects that were taken from it.
        for file in self.folder.unnamed:
            own = [each.manifest for each in self._report.objects if each.line in file.lines]
            if own and ("resourceVersion" in file.text or not inputs.manifests_in(file)):
                file.text = "---\n".join(map(output.dump, own))

    def _put_reproduction_first(self) -> None:
        """A report often shows the failing command before the section that says how to get there."""
        report = self._report
        own = [line for line in report.lines_of_files_and_commands if report.section_at(line) == Section.REPRODUCTION]
        if not own:
            return
        steps = {command.text for command, _ in self._selection.calls if command.section == Section.REPRODUCTION}
        early = [(command, call) for command, call in self._selection.calls if command.line < min(own)]
        if any(call.writes and command.text not in steps for command, call in early[:-1]):
            return  # the story begins there
        for command, call in early:
            self._selection.calls.remove((command, call))
            if command.text not in steps:
                self._selection.calls.append((command, replace(call, line=max(own) + 1)))
        self._selection.calls.sort(key=lambda pair: pair[1].line)

    def _add(self, call: Call) -> None:
        if call.takes_earlier_output and not (self.calls and self.calls[-1].call.line == call.line):
            raise NotLive("the command before the pipe cannot be run")
        # The Kustomize in kubectl and the program of that name can stand in for each other.
        if (call.tool, call.verb, self._subject) == ("kustomize", ("build",), "kubectl"):
            call.tool, call.verb = "kubectl", ("kustomize",)
        elif (call.verb, self._subject) == (("kustomize",), "kustomize"):
            call.tool, call.verb = "kustomize", ("build",)
        if call.tool == "terraform" and call.verb[0] in ("apply", "destroy") and "auto-approve" not in str(call.words):
            call.arguments.append(Argument("-auto-approve", None))
        self.calls.append(Replayed(call, self.inputs.resolve(call)))

    def _add_untyped(self, call: Call, line: int, repair: str) -> None:
        """Adds a call that the reporter has not typed, or holds it for review. `repair` may name its `{command}`."""
        try:
            self._add(call)
        except NotLive as why:
            self.held.append(selection.Held(line, " ".join(call.words), str(why)))
        else:
            self.repairs.append(Note(line, repair.format(command=" ".join(call.words))))

    def _add_implied_calls(self, chart: str | None, modules: list[str]) -> None:
        """A report may show a tree of files, and take the command for granted."""
        calls = [each.call for each in self.calls]
        implied = []
        if not any(map(inputs.tree_argument, calls)):
            implied += [
                (root, Call(0, "kustomize", ("build",), [Argument("", root)])) for root in kustomize.roots(self.folder)
            ]
        if chart and not any(map(charts.chart_argument, calls)):
            implied.append((chart, Call(0, "helm", ("template",), [Argument("", "release"), Argument("", chart)])))
        if not any(each.tool == "terraform" and each.verb != ("init",) for each in calls):
            implied += [(module, Call(0, "terraform", ("apply",), folder=module)) for module in modules]
        for place, call in implied[:10]:
            firsts = [self.folder.versions[path][0].named_at for path in self.folder.below(place)]
            call.line = max([1, *firsts, *(each.line for each in calls if each.tool == call.tool)])
            self._add_untyped(call, call.line, "added `{command}`, as the report has no such command")

    def _find_revisions(self) -> None:
        """A later block with the same objects as a file that was read is that file after an edit."""
        paths = {
            objects.identities(inputs.manifests_in(self.folder.versions[path][0])): path
            for each in self.calls
            if each.call.tool in KUBECTL_LIKE and not inputs.tree_argument(each.call)
            for path in each.reads
        }
        for block in list(self.folder.unnamed):
            found = objects.identities(inputs.manifests_in(block))
            is_chosen = any(each.line in block.lines for each in self._report.objects)
            if found and found in paths and is_chosen:
                self.folder.add(paths[found], block)

    def _loose_objects(self) -> list[Found]:
        """The objects that no call reads, and that are to be sent all the same."""
        read_paths = {path for each in self.calls for path in each.reads}
        taken = self.used_lines | {
            line for path in read_paths for file in self.folder.versions[path] for line in file.lines
        }
        calls = [each.call for each in self.calls]
        prints_objects = any(each.verb[0] not in ("get", "describe") for each in calls)
        loose = []
        for found in (each for each in self._report.objects if each.line not in taken):
            if self._is_ignored(found.line):
                reason = "it is in a reply or a workaround"
            elif prints_objects and found.line in self._report.printed_lines:
                reason = "it is output"
            elif calls and not any(each.reaches_cluster for each in calls) and not objects.is_template(found):
                reason = "no command reads it, and none needs a cluster"
            elif danger := self._reach.of_sending(output.dump(found.manifest)):
                self.held.append(selection.Held(found.line, output.dump(found.manifest), danger))
                continue
            else:
                loose.append(found)
                continue
            self.left_out.append(Note(found.line, f"{found.label}: {reason}"))
        return loose

    def _add_calls_for_objects(self) -> None:
        """A Template is processed, and kubectl applies what has several revisions or is for a server-side apply."""
        revised = objects.with_revisions(self.objects)
        is_server_side = bool(re.search(r"(?i)--server-side|server.side apply", self._report.prose))
        sent = []
        for found in self.objects:
            text = ShownFile(found.line, found.line, output.dump(found.manifest))
            from_stdin = [Argument("-f", "-", is_path=True)]
            if objects.is_template(found):
                self._add(Call(found.line, "oc", ("process",), from_stdin, stdin=text))
                self._add(Call(found.line, "oc", ("create",), [replace(from_stdin[0])], takes_earlier_output=True))
            elif objects.identity(found.manifest) in revised or (
                is_server_side and found.name and found.kind not in SENT_FIRST
            ):
                flags = [Argument("--server-side", None)] if is_server_side else []
                self._add(Call(found.line, "kubectl", ("apply",), [*flags, *from_stdin], stdin=text))
            else:
                sent.append(found)
        self.objects = sent

    def _repeat_after_revisions(self) -> None:
        """Where a file is shown again after the last command that reads it, that command is run again."""
        last_readers = {
            path: each for each in sorted(self.calls, key=lambda each: each.call.line) for path in each.reads
        }
        for path, last in last_readers.items():
            read = self.folder.at(path, last.call.line)
            for version in self.folder.versions[path]:
                if version.named_at <= max(read.named_at, last.call.line) or version.text == read.text:
                    continue
                again = replace(
                    last.call, line=version.named_at, folder=last.call.folder if last.call.runs_in_folder else "."
                )
                again.arguments = list(map(replace, again.arguments))
                again.verb = ("upgrade",) if again.verb == ("install",) and len(again.positional) > 1 else again.verb
                self._add_untyped(again, version.line, f"ran the command again with this {posixpath.basename(path)}")
        self.calls.sort(key=lambda each: each.call.line)
