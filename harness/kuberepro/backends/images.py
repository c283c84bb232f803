"""A vendor's image as an archive, which is the form in which nodes take it."""

import json
import secrets
import tarfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from kuberepro.backends.containers import START_SECONDS
from kuberepro.base.errors import Inconclusive
from kuberepro.base.processes import run, try_to_run
from kuberepro.downloads.packages import ARCHITECTURE


def save(engine: str, image: str, archive: Path) -> Path:
    if not try_to_run([engine, "image", "inspect", image], 30):
        run(f"pulling {image}", [engine, "pull", image], START_SECONDS)
    with ExitStack() as stack:
        name = image
        if "@" in image:  # saved by its digest, it would have no name in the archive
            name = f"localhost/kuberepro-candidate:{secrets.token_hex(5)}"
            run(f"tagging {image}", [engine, "tag", image, name], 30)
            stack.callback(try_to_run, [engine, *(["untag", name] if engine == "podman" else ["rmi"]), name], 30)
        # From Docker's containerd store, a plain save names platforms that it lacks, and kind fails on those.
        # The flag came with Docker 28.
        one_platform = [engine, "save", "--platform", f"linux/{ARCHITECTURE}", "--output", str(archive), name]
        if engine != "docker" or try_to_run(one_platform, START_SECONDS) is None:
            run(f"saving {image}", [engine, "save", "--output", archive, name], START_SECONDS)
    return archive


def contents(archive: Path) -> tuple[str, str]:
    """The name and the ID of the one image in an archive from `docker save` or `podman save`."""
    try:
        with tarfile.open(archive) as tar:
            stream = tar.extractfile("manifest.json")
            (entry,) = json.load(stream) if stream else []
        return entry["RepoTags"][0], "sha256:" + Path(entry["Config"]).stem.removeprefix("sha256:")
    except (tarfile.TarError, KeyError, ValueError, TypeError, IndexError) as error:
        raise Inconclusive(f"{archive.name} must hold one tagged image, as `docker save NAME:TAG` writes it") from error


def load(ctr: Callable[..., str], import_it: Callable[[], object], identity: str) -> set[str]:
    """Imports an image into a node's containerd, and gives the IDs by which a pod's status may call it.

    Those are its own ID, its manifest's digest, and that of the archive's index, which is named import-DATE.
    """

    def stored() -> dict[str, str]:
        return {row[0]: row[2] for row in map(str.split, ctr("images", "list").splitlines()) if len(row) > 2}

    before = stored()
    import_it()
    after = stored()
    imports = {name for name in after if name.startswith("import-") and name not in before}
    return {identity, *(digest for name, digest in after.items() if name == identity or name in imports)}
