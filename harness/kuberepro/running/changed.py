"""Which scenarios a change in git may have affected."""

from collections.abc import Sequence
from pathlib import Path

from kuberepro.base import processes
from kuberepro.base.errors import BadInput, Inconclusive
from kuberepro.scenario.inputs import inputs_of
from kuberepro.scenario.scenario import Scenario


def changed_since(scenarios: Sequence[Scenario], reference: str) -> list[Scenario]:
    """Those that read a file which differs from the reference, or of which git cannot tell because it ignores it."""

    def git(folder: Path, *words: str) -> str:
        return processes.run("git", ["git", "-C", folder, *words], 60)

    try:
        top = Path(git(Path.cwd(), "rev-parse", "--show-toplevel").strip()).resolve()
        base = git(top, "merge-base", "--", reference, "HEAD").strip()
        different = git(top, "diff", "--name-only", "--no-renames", "-z", base)
        different += git(top, "ls-files", "--others", "--exclude-standard", "-z")
        ignored = git(top, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
    except Inconclusive as error:
        raise BadInput(f"cannot tell what changed since {reference}: {error}") from error
    changed = {top / name for name in different.split("\0") if name}
    with_parents = changed | {folder for file in changed for folder in file.parents}
    unknown = changed | {top / name for name in ignored.split("\0") if name}  # a changed folder is a submodule
    removed_subjects = {file.stem for file in changed if file.parent.name == "subjects" and not file.exists()}

    def is_affected(scenario: Scenario) -> bool:
        if not removed_subjects.isdisjoint((scenario.subject.name, *scenario.tools)):
            return True  # another file of that name has taken its place
        return any(
            path in with_parents or not unknown.isdisjoint((path, *path.parents)) for path in inputs_of(scenario)
        )

    return list(filter(is_affected, scenarios))
