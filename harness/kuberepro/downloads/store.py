"""The download cache. An entry appears whole or not at all, and one process makes it while the others wait."""

import hashlib
import json
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from kuberepro.base import locations
from kuberepro.base.errors import Inconclusive
from kuberepro.base.files import locked, size_of
from kuberepro.base.processes import Group, python_module, run
from kuberepro.base.scheduling import Once, Slots
from kuberepro.base.waiting import until
from kuberepro.base.watchdog import if_we_die

Progress = Callable[[str, int | None], None]  # an entry's name, and its bytes so far or None once it is over

_STALL_SECONDS = 120
_RECEIPT = "kuberepro.json"
_WORKER = "kuberepro.downloads.worker"
_workers = Slots(4)


@dataclass(frozen=True)
class Download:
    """A conda-forge package (`conda` is SUBDIR/FILE) to unpack, or a `url` to save as `file`."""

    conda: str = ""
    url: str = ""
    file: str = ""
    sha256: str = ""
    checksum_url: str = ""  # where the publisher states the checksum, if we pin none


@dataclass(frozen=True)
class CacheEntry:
    path: Path

    @property
    def sha256(self) -> str:
        """The checksum of the first download that went into it."""
        return str(json.loads((self.path / _RECEIPT).read_bytes())[0])


def _folder_name(name: str, sources: Sequence[Download]) -> str:
    identity = hashlib.sha256(" ".join(each.sha256 or each.url for each in sources).encode()).hexdigest()
    return f"{name}-{identity[:8]}"


class Store:
    def __init__(
        self, *, offline: bool = False, pull: bool = False, progress: Progress = lambda name, size: None
    ) -> None:
        self.root = locations.cache() / "downloads"
        self.offline = offline
        self.pull = pull  # images may be downloaded although the user has not named them
        self.progress = progress
        self.once = Once()  # for what is asked or built once in a run, even if that fails

    def get(self, name: str, sources: Sequence[Download]) -> CacheEntry:
        def fetch(target: Path) -> None:
            job = {"sources": [asdict(source) for source in sources], "target": str(target)}
            (target / _RECEIPT).write_text(json.dumps(self._ask_worker(name, job, target.parent)))

        return CacheEntry(self.make(_folder_name(name, sources), fetch))

    def make(self, name: str, fill: Callable[[Path], None]) -> Path:
        """The entry's folder. If it is missing, `fill` is given an empty folder that then takes its place."""
        final = self.root / name
        if final.is_dir():
            return final
        with self._staging(name) as staging:
            if not final.is_dir():
                (staging / "entry").mkdir()
                fill(staging / "entry")
                (staging / "entry").rename(final)
        return final

    def make_in_place(self, name: str, fill: Callable[[Path], None]) -> Path:
        """As `make`, for what cannot be moved once it is made, or needs no download. A receipt marks it as whole."""
        final = self.root.resolve() / name
        with locked(self.root / ".locks" / name):
            if not (final / _RECEIPT).exists():
                shutil.rmtree(final, ignore_errors=True)
                final.mkdir()
                with ExitStack() as on_failure:
                    on_failure.callback(shutil.rmtree, final, ignore_errors=True)
                    fill(final)
                    on_failure.pop_all()
                (final / _RECEIPT).write_text("[]")
        return final

    def pypi_versions(self, url: str) -> list[str]:
        """The versions on a project's page of a package index."""
        with self._staging("pypi-index") as staging:
            return list(self._ask_worker("the list of a package's versions", {"project": url}, staging))

    def index(self, package: str, platform: str) -> dict[str, Download]:
        """The newest build of each version that conda-forge has now."""
        job = {"package": package, "platform": platform, "cache": str(self.root.parent / "index")}
        with self._staging(f"{package}-index") as staging:
            found = self._ask_worker(f"the list of {package} versions", job, staging)
        return {
            version: Download(conda=f"{platform}/{file}", sha256=sha256) for version, (file, sha256) in found.items()
        }

    def entries(self) -> list[Path]:
        return sorted(path for path in self.root.glob("[!.]*") if path.is_dir())

    def remove(self, entry: Path) -> None:
        with locked(self.root / ".locks" / entry.name):
            shutil.rmtree(entry.rename(self.root / f".{entry.name}.removed"))

    @contextmanager
    def _staging(self, name: str) -> Iterator[Path]:
        if self.offline:
            raise Inconclusive(f"{name} is not in the cache, and --offline forbids fetching it")
        staging = self.root / f".{name}.partial"
        try:
            with locked(self.root / ".locks" / name), if_we_die("rm", "-rf", staging):
                try:
                    shutil.rmtree(staging, ignore_errors=True)
                    staging.mkdir()
                    yield staging
                finally:
                    shutil.rmtree(staging, ignore_errors=True)
        except OSError as error:
            raise Inconclusive(f"cannot store {name} in {self.root}: {error.strerror}") from error

    def _ask_worker(self, name: str, job: dict[str, Any], folder: Path) -> Any:
        with _workers.hold(), Group(folder) as group:
            argv = python_module(_WORKER)
            worker = group.start(name, argv, cwd=folder, stdin=json.dumps(job), split=True)
            seen, moved = -1, time.monotonic()

            def over() -> bool:
                nonlocal seen, moved
                if (size := size_of(folder)) != seen:
                    seen, moved = size, time.monotonic()
                    self.progress(name, size)
                return worker.exit is not None or time.monotonic() - moved > _STALL_SECONDS

            try:
                until(over, float("inf"), wake=group.wake, pause=0.2)
            finally:
                self.progress(name, None)
            if worker.exit != 0:
                why = f"nothing arrived for {_STALL_SECONDS} s" if worker.exit is None else worker.ending().strip()
                raise Inconclusive(f"cannot download {name}: {why}")
            return json.loads(worker.output())


class DryRun(Store):
    """Notes the entries that the cache lacks, and fetches none. Their paths do not exist."""

    def __init__(self, *, progress: Progress) -> None:
        super().__init__(progress=progress)
        self.missing: dict[Path, Sequence[Download]] = {}

    def get(self, name: str, sources: Sequence[Download]) -> CacheEntry:
        path = self.root / _folder_name(name, sources)
        if not path.is_dir():
            self.missing[path] = sources
        return CacheEntry(path)

    def sizes(self) -> list[int | None]:
        """The bytes of each missing file as it is sent, or None where its server does not say."""
        sources = [asdict(source) for each in self.missing.values() for source in each]
        try:
            answer = run("asking for sizes", python_module(_WORKER), 20, stdin=json.dumps({"measure": sources}))
        except (Inconclusive, OSError):
            return [None] * len(sources)
        return list(json.loads(answer))
