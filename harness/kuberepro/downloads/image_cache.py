"""The manifests and layers of the images that pods run, kept between runs. They are fetched only under --pull."""

import hashlib
import secrets
from pathlib import Path

from kuberepro.base.errors import Inconclusive
from kuberepro.base.files import digest, write_whole
from kuberepro.downloads import images
from kuberepro.downloads.store import Store


class NotCached(Inconclusive):
    """It would have to be pulled, and that is not allowed."""


def manifest(store: Store, image: str) -> bytes:
    """The manifest of NAME:TAG or NAME@DIGEST. Under --pull, a tag is looked up once in a run."""
    if "@" not in image:
        memo = _folder(store) / f"tag-{hashlib.sha256(images.mirrored(image).encode()).hexdigest()}"
        if _may_pull(store):
            write_whole(memo, store.once.get(memo, lambda: images.digest_of(store, images.mirrored(image))))
        if not memo.exists():
            raise NotCached(image)
        image = f"{images.repository_of(image)}@{memo.read_text()}"
    return _content(store, "manifest", image).read_bytes()


def blob(store: Store, reference: str) -> Path:
    """The file with the layer or the configuration NAME@DIGEST."""
    return _content(store, "blob", reference)


def _folder(store: Store) -> Path:
    return store.root / "pod-images"


def _may_pull(store: Store) -> bool:
    return store.pull and not store.offline


def _content(store: Store, kind: str, reference: str) -> Path:
    wanted = reference.partition("@")[2]
    file = _folder(store) / wanted.replace(":", "-")
    if file.exists():
        return file
    if not wanted or not _may_pull(store):
        raise NotCached(reference)
    _folder(store).mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        images.save_part(store, kind, images.mirrored(reference), partial)
        if digest(partial) != wanted:
            raise Inconclusive(f"what the registry sent for {reference} has another checksum")
        return partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
