"""Executables that are taken out of an image: one that the user names, or the subject's image of a version."""

import hashlib
import json
import re
from pathlib import Path

from kuberepro.base.errors import Inconclusive, Skip
from kuberepro.base.files import digest, write_whole
from kuberepro.downloads import images
from kuberepro.downloads.store import Store
from kuberepro.scenario import expressions
from kuberepro.scenario.builds import NO_VERSION, Build
from kuberepro.subjects.sources.source import Executable, Source

_CONTENTS = "contents.json"


class ImageSource(Source):
    def has(self, build: Build) -> bool:
        return bool(build.image or (build.version and self.file.image))

    def versions(self, store: Store) -> list[str]:
        """The registry is asked only under --pull."""
        if not self.file.image or not store.pull or store.offline:
            return []
        tags = images.tags_of(store, images.repository_of(self._image_of("0.0.0")))
        numbers = {tag: match[0] for tag in tags if (match := re.search(r"\d+\.\d+\.\d+", tag))}
        return [version for tag, version in numbers.items() if self._image_of(version).endswith(f":{tag}")]

    def waits_for_pull(self, store: Store, build: Build) -> bool:
        return not self._may_ask(store, build) and not self._cached_digest(store, self._reference(build))

    def fetch(self, store: Store, build: Build) -> list[Executable]:
        """A tag is looked up once in a run, so that all the attempts test the same image."""
        return store.once.get((ImageSource, self.subject.path, build.same_as), lambda: self._fetch(store, build))

    def _fetch(self, store: Store, build: Build) -> list[Executable]:
        reference = self._reference(build)
        image_digest = self._digest(store, build)

        def fill(folder: Path) -> None:
            archive = Path(reference)
            if not archive.is_absolute():
                archive = folder / "image.tar"
                store.progress(reference, 0)
                try:
                    images.pull(store, f"{images.repository_of(reference)}@{image_digest}", archive)
                finally:
                    store.progress(reference, None)
            contents = images.extract(store, reference, archive, self._programs, folder)
            (folder / "image.tar").unlink(missing_ok=True)
            (folder / _CONTENTS).write_text(json.dumps(vars(contents)))

        make = store.make_in_place if reference.startswith("/") else store.make  # an archive also works offline
        folder = make(self._entry_name(image_digest), fill)
        write_whole(self._memo(store, reference), image_digest)
        contents = images.Contents(**json.loads((folder / _CONTENTS).read_bytes()))
        arguments = tuple(contents.arguments) if self._programs == [None] else ()
        version, origin = build.version or NO_VERSION, {"image": image_digest}
        files = (folder / name for name in contents.files)
        return [
            Executable(file, version, digest(file), origin=origin, arguments=arguments, env=contents.env)
            for file in files
        ]

    def _digest(self, store: Store, build: Build) -> str:
        """A tag can move, so the registry is asked whenever that is allowed."""
        reference = self._reference(build)
        if reference.startswith("/"):
            return digest(Path(reference))
        if self._may_ask(store, build) and not store.offline:
            return images.digest_of(store, reference)
        if cached := self._cached_digest(store, reference):
            return cached
        if store.offline:
            raise Inconclusive(f"{reference} is not in the cache, and --offline forbids fetching it")
        raise Skip(f"needs the image {reference}, which is downloaded only with --pull")

    @staticmethod
    def _may_ask(store: Store, build: Build) -> bool:
        return store.pull or build.is_named or bool(build.image)

    def _cached_digest(self, store: Store, reference: str) -> str | None:
        memo = self._memo(store, reference)
        if memo.exists() and (store.root / self._entry_name(memo.read_text())).is_dir():
            return memo.read_text()
        return None

    @staticmethod
    def _memo(store: Store, reference: str) -> Path:
        """The file with the digest that the reference had when it was last fetched."""
        return store.root / ".tags" / hashlib.sha256(reference.encode()).hexdigest()

    @property
    def _programs(self) -> list[str | None]:
        if self.file.processes:
            return [process.executable or name for name, process in self.file.processes.items()]
        return [self.file.executable]

    def _entry_name(self, image_digest: str) -> str:
        identity = hashlib.sha256(json.dumps([image_digest, self._programs]).encode()).hexdigest()
        return f"image-{self.subject.name}-{identity[:16]}"

    def _reference(self, build: Build) -> str:
        return build.image or self._image_of(build.value)

    def _image_of(self, version: str) -> str:
        variables = {"folder": str(self.subject.folder), "build": {"version": version}}
        return images.mirrored(str(expressions.fill(self.file.image, variables)))
