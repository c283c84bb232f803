"""The registry that stands for all others. Nodes have no way out, so every image that they pull comes through here."""

import json
import re
import shutil
from urllib.parse import parse_qs, urlsplit

from kuberepro.base.errors import Inconclusive
from kuberepro.downloads import image_cache
from kuberepro.downloads.image_cache import NotCached
from kuberepro.downloads.store import Store
from kuberepro.kube.loopback import Call
from kuberepro.node import local_images

_PATH = re.compile(r"/v2/(?P<name>[a-z0-9][\w./-]*)/(?P<kind>manifests|blobs)/(?P<key>sha256:[0-9a-f]{64}|\w[\w.-]*)")
_NO_SUCH_IMAGE = re.compile("MANIFEST_UNKNOWN|NAME_UNKNOWN")


class Registry:
    def __init__(self, store: Store) -> None:
        self.unavailable: dict[str, Inconclusive] = {}  # by the image's full name, or by its repository
        self.digests: dict[str, str] = {}  # of the images that it has served from the cache, by full name
        self._store = store
        self._unknown: set[str] = set()  # what its own registry does not have, which a pod may well be asking for

    def handle(self, call: Call, _: str) -> None:
        url = urlsplit(call.path)
        wanted, origin = _PATH.fullmatch(url.path), parse_qs(url.query).get("ns", [""])[0]
        is_from_a_node = call.client_address[0].startswith("10.250.")  # pods must not use the user's credentials
        if not wanted or not re.fullmatch(r"\w[\w.:-]*", origin) or not is_from_a_node:
            return call.answer(404, b"")
        repository, key = f"{origin}/{wanted['name']}", wanted["key"]
        image = f"{repository}{'@' if ':' in key else ':'}{key}"
        if content := local_images.contents().get(key) or local_images.contents().get(image):
            return _answer_with(call, content, is_manifest=wanted["kind"] == "manifests")
        # By such a host, a scenario says that a pull is meant to fail.
        if origin.partition(":")[0].endswith(".invalid") or image in self._unknown:
            return call.answer(404, b"")
        try:
            return self._serve_from_cache(call, image, is_manifest=wanted["kind"] == "manifests")
        except Inconclusive as error:
            if _NO_SUCH_IMAGE.search(str(error)):
                self._unknown.add(image)
            else:
                self.unavailable[repository if ":" in key else image] = error
            return call.answer(404 if isinstance(error, NotCached) or image in self._unknown else 502, b"")

    def _serve_from_cache(self, call: Call, image: str, *, is_manifest: bool) -> None:
        if is_manifest:
            content = image_cache.manifest(self._store, image)
            if "@" not in image:
                self.digests[image] = local_images.digest_of(content)
            return _answer_with(call, content, is_manifest=True)
        file = image_cache.blob(self._store, image)
        call.begin(200, [("Content-Length", str(file.stat().st_size))])
        if call.command != "HEAD":
            with file.open("rb") as stream:
                shutil.copyfileobj(stream, call.wfile)
        return None


def _answer_with(call: Call, content: bytes, *, is_manifest: bool) -> None:
    media_type = "application/octet-stream"
    if is_manifest:
        manifest = json.loads(content)
        kind = "index" if "manifests" in manifest else "manifest"
        media_type = manifest.get("mediaType") or f"application/vnd.oci.image.{kind}.v1+json"
    call.answer(
        200, content, [("Content-Type", media_type), ("Docker-Content-Digest", local_images.digest_of(content))]
    )
