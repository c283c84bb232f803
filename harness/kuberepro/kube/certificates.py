"""A throw-away certificate authority. EC keys, because RSA ones take a noticeable time to make."""

import datetime
import ipaddress
from dataclasses import dataclass
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID


@dataclass(frozen=True)
class Identity:
    certificate: str
    key: str

    def save(self, stem: Path) -> tuple[str, str]:
        files = stem.with_suffix(".crt"), stem.with_suffix(".key")
        for file, text in zip(files, (self.certificate, self.key), strict=True):
            file.touch(0o600)
            file.write_text(text)
        return str(files[0]), str(files[1])


class Authority:
    def __init__(self, key: str | None = None) -> None:
        """A new authority, or the one that has this key."""
        loaded = serialization.load_pem_private_key(key.encode(), None) if key else None
        self._key = (
            loaded if isinstance(loaded, ec.EllipticCurvePrivateKey) else ec.generate_private_key(ec.SECP256R1())
        )
        self._name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "kuberepro")])
        self.certificate = self._sign(self._name, self._key, x509.BasicConstraints(ca=True, path_length=None))

    def save(self, stem: Path) -> None:
        Identity(self.certificate, _pem(self._key)).save(stem)

    def issue_admin(self, name: str) -> Identity:
        return self.issue(name, "system:masters")

    def issue(self, name: str, group: str | None = None) -> Identity:
        """Good for a client, and for a server on loopback."""
        key = ec.generate_private_key(ec.SECP256R1())
        parts = [(NameOID.COMMON_NAME, name), (NameOID.ORGANIZATION_NAME, group)]
        subject = x509.Name([x509.NameAttribute(oid, text) for oid, text in parts if text])
        hosts = x509.SubjectAlternativeName(
            [x509.IPAddress(ipaddress.ip_address("127.0.0.1")), x509.DNSName("localhost")]
        )
        return Identity(self._sign(subject, key, hosts), _pem(key))

    def _sign(self, subject: x509.Name, key: ec.EllipticCurvePrivateKey, extension: x509.ExtensionType) -> str:
        now = datetime.datetime.now(datetime.UTC)
        authority = isinstance(extension, x509.BasicConstraints)
        usage = x509.KeyUsage(True, False, False, False, False, authority, False, False, False)
        builder = (
            x509.CertificateBuilder(self._name, subject, key.public_key(), x509.random_serial_number())
            .not_valid_before(now - datetime.timedelta(hours=1))
            .not_valid_after(now + datetime.timedelta(days=365))
            .add_extension(extension, critical=authority)
            # Python 3.13's clients insist on these three.
            .add_extension(usage, critical=True)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()), critical=False)
        )
        return builder.sign(self._key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM).decode()


def _pem(key: ec.EllipticCurvePrivateKey) -> str:
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    ).decode()
