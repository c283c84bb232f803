"""A throw-away certificate authority. Its keys are elliptic, because RSA keys take a noticeable time to make."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import trustme


@dataclass(frozen=True)
class Identity:
    """A certificate and its key, as PEM."""

    certificate: str
    key: str

    def save(self, stem: Path) -> tuple[str, str]:
        """Writes STEM.crt and STEM.key, for the owner alone, and gives their paths."""
        files = stem.with_suffix(".crt"), stem.with_suffix(".key")
        for file, text in zip(files, (self.certificate, self.key), strict=True):
            file.touch(0o600)
            file.write_text(text)
        return str(files[0]), str(files[1])


class Authority:
    def __init__(self, saved: trustme.CA | None = None) -> None:
        self._ca = saved or trustme.CA(organization_name="kuberepro")
        self.certificate = self._ca.cert_pem.bytes().decode()

    @classmethod
    def load(cls, stem: Path) -> Self:
        return cls(trustme.CA.from_pem(stem.with_suffix(".crt").read_bytes(), stem.with_suffix(".key").read_bytes()))

    def save(self, stem: Path) -> None:
        Identity(self.certificate, self._ca.private_key_pem.bytes().decode()).save(stem)

    def issue_admin(self, name: str) -> Identity:
        return self.issue(name, "system:masters")

    def issue(self, name: str, group: str = "kuberepro", hosts: Iterable[str] = ()) -> Identity:
        """An identity that is good for a client, and for a server on loopback or under one of the host names."""
        leaf = self._ca.issue_cert("127.0.0.1", "localhost", *hosts, common_name=name, organization_name=group)
        return Identity(leaf.cert_chain_pems[0].bytes().decode(), leaf.private_key_pem.bytes().decode())
