"""Which proxy the environment names for a server, by the rules of Go's httpproxy package, which kubectl follows.

Python's own rules differ: they know no CIDRs, prefer the lower-case variables, and read the settings of macOS.
"""

import os
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit


def from_environment(server: str) -> str | None:
    """The URL of the proxy for this server's URL, or None if it is reached directly."""
    url = urlsplit(server)
    plain = url.scheme == "http"
    proxy = _variable("HTTP_PROXY" if plain else "HTTPS_PROXY")
    host, port = url.hostname or "", str(url.port or (80 if plain else 443))
    address = _address(host)
    if not proxy or host == "localhost" or (address and address.is_loopback):
        return None
    if any(_exempts(entry.strip(), host, port) for entry in _variable("NO_PROXY").lower().split(",")):
        return None
    scheme, separator, rest = proxy.partition("://")
    return f"{scheme.lower()}://{rest}" if separator else f"http://{proxy}"


def _variable(name: str) -> str:
    return os.environ.get(name) or os.environ.get(name.lower(), "")


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _exempts(entry: str, host: str, port: str) -> bool:
    """Whether one entry of NO_PROXY covers the server. Names are never resolved, and a malformed entry is ignored."""
    if entry == "*":
        return True
    address = _address(host)
    if "/" in entry:
        with suppress(ValueError):
            return address is not None and address in ip_network(entry, strict=False)
        return False
    name, only_port = _split_port(entry)
    if not name or only_port not in ("", port):
        return False
    if address or _address(name):
        return address == _address(name)
    if name.startswith((".", "*.")):  # subdomains only
        return host.endswith(name.removeprefix("*"))
    return host == name or host.endswith(f".{name}")


def _split_port(entry: str) -> tuple[str, str]:
    """An IPv6 address has a port only if it is in brackets."""
    name, _, port = entry.rpartition(":")
    if name.startswith("[") and name.endswith("]"):
        return name[1:-1], port
    return (name, port) if entry.count(":") == 1 else (entry, "")
