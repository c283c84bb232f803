"""Points the arguments of a call at the draft's files, and finds out all that the call reads."""

import posixpath
import re

from kuberepro.drafting.findings import Manifest, Note, ShownFile
from kuberepro.drafting.planning import charts, kustomize, terraform
from kuberepro.drafting.planning.calls import KUBECTL_LIKE, Argument, Call, NotLive
from kuberepro.drafting.planning.folder import Folder, inside, why_not_written
from kuberepro.drafting.planning.reach import Reach
from kuberepro.drafting.reading.file_texts import trees_of
from kuberepro.scenario import manifests


def manifests_in(file: ShownFile) -> list[Manifest]:
    return [each for each in manifests.unwrap(trees_of(file.text)) if not manifests.flaw(each)]


def tree_argument(call: Call) -> Argument | None:
    """The argument that names the folder which Kustomize builds. One is added where it would take the current one."""
    if call.wants_help:
        return None
    if call.tool in KUBECTL_LIKE and (flags := call.flagged("-k", "--kustomize")):
        return flags[-1]
    if call.verb not in (("build",), ("kustomize",)):
        return None
    if not call.positional:
        call.arguments.insert(0, Argument("", "."))
    return call.positional[-1]


class Inputs:
    """`chart` is the folder of the chart that the report shows, if it shows one."""

    def __init__(self, folder: Folder, chart: str | None, reach: Reach, notes: list[Note]) -> None:
        self.made: list[str] = []  # the charts that `helm create` has made so far
        self._folder = folder
        self._chart = chart
        self._reach = reach
        self._notes = notes

    def resolve(self, call: Call) -> list[str]:
        """The paths that the call reads. Its own then start from the top of the draft. Raises NotLive."""
        if call.wants_help:
            commands = [each for each in call.positional[:2] if re.fullmatch("[a-z][a-z-]*", each.value or "")]
            call.arguments = [*commands, *call.flagged("-h", "--help")]
            return []
        if call.stdin and call.stdin.flaw:
            raise NotLive(f"its input cannot be used: {call.stdin.flaw}")
        tree = tree_argument(call)
        read = [
            path
            for each in list(call.arguments)
            if each.is_path and each is not tree
            for path in self._file(call, each)
        ]
        if tree:
            read += self._tree(call, tree)
        elif chart := charts.chart_argument(call):
            read += self._chart_files(call, chart)
        elif call.tool == "helm" and call.verb == ("create",):
            self._note_made(call)
        elif call.tool == "kustomize":  # an edit
            call.folder = self._tree_folder(call, call.folder, ".")
            read += kustomize.files_read(self._folder, call.folder, call.line)
        elif call.tool == "terraform":
            read += terraform.files_read(self._folder, call.folder, call.line)
        texts = [self._folder.at(path, call.line).text for path in read] + [call.stdin.text if call.stdin else ""]
        if call.writes and (
            reason := self._reach.of_call(call) or self._reach.of_sending("\n".join([*texts, *call.words]))
        ):
            raise NotLive(reason)
        return read

    def _note_made(self, call: Call) -> None:
        name, *others = call.positional
        name.value = inside(call.folder, name.value or "")
        if others or why_not_written(name.value and f"{name.value}/{charts.CHART}") or "." in (name.value or ""):
            raise NotLive("it would write outside the scenario's folder, or under a name that is not plain")
        self.made.append(name.value or "")

    def _file(self, call: Call, argument: Argument) -> list[str]:
        value = argument.value or ""
        if value == "-":
            if not call.stdin and not call.takes_earlier_output:
                raise NotLive("the report does not show its input")
            return []
        has_key = argument.flag in ("--from-file", "--set-file") and re.match(r"[\w.-]+=", value)
        key, name = (has_key[0], value[has_key.end() :]) if has_key else ("", value)
        path = inside(call.folder, name)
        if path is None:
            raise NotLive(f"it reads {name:.80}, which is outside the scenario's folder")
        is_manifest = call.tool in KUBECTL_LIKE and argument.flag in ("-f", "--filename")
        if is_manifest and (below := [each for each in self._folder.below(path) if each.endswith(manifests.SUFFIXES)]):
            below = (
                below
                if call.flagged("-R", "--recursive")
                else [e for e in below if (posixpath.dirname(e) or ".") == path]
            )
            at = call.arguments.index(argument)
            call.arguments[at : at + 1] = [Argument("-f", each, is_path=True) for each in sorted(below)]
            if below:
                return below
        if not self._folder.has(path) and not self._find(call, argument, path, is_manifest=is_manifest):
            raise NotLive(f"it reads {name:.80}, which the report does not show")
        argument.value = key + path
        return [path] if self._folder.has(path) else []

    def _find(self, call: Call, argument: Argument, path: str, *, is_manifest: bool) -> bool:
        """Looks for a file that the report does not show under this path."""
        folder = self._folder
        if why_not_written(path):
            return False
        if any(path == f"{chart}/values.yaml" for chart in self.made):
            return True
        if same_name := [each for each in folder.versions if posixpath.basename(each) == posixpath.basename(path)]:
            for version in list(folder.versions[same_name[0]]):
                folder.add(path, version)
            return True
        if is_manifest:
            fitting = [each for each in folder.unnamed if manifests_in(each)]
        else:
            takes_data = argument.flag in ("-f", "--values", "--patch-file")
            fitting = [each for each in folder.unnamed if takes_data and trees_of(each.text) and not manifests_in(each)]
        if not fitting:
            return False
        block = next((each for each in reversed(fitting) if each.line < call.line), fitting[0])
        folder.add(path, block)
        self._notes.append(Note(block.line, f"took this block for {path}, which line {call.line} reads"))
        return True

    def _tree(self, call: Call, argument: Argument) -> list[str]:
        if len(call.flagged("-k", "--kustomize") or call.positional) > 1:
            raise NotLive("it names several folders")
        place = self._tree_folder(call, call.folder, argument.value or ".")
        argument.value = place if place == "." else f"./{place}"
        return kustomize.files_read(self._folder, place, call.line)

    def _tree_folder(self, call: Call, start: str, name: str) -> str:
        place = inside(start, name)
        if place and self._folder.kustomization_in(place):
            return place
        if re.search(r"[:@?]|^[\w-]+\.\w+/", name):
            raise NotLive(f"it would fetch {name:.80}")
        roots = kustomize.roots(self._folder)
        roots = [each for each in roots if name.rstrip("/").endswith(each) or each.endswith(name.strip("./"))] or roots
        if len(roots) != 1:
            raise NotLive(f"the report shows no kustomization in {name:.80}")
        self._notes.append(Note(call.line, f"took the kustomization that the report shows for {name:.80}"))
        return roots[0]

    def _chart_files(self, call: Call, argument: Argument) -> list[str]:
        name, others = argument.value or ".", call.positional[:-1]
        if len(others) > (call.verb[0] in ("install", "upgrade", "template")):
            raise NotLive("it names several charts")
        place = inside(call.folder, name)
        if place not in self.made and not self._folder.has(posixpath.normpath(f"{place}/{charts.CHART}")):
            is_in_a_repository = re.fullmatch(r"[\w-]+/[\w.-]+", name) and not name.startswith(("charts/", "helm/"))
            if not self._chart or is_in_a_repository:
                raise NotLive(f"it reads the chart {name:.80}, which the report does not show")
            self._notes.append(Note(call.line, f"took the chart that the report shows for {name:.80}"))
            place = self._chart
        argument.value = place if place == "." else f"./{place}"
        return charts.files_read(self._folder, call, place or ".")
