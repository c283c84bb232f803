"""The child process that talks to the network: it reads one job from stdin and prints its answer as JSON.

py-rattler now and then crashes the interpreter while it shuts down, so it runs only here, and we leave by `os._exit`.
"""

import asyncio
import hashlib
import io
import json
import os
import sys
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from typing import IO, Any

from rattler import Channel, Gateway, package_streaming
from rattler.networking import Client


class _Sink:
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.hash = hashlib.sha256()

    def write(self, chunk: bytes) -> None:
        self.hash.update(chunk)
        self.file.write(chunk)


def _channel() -> Channel:
    return Channel(os.environ.get("KUBEREPRO_CONDA_MIRROR") or "conda-forge")


def _url(source: dict[str, Any]) -> str:
    return source["url"] or f"{_channel().base_url.rstrip('/')}/{source['conda']}"


def _size(source: dict[str, Any]) -> int | None:
    """py-rattler cannot ask for headers alone. A failure here is left for the download itself to explain."""
    request = urllib.request.Request(_url(source), method="HEAD", headers={"User-Agent": "kuberepro"})
    try:
        with urllib.request.urlopen(request, timeout=5) as response:
            return int(response.headers.get("Content-Length", ""))
    except (OSError, ValueError, HTTPException):
        return None


async def _fetch(client: Client, source: dict[str, Any], target: Path) -> str:
    url = _url(source)
    expected = source["sha256"]
    if source["checksum_url"]:
        published = io.BytesIO()
        await package_streaming.download_to_writer(client, source["checksum_url"], published)
        expected = published.getvalue().decode().split()[0]
    file = Path(url.rpartition("/")[2]).absolute() if source["conda"] else target / source["file"]
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as stream:
        sink = _Sink(stream)
        await package_streaming.download_to_writer(client, url, sink)
    if expected and sink.hash.hexdigest() != expected:
        raise ValueError(f"{file.name} has checksum {sink.hash.hexdigest()}, not the expected {expected}")
    if source["conda"]:
        package_streaming.extract(file, target)
        file.unlink()
    elif file.parent.name == "bin":
        file.chmod(0o755)
    return sink.hash.hexdigest()


def _project_versions(url: str) -> list[str]:
    """Asks a package index, in the JSON form of its simple API. A project that it lacks has no versions."""
    request = urllib.request.Request(url, headers={"Accept": "application/vnd.pypi.simple.v1+json"})
    try:
        with urllib.request.urlopen(request, timeout=30) as response:
            return list(json.load(response)["versions"])
    except urllib.error.HTTPError as error:
        if error.code != 404:
            raise
        return []


async def _work(job: dict[str, Any]) -> Any:
    if "measure" in job:
        with ThreadPoolExecutor(16) as threads:
            return list(threads.map(_size, job["measure"]))
    if "project" in job:
        return _project_versions(job["project"])
    client = Client.default_client(max_retries=2, timeout=1800)
    if "sources" in job:
        return [await _fetch(client, source, Path(job["target"])) for source in job["sources"]]
    gateway = Gateway(cache_dir=job["cache"], client=client)
    found = await gateway.query([_channel()], [job["platform"]], [job["package"]], recursive=False)
    records = sorted((record for subdir in found for record in subdir), key=lambda record: record.build_number)
    return {str(each.version): [each.file_name, each.sha256.hex()] for each in records if each.sha256}


if __name__ == "__main__":
    try:
        print(json.dumps(asyncio.run(_work(json.load(sys.stdin)))), flush=True)
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)
